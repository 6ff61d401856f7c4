"""The Celery worker process: proves its sandbox, then serves jobs until it is told to stop."""

import logging
import os
import secrets
import signal
import socket
import threading
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import redis
from celery import signals
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.worker import state
from celery.worker.consumer import Consumer

from gauntlet_workers.cluster.broker import Broker
from gauntlet_workers.cluster.service import Service
from gauntlet_workers.cluster.state import HEARTBEAT_SECONDS, TASK, Caps, ClusterState, Heartbeat
from gauntlet_workers.contract import Compiler, Toolchain
from gauntlet_workers.errors import SetupError
from gauntlet_workers.host.lock import LockFolderGoneError, refresh_folders
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.judging.self_test import prove, prove_ranks
from gauntlet_workers.sandbox.backend import Backend

_log = logging.getLogger(__name__)


class SurvivingConsumer(Consumer):
    """Celery 5.7.0 closes a connection that it has just torn down. A worker that is partly busy when Redis restarts
    dies of that, with "'NoneType' object has no attribute 'hostname'"."""

    def on_connection_error_after_connected(self, exc: Exception) -> None:
        consumer: Any = self
        consumer.connection.close = lambda: None
        super().on_connection_error_after_connected(exc)


def run_worker(
    broker: Broker, backends: Mapping[Compiler, Backend], slots: int, caps: Caps, notify: Callable[[str], None]
) -> int:
    """Gives the exit status. SIGTERM, SIGHUP or Ctrl-C lets the jobs in hand finish first."""
    cluster = ClusterState(broker.connect())
    name = f"{socket.gethostname()}-{secrets.token_hex(3)}"
    with ExitStack() as stack:
        judges = [stack.enter_context(closing(Judge(backends[one], slots, name, one))) for one in backends]
        toolchains = {judge.compiler: _proven(judge, caps) for judge in judges}
        first = judges[0].toolchain
        heartbeat = Heartbeat(name=name, toolchains=toolchains, caps=caps, slots=slots)
        versions = " and ".join(toolchain.compiler for toolchain in toolchains.values())
        notify(f"Worker {name}: {slots} at once, {first.sandbox}, {versions}, broker {broker.shown}.")
        return serve(broker, cluster, Service(judges, cluster, heartbeat))


def _proven(judge: Judge, caps: Caps) -> Toolchain:
    judge.backend.sweep()
    proofs = [*prove(judge), *(prove_ranks(judge) if caps.ranks and judge.compiler is Compiler.GFORTRAN else ())]
    if failed := [proof for proof in proofs if not proof.holds]:
        faults = "; ".join(f"{proof.claim} ({proof.seen})" for proof in failed)
        raise SetupError(
            f"this sandbox does not prove that: {faults}. Run `orchestrator doctor --compiler {judge.compiler}`."
        )
    return judge.toolchain


def serve(broker: Broker, cluster: ClusterState, service: Service) -> int:
    app, heartbeat = broker.celery(), service.heartbeat
    app.conf.worker_consumer = f"{__name__}:SurvivingConsumer"
    warnings.simplefilter("ignore", SecurityWarning)  # about pickle as root, and only JSON is accepted
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # leaves logging as the command set it up
    signals.worker_shutting_down.connect(lambda **_: service.stopping.set(), weak=False)

    ready, hangup_ignored = threading.Event(), signal.getsignal(signal.SIGHUP) is signal.SIG_IGN

    def on_ready(**_: object) -> None:
        # Celery has just set its handlers, and would take SIGHUP as an order to restart or leave it fatal.
        signal.signal(signal.SIGHUP, signal.SIG_IGN if hangup_ignored else signal.getsignal(signal.SIGTERM))
        ready.set()

    signals.worker_ready.connect(on_ready, weak=False)

    @app.task(name=TASK, bind=True, throws=(SetupError,))
    def judge(task: Any, run: str, job_id: str, body: str, interactive: bool = False) -> str:
        return service.serve(task.request.id, run, job_id, body, interactive)

    # Threads, since a job's work is done in a sandbox. Mingle and gossip only slow the start.
    worker: Any = app.Worker(
        hostname=f"gauntlet@{heartbeat.name}",
        pool="threads",
        concurrency=heartbeat.slots,
        queues=list(service.queues()),
        without_mingle=True,
        without_gossip=True,
        quiet=True,
    )
    done = threading.Event()
    heartbeat_file = os.environ.get("ORCHESTRATOR_HEARTBEAT_FILE")

    def follow_pause() -> None:
        consumer = worker.consumer
        if consumer.task_consumer is not None and consumer.connection is not None and not service.stopping.is_set():
            for queue, wanted in service.queues().items():
                consuming = consumer.task_consumer.consuming_from(queue)
                if consuming and not wanted:
                    consumer.cancel_task_queue(queue)
                elif wanted and not consuming:
                    consumer.add_task_queue(queue)

    def beat() -> None:
        service.beat(state.requests.copy())
        if heartbeat_file:  # for a container's health check
            Path(heartbeat_file).touch()
        worker.consumer.call_soon(follow_pause)
        service.changed.wait(HEARTBEAT_SECONDS)
        service.changed.clear()

    def housekeep() -> None:
        paused = service.paused
        refresh_folders()
        try:
            service.housekeep()
        except LockFolderGoneError as error:
            if not service.stopping.is_set() and ready.is_set():
                _log.warning("Shutting down: %s", error)  # Compose restarts it, with a new mount
                service.stopping.set()
                os.kill(os.getpid(), signal.SIGTERM)
        if service.paused != paused:
            service.changed.set()
        done.wait(0.5)

    # Two threads, so that a slow probe of a broken engine never delays a heartbeat.
    threads = [threading.Thread(target=_repeat, args=(step, done), daemon=True) for step in (beat, housekeep)]
    for thread in threads:
        thread.start()
    try:
        worker.start()
    finally:
        done.set()
        service.changed.set()
        threads[0].join(HEARTBEAT_SECONDS)
        with suppress(redis.RedisError):
            cluster.remove_heartbeat(heartbeat)
    return int(worker.exitcode or 0)


def _repeat(step: Callable[[], None], done: threading.Event) -> None:
    while not done.is_set():
        try:
            step()
        except Exception as error:
            if not isinstance(error, redis.RedisError):  # Celery reports a lost broker itself
                _log.exception("Housekeeping failed, and will be tried again.")
            done.wait(1)
