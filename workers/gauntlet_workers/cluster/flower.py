"""Flower, on the workers' own broker settings. Left to itself it listens everywhere and asks for no login."""

import os
from typing import Any

from gauntlet_workers.cluster.broker import Broker
from gauntlet_workers.errors import InputError


def run_flower(broker: Broker, address: str, port: int) -> None:
    user, _, password = os.environ.get("FLOWER_BASIC_AUTH", "").partition(":")
    if not user or not password:
        raise InputError("Flower needs a login: set FLOWER_BASIC_AUTH to USER:PASSWORD.")
    broker.connect().close()
    app: Any = broker.celery()
    # Flower keeps 4.6 KB a task. Workers that have gone never come back under their old names.
    options = [f"--address={address}", f"--port={port}", "--max_tasks=20000", "--purge_offline_workers=3600"]
    columns = "uuid,args,result,state,received,runtime,worker"  # args: model, task and sample; result: the verdict
    app.start(["flower", *options, f"--tasks_columns={columns}"])
