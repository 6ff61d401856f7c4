"""The one loop that drives jobs. Runs, scorers and `suites make` differ only in the lives that they give it.

A *life* is a generator of steps, such as all that happens to one sample. It is sent what each step comes to:

- a `JobRequest`: the job's result
- a list of them: their results, by job id
- a `Future`, such as a model's reply: its value
- a `Together`: what its function gives for the items of all the lives that are at that step
"""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from gauntlet_workers.contract import AnyJob, Compiler, JobResult, Result, TimingJob, Toolchain
from gauntlet_workers.errors import GauntletError
from orchestrator.dispatch.session import JobRequest, Needs, Notify, Session
from orchestrator.records.spec import Placement

_LIVES_AT_ONCE = 250
_WAIT_SECONDS = 0.2
Value = TypeVar("Value")


class Together(NamedTuple):
    """Work that is cheaper in bulk, such as a transaction."""

    do: Callable[[list[Any]], Any]
    items: Sequence[Any]


Life = Generator[JobRequest | list[JobRequest] | Future[Any] | Together, Any, Value]


@dataclass(eq=False)
class _Living:
    steps: Life[Any]
    end: Future[Any] = field(default_factory=Future)
    single: bool = False  # it waits for one job, and not for a list
    results: dict[str, JobResult] = field(default_factory=dict)
    missing: Counter[str] = field(default_factory=Counter)  # how often it has asked for each job
    unsent: deque[JobRequest] = field(default_factory=deque)


class Dispatcher:
    """Lives take turns, one job each, so that a large one never starves a small one. Equal jobs are sent once.

    `save` is given results before they are acknowledged. `tick` is called several times a second, and may raise.
    """

    def __init__(self, save: Callable[[Mapping[str, Result]], None], tick: Callable[[], None]) -> None:
        self.lock = threading.RLock()  # the garbage collector may stop a scorer at any point
        self.session: Session | None = None  # without one, lives can do all but judge
        self.lives: set[_Living] = set()
        self._save, self._tick = save, tick
        self._woken = threading.Event()
        self._turns: deque[_Living] = deque()
        self._ready: deque[tuple[_Living, Future[Any]]] = deque()
        self._together: dict[Callable[[list[Any]], Any], list[tuple[_Living, Together]]] = defaultdict(list)
        self._wanted: dict[str, list[_Living]] = {}  # by job id
        self._sent: dict[str, tuple[JobRequest, AnyJob]] = {}  # each also as it was sent, with its toolchain

    @contextmanager
    def connected(self, placement: Placement, client: str, needs: Needs, notify: Notify) -> Iterator[Session]:
        if placement.broker:
            from orchestrator.dispatch.celery.session import CelerySession

            session: Session = CelerySession(placement, client, needs, notify)
        else:
            from orchestrator.dispatch.embedded import EmbeddedSession

            session = EmbeddedSession(placement, client, needs, notify)
        with closing(session):
            try:
                self.session = session
                yield session
            finally:
                with self.lock:
                    self.session, self._sent = None, {}

    def start(self, life: Life[Value]) -> Future[Value]:
        """Takes its first step now, on any thread. Cancelling the future frees the jobs that no other life wants."""
        living = _Living(life)
        with self.lock:
            self.lives.add(living)
            self._advance(living, None)
        if not living.end.done():
            living.end.add_done_callback(lambda end: self._drop(living) if end.cancelled() else None)
            self.wake()
        return living.end

    def close_workspace(self, name: str) -> None:
        if session := self.session:
            session.close_workspace(name)

    def wake(self) -> None:
        self._woken.set()
        if session := self.session:
            session.wake()

    def toolchains(self, compilers: Sequence[Compiler]) -> dict[Compiler, Toolchain]:
        """Waits until each has a worker. It also saves what workers have finished since a submitter was killed."""
        self._collect(0)
        while self.session and not self.session.toolchains.keys() >= set(compilers):
            self._collect(_WAIT_SECONDS)
        return {one: self.session.toolchains[one] for one in compilers} if self.session else {}

    def run(self, more: Iterable[Life[Any]] = (), forever: bool = False) -> None:
        """Until every life has ended. The `more` begin only as workers can take their jobs, so memory stays flat."""
        source: Iterator[Life[Any]] | None = iter(more)
        try:
            while forever or self.lives or source:
                with self.lock:
                    if self._has_room():
                        for _ in range(min(len(self._ready), _LIVES_AT_ONCE)):
                            living, future = self._ready.popleft()
                            self._advance(living, future.result())
                        begun = [self.start(life) for life in islice(source or (), _LIVES_AT_ONCE)]
                        source = source if begun else None
                    while self._together:
                        do, waiting = self._together.popitem()
                        value = do([item for _, step in waiting for item in step.items])
                        for living, _ in waiting:
                            self._advance(living, value)
                self._send()
                busy = self._has_room() and (source or self._ready)
                self._collect(0 if busy or not (forever or self.lives) else _WAIT_SECONDS)
        except BaseException:
            with suppress(GauntletError):
                self._keep(self.session.collect(0) if self.session else {})
            raise

    def fail(self, error: BaseException) -> None:
        """End every life with this error."""
        with self.lock:
            for living in list(self.lives):
                self._drop(living)
                with suppress(InvalidStateError):  # it has just been cancelled
                    living.end.set_exception(error)

    def close(self) -> None:
        """Have the lives that are left let go of what they hold."""
        with self.lock:
            for living in list(self.lives):
                living.steps.close()

    def counts(self) -> tuple[int, int]:
        """The requests that wait, and those whose jobs have been sent."""
        with self.lock:
            running = sum(living.missing[job] for job in self._sent for living in self._wanted.get(job, ()))
            return sum(living.missing.total() for living in self.lives) - running, running

    def _has_room(self) -> bool:
        unsent = len(self._wanted) - len(self._sent)
        return unsent < max(_LIVES_AT_ONCE // 2, self.session.room() if self.session else 0)

    def _advance(self, living: _Living, value: Any) -> None:
        try:
            step = living.steps.send(value)
        except StopIteration as end:
            self.lives.discard(living)
            with suppress(InvalidStateError):
                living.end.set_result(end.value)
            return
        if isinstance(step, Together):
            self._together[step.do].append((living, step))
        elif isinstance(step, Future):
            step.add_done_callback(lambda done: self._ready.append((living, done)))
            step.add_done_callback(lambda _: self.wake())
        elif not step:
            self._advance(living, {})
        else:
            living.single, living.results = isinstance(step, JobRequest), {}
            for request in [step] if isinstance(step, JobRequest) else step:
                living.missing[request.job.id] += 1
                if living.missing[request.job.id] == 1:
                    living.unsent.append(request)
                    self._wanted.setdefault(request.job.id, []).append(living)
            self._turns.append(living)

    def _drop(self, living: _Living) -> None:
        with self.lock:
            self.lives.discard(living)
            for job in living.missing:
                self._wanted[job].remove(living)
                if not self._wanted[job]:
                    del self._wanted[job]
            living.missing.clear()
            living.unsent.clear()
        self.wake()

    def _send(self) -> None:
        if (session := self.session) is None:
            return
        with self.lock:
            for job_id, (request, job) in list(self._sent.items()):
                now = session.toolchains.get(job.rules.compiler)
                if job_id not in self._wanted or (now and now.id != job.toolchain):
                    session.withdraw(self._sent.pop(job_id)[1].id)
                    if now and job_id in self._wanted:
                        self._send_one(session, request, now)
            while self._turns and session.room() > 0:
                living = self._turns[0]
                while living.unsent and (
                    (job_id := living.unsent[0].job.id) in self._sent or job_id not in living.missing
                ):
                    living.unsent.popleft()
                if not living.unsent:
                    self._turns.popleft()
                    continue
                job = living.unsent[0].job
                # A timing job has its host alone, so a second one would wait there while another worker fell idle.
                all_timing = isinstance(job, TimingJob) and len(self._sent) >= max(1, len(session.workers()))
                if all_timing or job.rules.compiler not in session.toolchains:
                    return
                self._send_one(session, living.unsent.popleft(), session.toolchains[job.rules.compiler])
                self._turns.rotate(-1)

    def _send_one(self, session: Session, request: JobRequest, toolchain: Toolchain) -> None:
        """A job may be planned before any worker is known."""
        job = request.job if request.job.toolchain == toolchain.id else request.job.but(toolchain=toolchain.id)
        self._sent[request.job.id] = request, job
        session.send(request._replace(job=job))

    def _collect(self, seconds: float) -> None:
        if self.session is None:
            self._woken.wait(seconds)
            self._woken.clear()
        else:
            self._keep(self.session.collect(seconds))
            self.session.acknowledge()
        self._tick()

    def _keep(self, answers: Mapping[str, JobResult]) -> None:
        with self.lock:
            planned = {job.id: job_id for job_id, (_, job) in self._sent.items()} if answers else {}
            answers = {planned.get(sent, sent): answer for sent, answer in answers.items()}
            if results := {job: answer for job, answer in answers.items() if isinstance(answer, Result)}:
                self._save(results)
            for job, answer in answers.items():
                self._sent.pop(job, None)
                for living in self._wanted.pop(job, ()):
                    living.results[job] = answer
                    del living.missing[job]
                    if not living.missing:
                        living.unsent.clear()
                        self._advance(living, answer if living.single else living.results)
