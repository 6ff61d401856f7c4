"""Fortran: a whole program, or modules and procedures under a task's driver. It is built once, and run on each test."""

from gauntlet_workers.contract import Case, Job, Result, Tests, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.grading.driven import of_driver_build, of_driver_run
from gauntlet_workers.grading.forbidden import of_forbidden
from gauntlet_workers.grading.reasons.runtime import with_source
from gauntlet_workers.languages.build import Builder, BuildFlags
from gauntlet_workers.languages.cases import CaseRun
from gauntlet_workers.languages.checker import checker_for
from gauntlet_workers.languages.compilers import why_unavailable
from gauntlet_workers.languages.driver import hidden_sources, split_mark
from gauntlet_workers.languages.project.runner import ProjectRunner
from gauntlet_workers.languages.runner import Sandboxes, SavedBinary
from gauntlet_workers.sandbox.session import Outcome, Sandbox

_SELF_CHECK = Case(input="", output=None, any_output=True)
_TOO_LARGE = "Not available: its arrays are too large to poison within the limits. It passes the other checks."


class FortranRunner:
    def __init__(self) -> None:
        self._builder = Builder()
        self._projects = ProjectRunner()

    def judge(self, job: Job, tests: Tests, sandboxes: Sandboxes, saved: SavedBinary | None) -> Result:
        if why := why_unavailable(job.rules, tests.project is not None):
            raise InputError(f"{job.rules.compiler} with the profile {job.rules.profile} is not available: {why}.")
        if tests.forbid and (forbidden := of_forbidden(job.source, job.form, tests.forbid)):
            return forbidden
        if tests.project:
            return self._projects.judge(job, tests.project, sandboxes)
        flags = BuildFlags.of(job.rules)
        result = self._build_and_run(job, tests, flags, sandboxes, saved)
        if flags.trapped and _is_too_large(result):
            # Poison is stored in the binary, so a large array can break a limit although it is hardly used.
            result = self._build_and_run(job, tests, flags.without_poison(), sandboxes, None)
            if result.verdict is Verdict.PASSED:
                return Result(verdict=Verdict.UNJUDGED, reason="not_available", message=_TOO_LARGE)
        return result

    def _build_and_run(
        self, job: Job, tests: Tests, flags: BuildFlags, sandboxes: Sandboxes, saved: SavedBinary | None
    ) -> Result:
        cases = () if job.build_only else tests.cases or (_SELF_CHECK,)
        run = CaseRun(cases, job.rules.limits, all_tests=job.all_tests)
        with checker_for(tests, job.rules.limits, sandboxes.for_answers) as checker:

            def grade(outcome: Outcome, case: Case) -> Result | None:
                if not tests.driver:
                    return verdicts.of_test(outcome, case, tests, job.rules, checker)
                outcome, ended = split_mark(outcome)
                failure = verdicts.of_test(outcome, case, tests, job.rules, checker)
                return of_driver_run(outcome, failure, job, ended=ended, checks_itself=not tests.cases)

            result = None
            while result is None:  # again only if a test left the sandbox unfit for the next one
                with sandboxes.for_program() as sandbox:
                    result = self._build(sandbox, job, tests, flags, run, saved) or run.run(sandbox, grade)
        return result.but(reason=with_source(result.reason, result.stderr, job.source)) if result.reason else result

    def _build(
        self, sandbox: Sandbox, job: Job, tests: Tests, flags: BuildFlags, run: CaseRun, saved: SavedBinary | None
    ) -> Result | None:
        """Put the binary in the sandbox, or give the verdict on a failed build."""
        if saved and saved.content:
            sandbox.load(saved.content)
            return None
        seconds, compiled = run.build_seconds, False
        if tests.driver or tests.given:
            hidden = hidden_sources(tests.driver, flags.compiler.END_SYMBOL)
            built, compiled = self._builder.build_with(sandbox, tests.given, job.files, hidden, flags, seconds)
        else:
            built = self._builder.build(sandbox, job.files, flags, seconds)
        run.charge_build(built)
        if not built.ok:
            failure = verdicts.of_build(built, job.source, job.rules.limits, job.form, job.rules.compiler)
            return run.failed(built, of_driver_build(failure) if tests.driver and compiled else failure)
        if saved:
            saved.content = sandbox.save()
        return None


def _is_too_large(result: Result) -> bool:
    full = result.verdict is Verdict.COMPILE_ERROR and "No space left" in result.message
    return full or result.verdict is Verdict.MEMORY_LIMIT or result.reason == "compile_time"
