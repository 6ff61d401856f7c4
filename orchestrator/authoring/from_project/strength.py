"""Whether a project's tests and runs can tell a wrong body of a procedure from a right one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.fortran.outline import Clause
from orchestrator.authoring.from_project.asides import Asides
from orchestrator.authoring.from_project.branches import Probe, Reach, working
from orchestrator.authoring.from_project.candidates import Candidate
from orchestrator.authoring.from_project.mutants import Mutant, mutants
from orchestrator.authoring.from_project.objections import Objection, Why
from orchestrator.authoring.from_project.remarks import complains_more
from orchestrator.authoring.from_project.stubs import nan_stub, stubs
from orchestrator.authoring.from_project.testing import ProjectTests
from orchestrator.dispatch.dispatcher import Life

# Some faults change nothing, and those cannot be told from the ones that tests miss. So a quarter may pass.
_FAULTS, _FAULTS_AFTER_A_MISS, _ONE_IN = 4, 8, 4
_LEAST_SECONDS, _TIMES_THE_ORIGINAL = 3, 5


@dataclass
class Strength:
    """Its trials end at the first that shows the judge to be too weak."""

    statements: int | None = None  # None if gcov could not count them
    reached: int | None = None
    faults: int = 0
    caught: int = 0
    refuses_nan: bool | None = None  # None if it has no real result, or that was not tried
    objection: Objection | None = None

    def __str__(self) -> str:
        parts = [
            *([f"{self.reached} of {self.statements} statements reached"] if self.statements is not None else []),
            *([f"{self.caught} of {self.faults} faults caught"] if self.faults else []),
            *([] if self.refuses_nan is None else ["NaN refused" if self.refuses_nan else "NaN passes"]),
        ]
        return ", ".join(parts) or "not measured"


@dataclass
class Trials:
    candidate: Candidate
    tests: ProjectTests
    original: Result
    reach: Reach | None

    @classmethod
    def begin(cls, candidate: Candidate, tests: ProjectTests) -> "Life[Trials]":
        """With the original in its place, which need not have passed."""
        probe = Probe(candidate.procedure, candidate.source)
        counted = yield tests.request(candidate.task, probe.text, "the original, with counters", counted=True)
        if counted.verdict is Verdict.PASSED:
            reach = probe.reach(counted.line_counts, Asides(candidate.sources))
            return cls(candidate, tests, counted, reach if reach.reached else None)
        return cls(
            candidate, tests, (yield tests.request(candidate.task, candidate.procedure.text, "the original")), None
        )

    def of(self, text: str, what: str) -> Life[Result]:
        """A wrong body often makes a solver loop, and the suite's own limit has room for a whole build."""
        seconds = max(
            _LEAST_SECONDS, math.ceil(_TIMES_THE_ORIGINAL * max(self.original.cpu_s, self.original.wall_s / 2))
        )
        task = self.candidate.task
        result: Result = yield self.tests.request(task, text, what, seconds)
        if result.verdict is Verdict.COMPILE_ERROR and "-Werror" in result.message:  # an unused argument
            result = yield self.tests.request(task.but(flags=("-w",)), text, what)
        return result

    def strength(self, seed: int) -> Life[Strength]:
        found, reach = Strength(), self.reach
        if reach:
            found.statements, found.reached = len(reach.reached) + len(reach.missed), len(reach.reached)
        if reach and reach.missed:
            found.objection = Objection(Why.UNREACHED, f"Add a test that reaches {self._lines(reach.missed)}.")
        found.objection = found.objection or (yield from self._without_body())
        found.objection = found.objection or (yield from self._with_nan(found))
        found.objection = found.objection or (yield from self._with_faults(found, seed))
        return found

    def _without_body(self) -> Life[Objection | None]:
        _, procedure, source, sources = self.candidate
        ran = False
        for number, stub in enumerate(stubs(procedure, source, sources)):
            result = yield from self.of(stub, "no body")
            if result.verdict is Verdict.PASSED and complains_more(result, self.original):
                return Objection(Why.EXITS_WITH_0, "End a failing test with `error stop`.")
            if result.verdict is Verdict.PASSED:
                advice = "Add a test in which it gives another result." if number else "Add a check of what it does."
                return Objection(Why.STUB_PASSES, advice)
            ran |= result.verdict is not Verdict.COMPILE_ERROR
        return None if ran else Objection(Why.NO_STUB)

    def _with_nan(self, found: Strength) -> Life[Objection | None]:
        stub = nan_stub(*self.candidate[1:])
        if stub and (result := (yield from self.of(stub, "NaN"))).verdict is not Verdict.COMPILE_ERROR:
            found.refuses_nan = result.verdict is not Verdict.PASSED
        advice = "Write its checks so that NaN fails them, as in `.not. abs(got - wanted) <= tolerance`."
        return Objection(Why.NAN_PASSES, advice) if found.refuses_nan is False else None

    def _with_faults(self, found: Strength, seed: int) -> Life[Objection | None]:
        _, procedure, source, _ = self.candidate
        missed: list[Mutant] = []
        for mutant in mutants(procedure, source, self.reach.telling if self.reach else working(procedure), seed)[:12]:
            if (
                found.faults >= (_FAULTS_AFTER_A_MISS if missed else _FAULTS)
                or _ONE_IN * len(missed) > _FAULTS_AFTER_A_MISS
            ):
                break
            if (verdict := (yield from self.of(mutant.text, "a fault")).verdict) is not Verdict.COMPILE_ERROR:
                missed += [mutant] * (verdict is Verdict.PASSED)
                found.faults += 1
        found.caught = found.faults - len(missed)
        if _ONE_IN * len(missed) <= found.faults:
            return None
        changes = ", or ".join(f"line {one.line} reads `{one.changed}`" for one in missed)
        return Objection(Why.MISSES_FAULTS, f"Add a test that fails when {changes}, in {procedure.file}.")

    def _lines(self, clauses: Sequence[Clause]) -> str:
        numbers = sorted({clause.statement.line for clause in clauses})
        listed = ", ".join(map(str, numbers[:10])) + f" and {len(numbers) - 10} more" * (len(numbers) > 10)
        return f"line{'s' * (len(numbers) > 1)} {listed} of {self.candidate.procedure.file}"
