"""Modules and procedures, under a task's hidden main program."""

from functools import cached_property

from gauntlet_workers.contract import Case, Result
from gauntlet_workers.fortran.end_marks import MarkedSources
from gauntlet_workers.grading.driven import of_driver_build, of_driver_run
from gauntlet_workers.grading.verdicts import Checker
from gauntlet_workers.judging.kinds.program import SELF_CHECK, ProgramTrial
from gauntlet_workers.sandbox.session import Outcome, Sandbox


class DriverTrial(ProgramTrial):
    @cached_property
    def sources(self) -> MarkedSources:
        return MarkedSources.of(self.tests.given, self.tests.driver, self.flags.compiler.END_SYMBOL)

    def build(self, sandbox: Sandbox, seconds: float) -> tuple[Outcome, Result | None]:
        given, hidden, _ = self.sources
        built, compiled = self.builder.build_with(sandbox, given, self.files, hidden, self.flags, seconds)
        failure = self.of_build(built)
        return built, of_driver_build(failure, self.tests.driver, self.job) if failure and compiled else failure

    def grade(self, checker: Checker | None, outcome: Outcome, case: Case) -> Result | None:
        outcome, ended = self.sources.split_marks(outcome)
        failure = super().grade(checker, outcome, case)
        return of_driver_run(outcome, failure, self.job, ended=ended, checks_itself=case is SELF_CHECK)
