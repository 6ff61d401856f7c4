"""A whole Fortran program. It is built once, and run on each test."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

from pydantic import TypeAdapter, ValidationError

from gauntlet_workers.compilers import runtime
from gauntlet_workers.contract import Case, Compiler, FileName, Job, Profile, Result, Tests, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.large_arrays import with_own_poison
from gauntlet_workers.grading import verdicts
from gauntlet_workers.grading.doubts import Doubtful, baseline_fault, of_workload, plain
from gauntlet_workers.grading.reasons.runtime import with_source
from gauntlet_workers.judging import race_search
from gauntlet_workers.judging.build import Builder, BuildFlags, has_compiler
from gauntlet_workers.judging.cases import CaseRun
from gauntlet_workers.judging.checker import checker_for
from gauntlet_workers.judging.leases import Sandboxes, SavedBinary
from gauntlet_workers.sandbox.session import Outcome, Sandbox

SELF_CHECK = Case(input="", output=None, any_output=True)
_SOURCES = TypeAdapter(dict[FileName, str])


@dataclass(frozen=True)
class ProgramTrial:
    """One answer, built in one way. With `saved`, it is built only if that is still empty."""

    builder: Builder
    job: Job
    tests: Tests
    flags: BuildFlags
    sandboxes: Sandboxes
    saved: SavedBinary | None = None

    def judge(self) -> Result:
        result = self.run()
        if self.job.rules.profile is Profile.CHECKED and _is_too_large(result):
            result = self.with_less_poison()
        if self.saved is None and race_search.is_due(self.job, result):
            result = self.search_for_races(result)
        return self.hiding_workloads(result)

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        return () if self.job.build_only else (*(self.tests.cases or [SELF_CHECK]), *self.tests.workloads)

    @cached_property
    def files(self) -> dict[str, str]:
        try:
            return _SOURCES.validate_python(self.job.answer.files)
        except ValidationError:
            raise InputError("a program's files must have plain names, which no compiler takes for options") from None

    def run(self) -> Result:
        job, result = self.job, None
        run = CaseRun(self.cases, job.rules.limits, all_tests=job.all_tests)
        with checker_for(self.tests, job.rules.limits, self.sandboxes.for_answers) as checker:
            while result is None:  # again only if a test left the sandbox unfit for the next one
                with self.sandboxes.for_program() as sandbox:
                    result = self._prepare(sandbox, run) or run.run(sandbox, partial(self.grade, checker))
        return (
            result.but(reason=with_source(result.reason, result.stderr, job.answer.text)) if result.reason else result
        )

    def grade(self, checker: verdicts.Checker | None, outcome: Outcome, case: Case) -> Result | None:
        return verdicts.of_test(outcome, case, self.tests, self.job.rules, checker)

    def build(self, sandbox: Sandbox, seconds: float) -> tuple[Outcome, Result | None]:
        """With the verdict, if it fails."""
        if self.tests.given:
            built, _ = self.builder.build_with(sandbox, self.tests.given, self.files, {}, self.flags, seconds)
        else:
            built = self.builder.build(sandbox, self.files, self.flags, seconds)
        return built, self.of_build(built)

    def of_build(self, built: Outcome) -> Result | None:
        answer, rules = self.job.answer, self.job.rules
        return None if built.ok else verdicts.of_build(built, answer.text, rules.limits, answer.form, rules.compiler)

    def with_less_poison(self) -> Result:
        """Arrays that are larger than the stack get our own poison. If that is not enough, nothing gets any."""
        job, file, bare = self.job, self.job.answer.name, self.flags.without_poison()
        warn = (f"-Wlarger-than={job.rules.limits.stack_mib << 20}", "-Wno-error", "-fno-diagnostics-show-caret")
        with self.sandboxes.for_program() as sandbox:
            flags = bare._replace(answer_flags=(*bare.answer_flags, *warn))
            warnings = self.builder.warnings(sandbox, self.tests.given, self.files, flags, job.rules.limits.timeout)
        poisoned = with_own_poison(job.answer.text, file, warnings)
        saved = self.saved
        if saved:
            saved.content = None
        if "gauntlet_poison" in poisoned:
            result = replace(self, job=job.but(answer=job.answer.with_text(poisoned))).run()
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
            if hooked.build(sandbox, self.job.rules.limits.timeout)[1]:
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
        if (saved := self.saved) and saved.content:
            sandbox.load(saved.content)
            return None
        built, failure = self.build(sandbox, run.build_seconds)
        run.charge_build(built)
        if failure:
            return run.failed_build(built, failure)
        if saved:
            saved.content = sandbox.save()
        return None


def _is_too_large(result: Result) -> bool:
    """Poison is stored in the binary, so a large array can break a limit although it is hardly used."""
    full = result.verdict is Verdict.COMPILE_ERROR and "No space left" in result.message
    return full or result.verdict is Verdict.MEMORY_LIMIT or result.reason == "compile_time"
