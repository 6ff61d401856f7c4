"""Which scores can be set side by side, and how each two differ on their common tasks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean, geometric_mean

from gauntlet_workers.contract import Rules
from orchestrator.records.runs import Run
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.statistics import paired, student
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


@dataclass(frozen=True)
class SpeedPair:
    """Two speed scores on the speed tasks that both have. The ratio is `a` over `b`."""

    a: str
    b: str
    tasks: int
    a_speedup: float
    b_speedup: float
    ratio: float
    low: float | None  # 95%. One task gives neither an interval nor a p-value
    high: float | None
    p_value: float | None
    p_holm: float | None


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
    corrected = _holm({index: pair.p_value for index, pair in enumerate(found)})
    return [replace(pair, p_holm=corrected[index]) for index, pair in enumerate(found)]


def speed_pairs(matched: Sequence[tuple[Side, Side]]) -> list[SpeedPair]:
    found = [pair for a, b in matched if (pair := _speed_pair(a, b))]
    corrected = _holm({index: pair.p_value for index, pair in enumerate(found) if pair.p_value is not None})
    return [replace(pair, p_holm=corrected.get(index)) for index, pair in enumerate(found)]


def _holm(p_values: dict[int, float]) -> dict[int, float]:
    corrected, highest = {}, 0.0
    for place, index in enumerate(sorted(p_values, key=p_values.__getitem__)):
        corrected[index] = highest = max(highest, min(1.0, (len(p_values) - place) * p_values[index]))
    return corrected


def _speed_pair(a: Side, b: Side) -> SpeedPair | None:
    of_a, of_b = (side.score.speed.by_task if side.score.speed else {} for side in (a, b))
    tasks = [task for task in of_a if task in of_b]
    if not tasks:
        return None
    first, second = (geometric_mean(own[task] for task in tasks) for own in (of_a, of_b))
    spread = student([math.log(of_a[task] / of_b[task]) for task in tasks])
    low, high, p = (math.exp(spread.low), math.exp(spread.high), spread.p_value) if spread else (None, None, None)
    return SpeedPair(a.label, b.label, len(tasks), first, second, first / second, low, high, p, p)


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
