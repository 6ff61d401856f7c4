"""Which scores can be set side by side, and how each two differ on their common tasks."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean, geometric_mean
from typing import NamedTuple, TypeVar

from gauntlet_workers.contract import Rules
from orchestrator.records.runs import Row, Run
from orchestrator.scores.feedback import is_agent
from orchestrator.scores.groups import differs
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.speedups import FEWEST_TASKS, Speeds
from orchestrator.scores.statistics import paired, paired_p_value, student
from orchestrator.suites.model import Suite

AXES = {"extraction": "extractions", "compiler": "compilers", "profile": "profiles"}  # of a score, and of a run
_Key = TypeVar("_Key")


class JudgedReply(NamedTuple):
    text: int  # equal for equal replies
    row: Row
    last: Row  # after repair, with the cost of all its tries


@dataclass(frozen=True)
class Side:
    label: str
    run: Run
    suite: Suite
    score: Score
    answers: Mapping[tuple[str, int], JudgedReply]  # by task and sample
    speeds: Speeds

    @property
    def is_agent(self) -> bool:
        return is_agent(self.run, self.score.model)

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
    p_holm: float  # corrected for the number of pairs on the same suite and variant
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
    """Like with like. Different suites or variants meet only where two runs share none, or nothing else meets.

    In runs of the same replies, a model meets only itself.
    """
    possible = [(a, b) for a, b in combinations(sides, 2) if common_tasks(a, b)]
    possible = [(a, b) for a, b in possible if a.suite.name == b.suite.name or not _suites(a) & _suites(b)]
    if are_rescorings(sides):
        return _nearest([(a, b) for a, b in possible if a.score.model == b.score.model and a.run.id != b.run.id])
    alike = [
        (a, b)
        for a, b in possible
        if not any({*getattr(a.run.spec, AXES[axis])} & {*getattr(b.run.spec, AXES[axis])} for axis in _unlike(a, b))
    ]
    return alike or possible


def _unlike(a: Side, b: Side) -> list[str]:
    return [axis for axis in AXES if getattr(a.score, axis) != getattr(b.score, axis)]


def are_rescorings(sides: Sequence[Side]) -> bool:
    """Whether several runs hold the same replies. One made by `rescore` may hold only some of them."""
    runs: dict[str, set[object]] = defaultdict(set)
    for side in sides:
        runs[side.run.id].update((side.score.model, key, answer.text) for key, answer in side.answers.items())
    most = max(runs.values(), key=len)
    rescored = {side.run.id for side in sides if side.run.spec.rescored_from}
    return len(runs) > 1 and all(own <= most if run in rescored else own == most for run, own in runs.items())


def _nearest(possible: Sequence[tuple[Side, Side]]) -> list[tuple[Side, Side]]:
    """Each side with the other run's same variant, else with the first of those that differ least from it."""
    best: dict[tuple[str, str], tuple[Side, Side]] = {}
    for a, b in sorted(possible, key=lambda match: len(_unlike(*match))):
        best.setdefault((a.label, b.run.id), (a, b))
        best.setdefault((b.label, a.run.id), (a, b))
    chosen = {(a.label, b.label) for a, b in best.values()}
    return [(a, b) for a, b in possible if (a.label, b.label) in chosen]


def _suites(side: Side) -> set[str]:
    return {use.name for use in side.run.spec.suites}


def common_tasks(a: Side, b: Side) -> list[str]:
    return [task.id for task in a.suite.tasks if task.id in a.score.by_task and task.id in b.score.by_task]


def shares(a: Side, b: Side) -> tuple[list[float], list[float]]:
    tasks = common_tasks(a, b)
    return [a.score.by_task[task].share for task in tasks], [b.score.by_task[task].share for task in tasks]


def log_ratios(a: Side, b: Side) -> list[float]:
    """Of the speed-ups on their common speed tasks."""
    of_a, of_b = (side.score.speed.by_task if side.score.speed else {} for side in (a, b))
    return [math.log(of_a[task] / of_b[task]) for task in of_a if task in of_b]


def apart(pair: Pair | SpeedPair) -> bool:
    return differs(pair.p_holm) and pair.tasks >= FEWEST_TASKS


def apart_in_passes(matched: Sequence[tuple[Side, Side]]) -> set[frozenset[str]]:
    """The labels of those that `pairs` tells apart, without the work of its intervals."""
    corrected = _corrected(matched, [paired_p_value(*shares(a, b)) for a, b in matched])
    return {frozenset((a.label, b.label)) for index, (a, b) in enumerate(matched) if differs(corrected[index])}


def pairs(matched: Sequence[tuple[Side, Side]]) -> list[Pair]:
    found = [_pair(a, b) for a, b in matched]
    corrected = _corrected(matched, [pair.p_value for pair in found])
    return [replace(pair, p_holm=corrected[index]) for index, pair in enumerate(found)]


def speed_pairs(matched: Sequence[tuple[Side, Side]]) -> list[SpeedPair]:
    found = [_speed_pair(a, b) for a, b in matched]
    corrected = _corrected(matched, [pair.p_value if pair else None for pair in found])
    return [replace(pair, p_holm=corrected.get(index)) for index, pair in enumerate(found) if pair]


def _corrected(matched: Sequence[tuple[Side, Side]], p_values: Sequence[float | None]) -> dict[int, float]:
    """Among rivals only. The same two models under another strategy, build or suite are another question."""
    families: dict[tuple[object, ...], dict[int, float]] = defaultdict(dict)
    for index, ((a, b), p_value) in enumerate(zip(matched, p_values, strict=True)):
        if p_value is not None:
            shared = (
                getattr(a.score, axis) == getattr(b.score, axis) and getattr(a.score, axis) for axis in ("suite", *AXES)
            )
            families[tuple(shared)][index] = p_value
    return {index: p_value for family in families.values() for index, p_value in holm(family).items()}


def holm(p_values: Mapping[_Key, float]) -> dict[_Key, float]:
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
    spread = student(log_ratios(a, b))
    low, high, p = (math.exp(spread.low), math.exp(spread.high), spread.p_value) if spread else (None, None, None)
    return SpeedPair(a.label, b.label, len(tasks), first, second, first / second, low, high, p, p)


def _pair(a: Side, b: Side) -> Pair:
    tasks = common_tasks(a, b)
    of_a, of_b = shares(a, b)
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
