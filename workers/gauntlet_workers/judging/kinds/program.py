"""Fortran: a whole program, or modules and procedures under a task's driver. It is built once, and run on each test."""

from dataclasses import dataclass, replace
from functools import cached_property

from gauntlet_workers.compilers import runtime, why_unavailable
from gauntlet_workers.contract import Case, Compiler, Job, Profile, Result, Tests, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.large_arrays import with_own_poison
from gauntlet_workers.grading import verdicts
from gauntlet_workers.grading.doubts import Doubtful, baseline_fault, of_workload, plain
from gauntlet_workers.grading.driven import of_driver_build, of_driver_run
from gauntlet_workers.grading.forbidden import of_forbidden
from gauntlet_workers.grading.reasons.runtime import with_source
from gauntlet_workers.judging import race_search
from gauntlet_workers.judging.build import Builder, BuildFlags, has_compiler
from gauntlet_workers.judging.cases import CaseRun
from gauntlet_workers.judging.checker import checker_for
from gauntlet_workers.judging.kinds.driver import MarkedSources
from gauntlet_workers.judging.kinds.project.runner import ProjectRunner
from gauntlet_workers.judging.kinds.runner import Sandboxes, SavedBinary
from gauntlet_workers.sandbox.session import Outcome, Sandbox

_SELF_CHECK = Case(input="", output=None, any_output=True)


class FortranRunner:
    def __init__(self) -> None:
        self._builder = Builder()
        self._projects = ProjectRunner()

    def judge(self, job: Job, tests: Tests, sandboxes: Sandboxes, saved: SavedBinary | None) -> Result:
        if why := why_unavailable(job.rules, tests.project is not None):
            raise InputError(f"{job.rules.compiler} with the profile {job.rules.profile} is not available: {why}.")
        if forbidden := of_forbidden(job, tests.project):
            return forbidden
        if tests.project:
            return self._projects.judge(job, tests.project, sandboxes)
        trial = _Trial(self._builder, job, tests, BuildFlags.of(job.rules), sandboxes, saved)
        result = trial.run()
        if job.rules.profile is Profile.CHECKED and _is_too_large(result):
            result = trial.with_less_poison()
        if saved is None and race_search.is_due(job, result):
            result = trial.search_for_races(result)
        return trial.hiding_workloads(result)


@dataclass(frozen=True)
class _Trial:
    """One answer, built in one way."""

    builder: Builder
    job: Job
    tests: Tests
    flags: BuildFlags
    sandboxes: Sandboxes
    saved: SavedBinary | None = None

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        return () if self.job.build_only else (*(self.tests.cases or [_SELF_CHECK]), *self.tests.workloads)

    @cached_property
    def sources(self) -> MarkedSources:
        return MarkedSources.of(self.tests.given, self.tests.driver, self.flags.compiler.END_SYMBOL)

    def run(self) -> Result:
        job, tests = self.job, self.tests
        run = CaseRun(self.cases, job.rules.limits, all_tests=job.all_tests)
        with checker_for(tests, job.rules.limits, self.sandboxes.for_answers) as checker:

            def grade(outcome: Outcome, case: Case) -> Result | None:
                if not tests.driver:
                    return verdicts.of_test(outcome, case, tests, job.rules, checker)
                outcome, ended = self.sources.split_marks(outcome)
                failure = verdicts.of_test(outcome, case, tests, job.rules, checker)
                return of_driver_run(outcome, failure, job, ended=ended, checks_itself=case is _SELF_CHECK)

            result = None
            while result is None:  # again only if a test left the sandbox unfit for the next one
                with self.sandboxes.for_program() as sandbox:
                    result = self._prepare(sandbox, run) or run.run(sandbox, grade)
        return result.but(reason=with_source(result.reason, result.stderr, job.source)) if result.reason else result

    def with_less_poison(self) -> Result:
        """Arrays that are larger than the stack get our own poison. If that is not enough, nothing gets any."""
        job, file, bare = self.job, next(reversed(self.job.files)), self.flags.without_poison()
        warn = (f"-Wlarger-than={job.rules.limits.stack_mib << 20}", "-Wno-error", "-fno-diagnostics-show-caret")
        with self.sandboxes.for_program() as sandbox:
            flags = bare._replace(answer_flags=(*bare.answer_flags, *warn))
            warnings = self.builder.warnings(sandbox, self.tests.given, job.files, flags, job.rules.limits.timeout)
        files = {**job.files, file: with_own_poison(job.source, file, warnings)}
        saved = self.saved
        if saved:
            saved.content = None
        if "gauntlet_poison" in files[file]:
            result = replace(self, job=job.but(files=files)).run()
            if not (_is_too_large(result) or result.verdict is Verdict.COMPILE_ERROR):
                return result
        return replace(self, flags=bare, saved=None).run()

    def search_for_races(self, result: Result) -> Result:
        """Only gfortran has the hooks, whichever compiler gave `result`."""
        flags = BuildFlags.of(self.job.rules.but(compiler=Compiler.GFORTRAN, profile=Profile.DEFAULT))
        hooked = replace(self, flags=flags._replace(instrument=runtime.RACES))
        with self.sandboxes.for_program() as sandbox:
            if self.job.rules.compiler is not Compiler.GFORTRAN and not has_compiler(sandbox, Compiler.GFORTRAN):
                return race_search.unchecked(result, "that needs gfortran")
            if not hooked._build(sandbox, self.job.rules.limits.timeout)[0].ok:
                return race_search.unchecked(result, "it does not build with gfortran's hooks")
            return race_search.search(sandbox, self.job, self.cases, result)

    def hiding_workloads(self, result: Result) -> Result:
        first = len(self.cases) - len(self.tests.workloads)
        if result.test is None or result.test < first:
            return result
        passed = result.test if result.tests_passed is None else result.tests_passed
        failure = plain(result).but(test=result.test - first)
        hidden = of_workload(result, result.test - first, len(self.tests.workloads))
        hidden = hidden.but(tests_passed=passed, workload=failure)
        return (
            hidden if isinstance(hidden, Doubtful) else Doubtful.of(hidden, "baseline_fails", baseline_fault(failure))
        )

    def _prepare(self, sandbox: Sandbox, run: CaseRun) -> Result | None:
        """Put the binary in the sandbox, or give the verdict on a failed build."""
        job, saved = self.job, self.saved
        if saved and saved.content:
            sandbox.load(saved.content)
            return None
        built, compiled = self._build(sandbox, run.build_seconds)
        run.charge_build(built)
        if not built.ok:
            failure = verdicts.of_build(built, job.source, job.rules.limits, job.form, job.rules.compiler)
            driven = self.tests.driver and compiled
            return run.failed_build(built, of_driver_build(failure, self.tests.driver, job) if driven else failure)
        if saved:
            saved.content = sandbox.save()
        return None

    def _build(self, sandbox: Sandbox, seconds: float) -> tuple[Outcome, bool]:
        """The outcome, and whether the answer had compiled before a hidden source did not."""
        given, hidden, _ = self.sources
        if given or hidden:
            return self.builder.build_with(sandbox, given, self.job.files, hidden, self.flags, seconds)
        return self.builder.build(sandbox, self.job.files, self.flags, seconds), False


def _is_too_large(result: Result) -> bool:
    """Poison is stored in the binary, so a large array can break a limit although it is hardly used."""
    full = result.verdict is Verdict.COMPILE_ERROR and "No space left" in result.message
    return full or result.verdict is Verdict.MEMORY_LIMIT or result.reason == "compile_time"
