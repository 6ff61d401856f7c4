"""Items for a scorer, and finding the containers of one."""

import asyncio
import itertools
import os
from contextlib import closing

import docker

from gauntlet_workers.sandbox.backends.containers import OWNER_LABEL

ECHO = [{"input": f"{n}\n", "output": n} for n in (1, 2, 3, 4)]
_serial = itertools.count()


def item(body="print *, n", **keys):
    """A program that no cache has seen, which has read `n`."""
    return {"code": f"! {os.getpid()} {next(_serial)}\nread *, n\n{body}\nend\n", "tests": ECHO, **keys}


def sleeper():
    return item("call sleep(800)", limits={"test_timeout": 900})


def begin(scorer, items):
    return asyncio.create_task(scorer.ascore(items))


async def cancel(task):
    task.cancel()
    await asyncio.wait([task])


def verdicts_of(results):
    return [result.verdict for result in results]


def containers_of(pid):
    with closing(docker.from_env()) as client:
        listed = client.api.containers(all=True, filters={"label": OWNER_LABEL})
    return {found["Id"] for found in listed if found["Labels"][OWNER_LABEL].endswith(f"/{pid}")}
