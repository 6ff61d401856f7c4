"""What a worker does with a job, and what it says of itself. Celery only brings the jobs."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TypeVar

import redis
from pydantic import TypeAdapter, ValidationError
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, stop_when_event_set, wait_fixed

from gauntlet_workers.cluster.state import RACING, ClusterState, Heartbeat
from gauntlet_workers.cluster.tests_cache import HandBackError, cached_tests
from gauntlet_workers.contract import (
    AnyJob,
    CommandJob,
    JobResult,
    Observation,
    Result,
    Tests,
    TimingJob,
    Timings,
    Verdict,
)
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.host.lock import HostBusyError, give_up, host_is_busy
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.sandbox.pool import Client, ClientClosedError

_PROBE_SECONDS = 5
_JOB: TypeAdapter[AnyJob] = TypeAdapter(AnyJob)
_log = logging.getLogger(__name__)
Value = TypeVar("Value")


class Service:
    def __init__(self, judges: Sequence[Judge], state: ClusterState, heartbeat: Heartbeat) -> None:
        self.heartbeat = heartbeat
        self.stopping = threading.Event()
        self.changed = threading.Event()  # set when `paused` has just changed
        self._judges, self._state = {judge.compiler: judge for judge in judges}, state
        self._clients: dict[str, Client] = {}  # by run
        self._active: set[str] = set()
        self._progress: dict[str, tuple[int, int]] = {}
        self._fault: str | None = None
        self._racing = False
        self._probed = 0.0
        self._tests = cached_tests(state.get_tests)

    @property
    def paused(self) -> str | None:
        if self.stopping.is_set():
            return "it is shutting down"
        return self._fault or (RACING if self._racing else None)

    def queues(self) -> dict[str, bool]:
        """Its queues, and whether it takes jobs from each at present."""
        paused = self.paused
        taking = {False: paused is None, True: paused in (None, RACING)}
        return {self.heartbeat.own_queue: taking[False]} | {
            self.heartbeat.queue_for(compiler, interactive): taking[interactive]
            for compiler in self.heartbeat.toolchains
            for interactive in taking
        }

    def serve(self, task: str, run: str, job_id: str, body: str, interactive: bool = False) -> str:
        """Do one job and post its result. What it returns is only for Flower to show."""
        self._active.add(task)
        try:
            if not self._retrying(lambda: self._state.is_open(run)):
                return "dropped: its run has ended"
            result = self._result(run, job_id, body, interactive)
            self._retrying(lambda: self._state.post(run, job_id, task, result))
        finally:
            self._active.discard(task)
            self._progress.pop(job_id, None)
        if result is None:
            return "handed back"
        if isinstance(result, Timings):
            return f"timed {len(result.runs)} runs"
        if isinstance(result, Observation):
            return f"workspace {result.mishap}" if result.mishap else result.limit or f"status {result.status}"
        if result.verdict is Verdict.UNJUDGED:
            raise SetupError(result.message)  # our faults, and only they, are Flower's failures
        return f"{result.verdict} ({result.reason})" if result.reason else str(result.verdict)

    def beat(self, reserved: Iterable[str]) -> None:
        holding = tuple({*reserved, *self._active.copy()})
        now = self.heartbeat.but(paused=self.paused, holding=holding, progress=self._progress.copy())
        self._state.send_heartbeat(now)

    def housekeep(self) -> None:
        """End idle sandboxes and those of finished runs, and see whether the reason for a pause still holds."""
        for judge in self._judges.values():
            judge.retire_idle()
        self._racing = host_is_busy()
        if self._fault and time.monotonic() - self._probed > _PROBE_SECONDS:
            self._probed = time.monotonic()
            self._recover()
        for run, client in self._clients.copy().items():
            if not self._state.is_open(run):
                del self._clients[run]
                for judge in self._judges.values():
                    judge.release(client)
            for judge in self._judges.values():
                if held := judge.workspaces.of(client):
                    judge.workspaces.remove(client, {*held} - self._state.kept_workspaces(run))

    def _result(self, run: str, job_id: str, body: str, interactive: bool) -> JobResult | None:
        """None hands the job back, for the submitter to publish again."""
        try:
            job = self._accept(job_id, body)
            if self._fault:
                return None
            client = self._clients.setdefault(run, Client(run, interactive=interactive))
            tests = self._retrying(lambda: self._tests(run, job.tests))
            if isinstance(job, TimingJob):
                return self._time(job, tests, client)
            if isinstance(job, CommandJob):
                return self._judges[job.rules.compiler].act(job, tests, client, give_up)
            return self._judges[job.rules.compiler].judge(job, tests, client, give_up)
        except InputError as error:
            name = self.heartbeat.name
            return Result(verdict=Verdict.UNJUDGED, reason="job_refused", message=str(error), worker=name)
        except (HandBackError, ClientClosedError):
            return None
        except HostBusyError:
            self._racing = True
        except SetupError as error:
            _log.warning("Taking no jobs until the sandbox works again: %s", error)
            self._fault = "its sandbox does not work"
        self.changed.set()
        return None

    def _time(self, job: TimingJob, tests: Tests, client: Client) -> Timings:
        def hand_back_if_stopping() -> None:
            if self.stopping.is_set():  # a race may take longer than a scheduler waits after SIGTERM
                raise HandBackError

        def on_progress(done: int, expected: int) -> None:
            hand_back_if_stopping()
            self._progress[job.id] = done, expected

        tell_once = cache(_log.warning)

        def on_wait(why: str) -> None:
            hand_back_if_stopping()
            tell_once(why)

        return self._judges[job.rules.compiler].time(job, tests, client, on_wait, on_progress)

    def _accept(self, job_id: str, body: str) -> AnyJob:
        try:
            job = _JOB.validate_json(body)
        except ValidationError as error:
            fields = ", ".join(".".join(map(str, fault["loc"])) for fault in error.errors())
            raise InputError(f"the job is malformed, or asks for what no job may: {fields}") from None
        if job.id != job_id:
            raise InputError("the job does not match its id")
        if job.rules.compiler not in self._judges:
            raise InputError(f"the job is for {job.rules.compiler}, which this worker was not started with")
        if job.toolchain != self.heartbeat.toolchains[job.rules.compiler].id:
            raise InputError("the job was planned for another toolchain")
        if refusal := self.heartbeat.caps.refusal(job.rules.limits):
            raise InputError(f"the job asks this worker for too much: {refusal}")
        return job

    def _recover(self) -> None:
        try:
            same = all(self._judges[name].probe().id == had.id for name, had in self.heartbeat.toolchains.items())
        except SetupError:
            return
        self._fault = None if same else "its compiler has changed, so it must be restarted"
        for judge in self._judges.values():
            judge.backend.sweep()
        _log.warning("The sandbox works again." if same else "The compiler has changed. Restart this worker.")

    def _retrying(self, action: Callable[[], Value]) -> Value:
        """Try until Redis answers. A worker that is shutting down gives up after a little while."""
        stop = stop_when_event_set(self.stopping) & stop_after_delay(20)
        retry = retry_if_exception_type(redis.RedisError)
        return Retrying(retry=retry, wait=wait_fixed(0.5), stop=stop, reraise=True)(action)
