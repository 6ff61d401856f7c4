"""Which scores can be set side by side, and how each two differ on their common tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from gauntlet_workers.contract import Rules
from orchestrator.records.runs import Run
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.statistics import paired
from orchestrator.suites.model import Suite


@dataclass(frozen=True)
class Side:
    label: str
    run: Run
    suite: Suite
    score: Score

    @property
    def rules(self) -> Rules:
        return next(use.rules for use in self.run.spec.suites if use.name == self.suite.name)


@dataclass(frozen=True)
class Pair:
    """Two scores on the tasks that both have judged. The difference is in pass@1, `a` less `b`."""

    a: str
    b: str
    tasks: int
    a_pass_at_1: float
    b_pass_at_1: float
    difference: float
    low: float
    high: float
    p_value: float
    p_holm: float  # corrected for the number of pairs in the comparison
    only_a: tuple[str, ...]  # tasks that a sample of `a` passes, and none of `b`
    only_b: tuple[str, ...]


def matches(sides: Sequence[Side]) -> list[tuple[Side, Side]]:
    """Like with like. Different suites or extractions meet only where two runs share none, or nothing else meets."""
    possible = [(a, b) for a, b in combinations(sides, 2) if common_tasks(a, b)]
    possible = [(a, b) for a, b in possible if a.suite.name == b.suite.name or not _suites(a) & _suites(b)]
    alike = [
        (a, b)
        for a, b in possible
        if a.score.extraction == b.score.extraction or not {*a.run.spec.extractions} & {*b.run.spec.extractions}
    ]
    return alike or possible


def _suites(side: Side) -> set[str]:
    return {use.name for use in side.run.spec.suites}


def common_tasks(a: Side, b: Side) -> list[str]:
    return [task.id for task in a.suite.tasks if task.id in a.score.by_task and task.id in b.score.by_task]


def pairs(matched: Sequence[tuple[Side, Side]]) -> list[Pair]:
    found = [_pair(a, b) for a, b in matched]
    corrected = 0.0
    for place, index in enumerate(sorted(range(len(found)), key=lambda index: found[index].p_value)):
        corrected = max(corrected, min(1.0, (len(found) - place) * found[index].p_value))
        found[index] = replace(found[index], p_holm=corrected)
    return found


def _pair(a: Side, b: Side) -> Pair:
    tasks = common_tasks(a, b)
    of_a, of_b = ([side.score.by_task[task].share for task in tasks] for side in (a, b))
    result = paired(of_a, of_b)
    return Pair(
        a=a.label,
        b=b.label,
        tasks=len(tasks),
        a_pass_at_1=fmean(of_a),
        b_pass_at_1=fmean(of_b),
        difference=result.difference,
        low=result.low,
        high=result.high,
        p_value=result.p_value,
        p_holm=result.p_value,
        only_a=tuple(task for task, x, y in zip(tasks, of_a, of_b, strict=True) if x and not y),
        only_b=tuple(task for task, x, y in zip(tasks, of_a, of_b, strict=True) if y and not x),
    )
