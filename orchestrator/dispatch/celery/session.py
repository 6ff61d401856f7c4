"""Each job is a Celery task. Celery may lose one, so the submitter keeps track of each until its result is stored.

A job in flight is in a queue, or in a live worker's heartbeat, or has a result in the run's stream. One that has been
in none of those places for a while is lost, and is published again.
"""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeGuard

import redis

from gauntlet_workers.cluster.broker import Broker
from gauntlet_workers.cluster.state import HEARTBEAT_SECONDS, INTERACTIVE_SECONDS, ClusterState, Post
from gauntlet_workers.contract import GONE, CommandJob, Compiler, JobResult, Result, TimingJob, Verdict
from gauntlet_workers.errors import InputError, SetupError
from orchestrator.dispatch.celery.eligible import EligibleWorkers
from orchestrator.dispatch.celery.homes import Homes
from orchestrator.dispatch.celery.queues import Queues
from orchestrator.dispatch.celery.uploads import Uploads
from orchestrator.dispatch.session import JobRequest, Needs, Notify
from orchestrator.records.spec import Placement

MAX_ATTEMPTS = 5
LOST_SECONDS = 3 * HEARTBEAT_SECONDS
_WINDOW_PER_SLOT, _INTERACTIVE_WINDOW_PER_SLOT = 4, 2
_WINDOW_SECONDS = 0.5  # of work at the present rate: all that another run's first job waits behind
_MAX_EXTRA_WINDOW = 2000
_GATHER_SECONDS = 0.2
_MESSAGE_OVERHEAD = 1500  # bytes of Celery's headers


@dataclass
class _PendingJob:
    request: JobRequest
    task: str | None = None  # None while it waits to be published
    queue: str = ""
    seen: float = 0  # when it was last known to be somewhere
    losses: int = 0


class CelerySession:
    def __init__(self, placement: Placement, run: str, needs: Needs, notify: Notify) -> None:
        if placement.sandbox.base_image or placement.sandbox.runtime:
            raise InputError("with a broker, the workers choose the image and runtime: give those options to them.")
        self._run, self._notify, self._interactive = run, notify, needs.interactive
        self._eligible = EligibleWorkers(needs, placement.sandbox.kind, notify)
        self.toolchains = self._eligible.toolchains
        broker = self._broker = Broker(str(placement.broker))
        client = broker.connect()
        self._state = ClusterState(client, INTERACTIVE_SECONDS) if self._interactive else ClusterState(client)
        self._queues = Queues(broker, self._state.redis, run)
        self._pending: dict[str, _PendingJob] = {}
        self._unpublished: dict[Compiler, deque[str]] = {compiler: deque() for compiler in Compiler}
        self._uploads = Uploads(self._state, run)
        self._homes = Homes(self._state, run, self._eligible)
        self._blocked = False  # by the bound on bytes, until a job leaves Redis
        self._posts: list[Post] = []
        self._given_up: dict[str, JobResult] = {}
        self._refusal: str | None = None
        self._checked_at = self._collected = self._rate = 0.0
        self._since_check = 0
        self._outage = self._opened = self._full = False
        self._woken, self._wake_due = threading.Event(), threading.Event()
        self._reading = self._closed = False
        threading.Thread(target=self._interrupt_reads, name="waker", daemon=True).start()

    def workers(self) -> tuple[str, ...]:
        return tuple(
            f"{worker.name} ({f'paused: {worker.paused}' if worker.paused else f'{worker.slots} at once'})"
            for worker in self._eligible.members
        )

    def slots(self) -> int:
        return sum(worker.slots for worker in self._eligible.members)

    def room(self) -> int:
        slots = self.slots()
        if self._interactive:
            return _INTERACTIVE_WINDOW_PER_SLOT * slots - len(self._pending)
        extra = min(int(self._rate * _WINDOW_SECONDS), _MAX_EXTRA_WINDOW)
        return _WINDOW_PER_SLOT * slots + extra - len(self._pending)

    def send(self, request: JobRequest) -> None:
        self._pending[request.job.id] = _PendingJob(request)
        self._unpublished[request.job.rules.compiler].append(request.job.id)

    def withdraw(self, job_id: str) -> None:
        """A job that a worker has taken runs to its end."""
        if pending := self._pending.pop(job_id, None):
            self._release(job_id)
            if pending.task:
                with self._tolerating_outage(0):
                    self._queues.withdraw(pending.queue, [pending.task])

    def close_workspace(self, name: str) -> None:
        self._homes.forget(name)

    @property
    def _is_awaited(self) -> bool:
        """Whether somebody waits for single results: a caller, or an agent."""
        return self._interactive or bool(self._homes)

    def wake(self) -> None:
        self._woken.set()
        if self._reading and self._is_awaited:
            self._wake_due.set()

    def timing_progress(self) -> tuple[int, int]:
        reported = [
            one for worker in self._eligible.members for job, one in worker.progress.items() if job in self._pending
        ]
        return sum(done for done, _ in reported), sum(expected for _, expected in reported)

    def collect(self, seconds: float) -> dict[str, JobResult]:
        if self._refusal:
            raise InputError(self._refusal)
        self._posts = []
        with self._tolerating_outage(seconds):
            waiting = not self._eligible.all_served
            if time.monotonic() - self._checked_at >= (0.2 if waiting else HEARTBEAT_SECONDS):
                with self._tolerating_full_redis():
                    self._check_cluster()
                seconds = 0 if waiting and self._eligible.all_served else seconds
            with self._tolerating_full_redis():
                self._publish()
            if seconds and self._rate and not self._is_awaited:
                # Results wait safely in Redis, so let several gather for one transaction: a third of the window.
                gather = min(_GATHER_SECONDS, len(self._pending) / self._rate / 3)
                time.sleep(max(0.0, self._collected + gather - time.monotonic()))
            self._posts = self._read(0 if self._given_up else seconds)
            self._collected, self._outage = time.monotonic(), False
        return self._given_up | {post.job: post.result for post in reversed(self._posts) if post.result}

    def acknowledge(self) -> None:
        posts, self._posts = self._posts, []
        for job in self._given_up:
            self._pending.pop(job, None)
            self._release(job)
        self._given_up = {}
        with self._tolerating_outage(0):
            self._state.remove(self._run, posts)
        for post in posts:
            pending = self._pending.get(post.job)
            if pending and post.result:
                del self._pending[post.job]
                self._release(post.job)
                self._since_check += 1
                if _is_refusal(post.result) and not self._interactive:  # the run's other jobs would fare no better
                    self._refusal = f"worker {post.result.worker} refused a job: {post.result.message}"
            elif pending and pending.task == post.task:
                self._publish_again(pending)
        if self._refusal:
            raise InputError(self._refusal)

    def close(self) -> None:
        self._closed = True
        self._wake_due.set()
        with suppress(redis.RedisError):  # then its keys expire by themselves
            self._state.close_run(self._run)
            self._queues.withdraw_all()
        self._queues.close()
        self._state.redis.close()

    def _read(self, seconds: float) -> list[Post]:
        if self._is_awaited and not self._pending:  # no answer can come, so wait where waking costs nothing
            if self._woken.wait(seconds):
                self._woken.clear()
                return []
            seconds = 0
        self._reading = True
        try:
            return self._state.read(self._run, 0 if self._woken.is_set() else seconds)
        finally:
            self._reading = False
            self._woken.clear()

    def _interrupt_reads(self) -> None:
        """A post for no job ends a blocking read."""
        while self._wake_due.wait() and not self._closed:
            self._wake_due.clear()
            with suppress(redis.RedisError):
                self._state.post(self._run, "", "", None)

    @contextmanager
    def _tolerating_outage(self, pause: float) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, ConnectionError) as error:
            if not self._outage:
                self._notify(f"The broker at {self._broker.shown} does not answer ({error}). Waiting for it.")
            self._outage, self._checked_at = True, 0.0
            for pending in self._pending.values():  # workers need a moment to report again, too
                pending.seen = time.monotonic()
            time.sleep(pause)

    @contextmanager
    def _tolerating_full_redis(self) -> Iterator[None]:
        """A refused write must not keep results from being collected, since that is what frees the memory."""
        try:
            yield
        except (redis.RedisError, ConnectionError) as error:
            if "maxmemory" not in str(error):
                raise
            if not self._full:
                self._notify(f"Redis at {self._broker.shown} is full. Waiting for room; a higher maxmemory makes some.")
            self._full = True
            self._uploads.drop_unused()

    def _publish(self) -> None:
        self._homes.tell()
        for compiler, unpublished in self._unpublished.items():
            if unpublished and not self._blocked:
                self._publish_to(self._eligible.queues(compiler), unpublished)

    def _publish_to(self, slots: Mapping[str, int], unpublished: deque[str]) -> None:
        load = Counter(pending.queue for pending in self._pending.values() if pending.task)
        while unpublished and slots:
            pending = self._pending.get(unpublished[0])
            if pending and pending.task is None:
                request, queue = pending.request, min(slots, key=lambda name: load[name] / slots[name])
                if isinstance(request.job, CommandJob) and not (queue := self._homes.queue_for(request.job) or ""):
                    self._given_up[unpublished.popleft()] = GONE
                    continue
                body = request.job.model_dump_json()
                self._uploads.release(request.job.id)  # an earlier try may have failed after it was admitted
                try:
                    admitted = self._uploads.admit(request, _MESSAGE_OVERHEAD + len(body.encode()) * 4 // 3)  # base64
                except SetupError as error:
                    if not self._interactive:
                        raise
                    refusal = Result(verdict=Verdict.UNJUDGED, reason="job_refused", message=str(error))
                    self._given_up[unpublished.popleft()] = refusal
                    continue
                if not admitted:
                    self._blocked = True
                    return
                pending.task, pending.queue = self._queues.publish(request, body, queue, self._interactive), queue
                pending.seen = time.monotonic()
                load[queue] += 1
            unpublished.popleft()

    def _release(self, job_id: str) -> None:
        self._uploads.release(job_id)
        self._blocked = False

    def _publish_again(self, pending: _PendingJob) -> None:
        pending.task = None
        self._release(pending.request.job.id)
        self._uploads.mark_missing(pending.request.tests.id)  # their absence may be why it came back
        self._unpublished[pending.request.job.rules.compiler].append(pending.request.job.id)

    def _check_cluster(self) -> None:
        now = time.monotonic()
        if self._state.open_run(self._run):
            self._opened = False
        if not self._opened:
            self._queues.withdraw_all()  # what a killed submitter left, or what a worker put back
            self._uploads.mark_missing()
            for pending in self._pending.values():
                self._publish_again(pending)
        self._opened = True
        self._homes.tell(again=True)
        heartbeats, incompatible = self._state.workers()
        self._eligible.update(heartbeats, incompatible)
        if not any(self.timing_progress()):  # else it is our own race that pauses them
            self._eligible.say_if_waiting(self._broker.shown)
        self._rate, self._since_check = self._since_check / (now - self._checked_at), 0
        self._checked_at = now
        overdue = [
            pending for pending in self._pending.values() if pending.task and now - pending.seen > HEARTBEAT_SECONDS
        ]
        held = {task for worker in heartbeats for task in worker.holding}
        held |= {post.task for post in self._state.read(self._run, 0)} if overdue else set()
        waiting = {queue: self._queues.waiting(queue) for queue in {pending.queue for pending in overdue}}
        queues = {compiler: self._eligible.queues(compiler) for compiler in Compiler}
        for pending in overdue:
            job, queued = pending.request.job, pending.task in waiting[pending.queue]
            if isinstance(job, CommandJob):
                is_astray = not self._homes.has(job) and pending.task not in held
            else:
                is_astray = bool(served := queues[job.rules.compiler]) and queued and pending.queue not in served
            if is_astray:
                self._queues.withdraw(pending.queue, [str(pending.task)])
                self._publish_again(pending)
            elif queued or pending.task in held:
                pending.seen = now
            elif now - pending.seen > LOST_SECONDS:
                self._lose(pending)

    def _lose(self, pending: _PendingJob) -> None:
        pending.losses += 1
        if pending.losses < MAX_ATTEMPTS:
            if isinstance(pending.request.job, TimingJob):
                self._notify("A worker is gone that was timing programs. All of them will be timed again.")
            self._publish_again(pending)
        else:
            message = f"The job was published {MAX_ATTEMPTS} times and lost each time."
            self._given_up[pending.request.job.id] = Result(
                verdict=Verdict.UNJUDGED, reason="job_lost", message=message
            )


def _is_refusal(answer: JobResult) -> TypeGuard[Result]:
    """A worker's own word: no program can make its verdict `unjudged`."""
    return isinstance(answer, Result) and (answer.verdict, answer.reason) == (Verdict.UNJUDGED, "job_refused")


def clear_run(broker: Broker, run: str, save: Callable[[Mapping[str, Result]], None]) -> None:
    """Remove what a dead submitter's run left in Redis, once its results have been given to `save`."""
    with broker.connect() as client:
        state = ClusterState(client)
        Queues(broker, client, run).withdraw_all()
        while posts := state.read(run, 0):
            save({post.job: post.result for post in reversed(posts) if isinstance(post.result, Result)})
            state.remove(run, posts)
        state.close_run(run)
        Queues(broker, client, run).withdraw_all()  # a worker may have put one back
