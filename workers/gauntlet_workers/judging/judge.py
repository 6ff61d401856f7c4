"""The one judge: a job and its tests go in, a result comes out. Both dispatchers call it, from many threads."""

import hashlib
import logging
import socket
from functools import cache, cached_property
from pathlib import Path

from gauntlet_workers import __version__
from gauntlet_workers.contract import Job, Language, Limits, Result, Rules, Tests, Toolchain, Verdict
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.host.lock import Reservation, share_host
from gauntlet_workers.languages.compilers import gfortran
from gauntlet_workers.languages.fortran import FortranRunner
from gauntlet_workers.languages.python import PythonRunner
from gauntlet_workers.languages.runner import Runner, Sandboxes
from gauntlet_workers.sandbox.backend import Backend, sandbox_files
from gauntlet_workers.sandbox.pool import Pool, Purpose
from gauntlet_workers.sandbox.session import SandboxOutOfMemoryError

TRIES = 3
_IDLE_SANDBOX_SECONDS = 30
_IDLE_RACE_SECONDS = 3
_log = logging.getLogger(__name__)


@cache
def judge_version() -> str:
    """The release, and a digest of the code that judges: an edited checkout is another judge under the same number."""
    code = hashlib.sha256()
    for file in (*sorted(Path(__file__).parents[1].rglob("*.py")), *sandbox_files()):
        code.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return f"{__version__}+{code.hexdigest()[:12]}"


class Judge:
    def __init__(self, backend: Backend, name: str | None = None) -> None:
        self.backend = backend
        self.name = name or socket.gethostname()
        self._pool = Pool(backend)
        self._runners: dict[Language, Runner] = {Language.FORTRAN: FortranRunner(), Language.PYTHON: PythonRunner()}
        self._reservation = Reservation()
        self._binaries: dict[str, dict[str, bytes]] = {}

    @cached_property
    def toolchain(self) -> Toolchain:
        return self.probe()

    def probe(self) -> Toolchain:
        """Start a new sandbox, prove that it can build and run a program, and say what is in it."""
        try:
            with self._pool.lease(Purpose("probe", Limits()), fresh=True) as sandbox:
                compiler = gfortran.version(sandbox)
                gfortran.find_recipe(sandbox, ())
        except SetupError as error:
            remedy = "Run `orchestrator doctor`."
            if self.backend.image:
                remedy = f"If the image is broken, `docker rmi -f {self.backend.image[7:19]}` has it built again."
            raise SetupError(f"the {self.backend.name} sandbox does not work: {error}\n{remedy}") from error
        facts = {name: sandbox.facts[name] for name in ("machine", "libc", "python")}
        return Toolchain(
            judge=judge_version(), sandbox=self.backend.name, compiler=compiler, image=self.backend.image, **facts
        )

    def judge(self, job: Job, tests: Tests, run: str) -> Result:
        """Raises InputError for a job that no judge could do, SetupError if no job can be done here at present,
        and HostBusyError while a race has the host."""
        with self._reservation.turn() if job.repeat else share_host():
            return self._judge_with_retries(job, tests, run).but(worker=self.name)

    def tidy(self) -> None:
        """Let go of what has lain idle. Call it every second or so."""
        self._pool.retire_idle(_IDLE_SANDBOX_SECONDS)
        self._reservation.release(_IDLE_RACE_SECONDS)

    def runs(self) -> set[str]:
        """The runs for which something is being kept."""
        return self._pool.idle_runs() | set(self._binaries)

    def forget(self, run: str) -> None:
        self._pool.retire_idle(run=run)
        if self._binaries.pop(run, None) is not None:
            self._reservation.release()

    def close(self) -> None:
        self._pool.close()
        self._reservation.close()

    def _judge_with_retries(self, job: Job, tests: Tests, run: str) -> Result:
        sandboxes = self._bench(job.rules, run, timed=job.repeat is not None)
        for _ in range(TRIES):
            try:
                return self._runners[job.rules.language].judge(job, tests, sandboxes)
            except SandboxOutOfMemoryError:
                return verdicts.out_of_memory(job.rules.limits)
            except InputError:
                raise
            except Exception as error:
                fault = error
                _log.info("job %s met a fault", job.id, exc_info=True)
                self._pool.retire_idle()  # whatever broke this sandbox may have broken those
        self.probe()  # if that fails too, the job is innocent and must not be written off
        return Result(verdict=Verdict.UNJUDGED, reason="sandbox_fault", message=f"{type(fault).__name__}: {fault}")

    def _bench(self, rules: Rules, run: str, timed: bool) -> Sandboxes:
        return Sandboxes(
            for_program=lambda: self._pool.lease(Purpose(run, rules.limits), rules.fresh_containers),
            for_answers=lambda: self._pool.lease(Purpose(run, rules.limits, holds_answers=True)),
            binaries=self._binaries.setdefault(run, {}) if timed else None,
        )
