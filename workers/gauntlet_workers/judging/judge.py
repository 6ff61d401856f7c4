"""The one judge: a job and its tests go in, a result comes out. Embedded scorers and Celery workers both call it."""

import logging
import socket
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from typing import TypeVar

from cachetools import LRUCache

from gauntlet_workers.compilers import COMPILERS, why_unavailable
from gauntlet_workers.contract import (
    CommandJob,
    Compiler,
    Job,
    Kind,
    Language,
    Limits,
    Observation,
    Result,
    Tests,
    TimingJob,
    Timings,
    Toolchain,
    Verdict,
)
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.grading.doubts import Doubtful
from gauntlet_workers.grading.forbidden import of_forbidden
from gauntlet_workers.host.lock import OnWait, reserve_host, share_host
from gauntlet_workers.judging import build
from gauntlet_workers.judging.base_image import digest_of_files
from gauntlet_workers.judging.kinds.driver import DriverTrial
from gauntlet_workers.judging.kinds.program import ProgramTrial
from gauntlet_workers.judging.kinds.project.changes import with_dropped
from gauntlet_workers.judging.kinds.project.runner import ProjectRunner
from gauntlet_workers.judging.kinds.python import judge_function
from gauntlet_workers.judging.kinds.python_script import judge_script
from gauntlet_workers.judging.leases import Sandboxes, SavedBinary
from gauntlet_workers.judging.mpi import MpiFlags
from gauntlet_workers.judging.start_failures import DoubtfulFailureError
from gauntlet_workers.judging.timing import OnProgress, time_programs
from gauntlet_workers.judging.version import judge_version
from gauntlet_workers.judging.workspaces import Workspace, Workspaces
from gauntlet_workers.sandbox.backend import Backend
from gauntlet_workers.sandbox.pool import Client, Pool, PoolKey, Ticket
from gauntlet_workers.sandbox.session import KilledError, Sandbox, SandboxOutOfMemoryError

TRIES = 3
_IDLE_SANDBOX_SECONDS = 30
_SANDBOXES_PER_SLOT = 4  # a job may need two, and two runs may be taking turns
_KEPT_RESULTS = 256
_log = logging.getLogger(__name__)
Value = TypeVar("Value")


class Judge:
    """For the one compiler that `backend` holds. Safe from many threads, of which `slots` are expected at once.

    `judge`, `time` and `act` raise InputError for a job that no judge could do, SetupError if no job can be done here
    at present, and ClientClosedError once the client has been released.
    """

    def __init__(
        self, backend: Backend, slots: int, name: str | None = None, compiler: Compiler = Compiler.GFORTRAN
    ) -> None:
        self.backend, self.compiler = backend, compiler
        self.name = name or socket.gethostname()
        self._pool = Pool(backend, _SANDBOXES_PER_SLOT * slots)
        self.workspaces = Workspaces(backend)
        self._builder, self._projects = build.Builder(), ProjectRunner(on_host=backend.image is None)
        self._mpi = MpiFlags(on_host=backend.image is None)
        self._of_right_answers = LRUCache[tuple[str, str], Result](_KEPT_RESULTS)
        self._lock = threading.Lock()

    @cached_property
    def toolchain(self) -> Toolchain:
        return self.probe()

    def probe(self, client: str = "probe") -> Toolchain:
        """Start a new sandbox, prove that it can build and run a program, and say what is in it."""
        backend = self.backend
        try:
            with self._pool.lease(PoolKey(Client(client), Limits()), fresh=True) as sandbox:
                compiler = build.compiler_version(sandbox, self.compiler)
                build.check_flags(sandbox, COMPILERS[self.compiler], (), {})
                base = digest_of_files(sandbox) if backend.has_own_base else None
        except SetupError as error:
            raise SetupError(f"the {backend.name} sandbox does not work: {error}\n{backend.remedy()}") from error
        facts = {name: sandbox.facts[name] for name in ("machine", "libc", "python")}
        return Toolchain(
            judge=judge_version(), sandbox=backend.name, compiler=compiler, image=backend.image, base=base, **facts
        )

    def judge(
        self, job: Job, tests: Tests, client: Client, on_wait: OnWait = lambda _: None, ticket: Ticket | None = None
    ) -> Result:
        """The job of an interactive client does not wait for a race to end."""
        with nullcontext() if client.interactive else share_host(_while_open(client, on_wait)):
            result = self._with_retries(client, job, tests, None, ticket)
        if job.all_tests and result.tests_passed is None and result.verdict is not Verdict.UNJUDGED:
            # No test ran, or the task's tests pass and fail as a whole.
            return result.but(tests_passed=int(result.verdict is Verdict.PASSED))
        return result

    def time(self, job: TimingJob, tests: Tests, client: Client, on_wait: OnWait, on_progress: OnProgress) -> Timings:
        with reserve_host(_while_open(client, on_wait)):
            return time_programs(job, tests, partial(self._with_retries, client), on_progress)

    def act(self, job: CommandJob, tests: Tests, client: Client, on_wait: OnWait) -> Observation | Result:
        """An agent's command. The result is `unjudged`, and says why its workspace could not be opened."""

        def open_it(workspace: Workspace) -> Result | None:
            assert job.opening is not None
            start = Job(tests=job.tests, rules=job.rules, toolchain=job.toolchain, answer=job.opening.start)

            def fill(sandboxes: Sandboxes) -> None:
                tree = self._projects.built_start(start, tests.project, sandboxes) if tests.project else b""
                self.workspaces.fill(workspace, job, client, tests.project, tree)

            failure = self._in_sandboxes(client, start, tests, False, workspace.ticket, fill)
            return failure and failure.but(verdict=Verdict.UNJUDGED, reason="sandbox_fault", worker=self.name)

        with share_host(_while_open(client, on_wait)):
            return self.workspaces.act(job, client, open_it)

    def retire_idle(self) -> None:
        """End the sandboxes that nobody has used for a while. Call it every second or so."""
        self._pool.retire_idle(_IDLE_SANDBOX_SECONDS)

    def stop(self, ticket: Ticket) -> None:
        """Have the call of `judge` with this ticket raise ClientClosedError soon."""
        self._pool.stop(ticket)

    def release(self, client: Client) -> None:
        """Stop the client's jobs, and wait until its sandboxes are gone."""
        self._pool.release(client)
        self.workspaces.release(client)

    def close(self) -> None:
        self.workspaces.close()
        self._pool.close()

    def _with_retries(
        self, client: Client, job: Job, tests: Tests, saved: SavedBinary | None, ticket: Ticket | None = None
    ) -> Result:
        ticket = ticket or Ticket()
        result = self._try(client, job, tests, saved, ticket)
        if isinstance(result, Doubtful):
            result = result.settled(self._of_right_answer(client, job, tests, ticket))
        return with_dropped(result, job.answer).but(worker=self.name)

    def _of_right_answer(self, client: Client, job: Job, tests: Tests, ticket: Ticket) -> Result | None:
        if tests.known is None:
            return None
        answer = job.answer.with_text(tests.known)
        right = job.but(answer=answer, tests=tests.id, all_tests=False, rules=job.rules.but(forbid=()))
        with self._lock:
            result = self._of_right_answers.get((client.name, right.id))
        result = result or self._try(client, right, tests, None, ticket)
        if result.verdict is not Verdict.UNJUDGED:
            with self._lock:
                self._of_right_answers[client.name, right.id] = result
        return result

    def _try(self, client: Client, job: Job, tests: Tests, saved: SavedBinary | None, ticket: Ticket) -> Result:
        return self._in_sandboxes(
            client, job, tests, saved is not None, ticket, lambda lent: self._by_kind(job, tests, lent, saved)
        )

    def _in_sandboxes(
        self, client: Client, job: Job, tests: Tests, timed: bool, ticket: Ticket, work: Callable[[Sandboxes], Value]
    ) -> Value | Result:
        rules = job.rules
        if rules.compiler is not self.compiler:
            raise InputError(f"the job is for {rules.compiler}, and this sandbox is for {self.compiler}")
        if why := why_unavailable(rules, tests.kind is Kind.PROJECT):
            raise InputError(f"{rules.compiler} with the profile {rules.profile} is not available: {why}.")
        # Cores differ in speed, by their make or by who shares them. So timed runs that need only one get the same.
        key = PoolKey.of(client, rules.limits, pinned=timed and rules.limits.cpus <= 1)
        for_answers = PoolKey.of(client, rules.limits if tests.project else rules.limits.but(ranks=None), True)
        if tests.project:
            key, for_answers = (one._replace(project=tests.id) for one in (key, for_answers))
        key.backend_for(self.backend)  # a first need builds its image, which is no try
        fresh = rules.fresh_containers or bool(rules.limits.ranks)  # the kernel remembers sockets for a while
        for _ in range(TRIES):
            sandboxes = Sandboxes(
                for_program=partial(self._lease, key, fresh, ticket),
                for_answers=partial(self._lease, for_answers, False, ticket),
            )
            try:
                return work(sandboxes)
            except SandboxOutOfMemoryError:
                return verdicts.out_of_memory(rules.limits)
            except InputError:
                raise
            except Exception as error:
                client.raise_if_closed(ticket)  # then it was we who ended the sandbox
                fault = error
                _log.info("job %s met a fault", job.id, exc_info=True)
                if isinstance(error, KilledError):  # the next try shows whether the program does that itself
                    key, for_answers = (one._replace(without_sigkill=True) for one in (key, for_answers))
                else:
                    self._pool.retire_idle()  # whatever broke this sandbox may have broken those
        self.probe(client.name)  # raises if no job at all can run here, and then this one must not be given up on
        if isinstance(fault, DoubtfulFailureError):
            return fault.result
        return Result(verdict=Verdict.UNJUDGED, reason="sandbox_fault", message=f"{type(fault).__name__}: {fault}")

    def _lease(self, key: PoolKey, fresh: bool, ticket: Ticket, more_mib: int = 0) -> AbstractContextManager[Sandbox]:
        if more_mib:
            key = key._replace(limits=key.limits.but(memory_mib=key.limits.memory_mib + more_mib))
        return self._pool.lease(key, fresh, ticket)

    def _by_kind(self, job: Job, tests: Tests, sandboxes: Sandboxes, saved: SavedBinary | None) -> Result:
        if job.rules.language is Language.PYTHON:
            return (judge_function if tests.kind is Kind.FUNCTION else judge_script)(job, tests, sandboxes)
        if forbidden := of_forbidden(job, tests.project):
            return forbidden
        if tests.kind is Kind.PROJECT and tests.project:
            return self._projects.judge(job, tests.project, sandboxes, saved)
        if job.rules.limits.ranks:
            job = self._mpi.added_to(job, sandboxes.for_program)
        trial = DriverTrial if tests.kind is Kind.DRIVER else ProgramTrial
        return trial(self._builder, job, tests, build.BuildFlags.of(job.rules), sandboxes, saved).judge()


def _while_open(client: Client, on_wait: OnWait) -> OnWait:
    def wait(why: str) -> None:
        client.raise_if_closed()
        on_wait(why)

    return wait
