"""What a reader who must choose a model can take from some scores: of a run, a leaderboard or a comparison alike.

A model is clearly behind the best by the test of every table, which allows for all pairs and for the worst that unseen
tasks may hold. That test needs many tasks, however many samples each has. A model is probably behind if neither the
luck of sampling nor the spread of the tasks that were seen explains the gap, allowing only for the pairs with the best.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from orchestrator.extraction import Strategy
from orchestrator.records.runs import Run
from orchestrator.records.variants import DEFAULT_BUILD
from orchestrator.scores.fields import Rivals, fields, on_shared_tasks
from orchestrator.scores.groups import LEVEL, differs
from orchestrator.scores.pairs import Side, apart, apart_in_passes, holm, log_ratios, shares, speed_pairs
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.speedups import FEWEST_TASKS
from orchestrator.scores.statistics import paired, sampling_p_value, student, tasks_needed


class Lag(IntEnum):
    """Behind the best."""

    UNSEEN = 0
    PROBABLE = 1
    CLEAR = 2


@dataclass(frozen=True)
class Contender:
    name: str
    side: Side  # scored on the shared tasks
    first_try: float
    lag: Lag

    @property
    def score(self) -> Score:
        return self.side.score

    @property
    def passes(self) -> float:
        return self.score.pass_at[1]


class Doubt(NamedTuple):
    """The open question that matters most: is this rival as good as the best?"""

    rival: Contender
    at_worst: float | None  # the far end of the gap's 95% interval: a share of tasks, or a ratio of speeds
    tasks: int | None  # that would show the gap, if it is real. None where there is no gap


class OtherVariant(NamedTuple):
    name: str
    passes: float  # of the model that is best under the usual variant
    outdone_by: str | None


@dataclass(frozen=True)
class Conclusion:
    """On one suite, under its most usual variant."""

    suite: str
    variant: str
    contenders: Sequence[Contender]  # the best first
    by_speed: bool
    rounds: int  # of repair that count
    doubt: Doubt | None
    tasks_left_out: int
    left_out: Sequence[Side]  # with too few judged tasks
    variants: Sequence[OtherVariant]
    apart_elsewhere: Sequence[tuple[Run, str, str]]  # two that their own run tells apart, and this field does not

    @property
    def best(self) -> Contender:
        return self.contenders[0]

    def lagging(self, lag: Lag) -> list[Contender]:
        return [one for one in self.contenders[1:] if one.lag is lag]


def conclusions(sides: Sequence[Side]) -> list[Conclusion]:
    """One for each suite on which the models have a judged task in common."""
    suites: dict[str, list[Rivals]] = defaultdict(list)
    for field in fields(sides):
        suites[field.suite].append(field)
    found = []
    for own in suites.values():
        usual, *others = sorted(own, key=_usualness, reverse=True)
        most = max(side.score.tasks for side in usual.sides)
        # One model whose requests failed must not take the tasks from all the others.
        kept = [side for side in usual.sides if 2 * side.score.tasks >= most]
        field = usual._replace(sides=kept) if len(kept) > 1 else usual
        if field.shared:
            labels = {side.label for side in field.sides}
            found.append(_conclusion(field, others, [side for side in usual.sides if side.label not in labels]))
    return found


def cheapest(contenders: Sequence[Contender]) -> Contender | None:
    """Of those whose cost is known."""
    priced = [one for one in contenders if one.score.cost_per_task is not None]
    return min(priced, key=lambda one: one.score.cost_per_task or 0, default=None)


def _usualness(field: Rivals) -> tuple[bool, bool, int]:
    score = field.sides[0].score
    return score.extraction == Strategy.AUTO, score.build == DEFAULT_BUILD, len(field.sides)


def _conclusion(field: Rivals, others: Sequence[Rivals], left_out: Sequence[Side]) -> Conclusion:
    allowed = {side.run.spec.feedback_rounds for side in field.sides}
    rounds = allowed.pop() if len(allowed) == 1 else 0
    first = on_shared_tasks(field)
    sides = sorted(on_shared_tasks(field, repaired=True) if rounds else first, key=_merit)
    sides, lags, by_speed, open_pairs = _decided(sides)
    names, first_tries = _names(sides), {side.label: side.score.pass_at[1] for side in first}
    contenders = [Contender(names[side.label], side, first_tries[side.label], lags[side.label]) for side in sides]
    return Conclusion(
        suite=field.suite,
        variant=field.variant,
        contenders=contenders,
        by_speed=by_speed,
        rounds=rounds,
        doubt=_doubt(contenders, by_speed, open_pairs),
        tasks_left_out=len(field.judged) - len(field.shared),
        left_out=left_out,
        variants=[found for other in others if (found := _under(other, sides[0], list(sides[0].score.by_task)))],
        apart_elsewhere=[(a.run, names[a.label], names[b.label]) for a, b in _apart_elsewhere(field.sides, first)],
    )


def _merit(side: Side) -> tuple[float, float, float, str]:
    """Ties are broken so that the order in which runs are named decides nothing."""
    score = side.score
    cost = math.inf if score.cost_per_task is None else score.cost_per_task
    return -round(score.pass_at[1], 12), -(score.speedup or 0), cost, side.label


def _names(sides: Sequence[Side]) -> dict[str, str]:
    models = Counter(side.score.model for side in sides)
    return {side.label: side.score.model if models[side.score.model] == 1 else side.label for side in sides}


def _decided(sides: list[Side]) -> tuple[list[Side], dict[str, Lag], bool, int]:
    """The order, each one's lag, whether speed decides, and the number of pairs that are not told apart.

    Passing comes first. Among those that it leaves level, speed decides if it is all there is or if it parts them.
    """
    leader, matched = sides[0], list(combinations(sides, 2))
    told = apart_in_passes(matched)
    lags = _lags(leader, {side.label: _luck_in_passes(leader, side) for side in sides[1:]}, told)
    level = [side for side in sides if lags[side.label] is Lag.UNSEEN]
    if leader.score.speed and len(level) > 1:
        fastest, *slower = sorted(level, key=lambda side: -(side.score.speedup or 0))
        timed = {frozenset((pair.a, pair.b)) for pair in speed_pairs(matched) if apart(pair)}
        slow = _lags(fastest, {side.label: _luck_in_tasks(log_ratios(fastest, side)) for side in slower}, timed)
        alike = all(math.isclose(side.score.pass_at[1], leader.score.pass_at[1]) for side in level)
        gains = (fastest.score.speedup or 0) > 1
        if gains and (alike or leader.score.speed.tasks == leader.score.tasks or any(slow.values())):
            rest = [side for side in sides if lags[side.label] is not Lag.UNSEEN]
            return [fastest, *slower, *rest], lags | slow, True, len(matched) - len(timed)
    return sides, lags, False, len(matched) - len(told)


def _lags(best: Side, luck: Mapping[str, float], told: set[frozenset[str]]) -> dict[str, Lag]:
    lags = {label: Lag.PROBABLE if differs(p) else Lag.UNSEEN for label, p in holm(luck).items()}
    return {best.label: Lag.UNSEEN} | lags | {label: Lag.CLEAR for label in luck if {best.label, label} in told}


def _luck_in_passes(best: Side, other: Side) -> float:
    """Samples alone say nothing of other tasks, and a t-test alone takes a few equal gaps for certainty."""
    of_samples = sampling_p_value([(own, other.score.by_task[task]) for task, own in best.score.by_task.items()])
    return max(of_samples, _luck_in_tasks([x - y for x, y in zip(*shares(best, other), strict=True)]))


def _luck_in_tasks(gains: Sequence[float]) -> float:
    spread = student(gains) if len(gains) >= FEWEST_TASKS else None
    return spread.p_value if spread else 1.0


def _doubt(contenders: Sequence[Contender], by_speed: bool, open_pairs: int) -> Doubt | None:
    best, *others = contenders
    level = [one for one in contenders if one.lag is Lag.UNSEEN]
    rival = cheapest(level)
    if rival is None or rival is best:
        rival = next(iter([*level[1:], *(one for one in others if one.lag is Lag.PROBABLE)]), None)
    if rival is None:
        return None
    level_of_each = LEVEL / max(1, open_pairs)
    if by_speed:
        logs = log_ratios(best.side, rival.side)
        spread = student(logs) if len(logs) >= FEWEST_TASKS else None
        needed = tasks_needed(logs, level_of_each, bounded=False) if spread else None
        return Doubt(rival, math.exp(spread.high) if spread else None, needed)
    of_best, of_rival = shares(best.side, rival.side)
    gains = [x - y for x, y in zip(of_best, of_rival, strict=True)]
    return Doubt(rival, paired(of_best, of_rival).high, tasks_needed(gains, level_of_each))


def _under(field: Rivals, best: Side, tasks: Sequence[str]) -> OtherVariant | None:
    """By first tries."""
    tasks = [task for task in tasks if all(task in side.score.by_task for side in field.sides)]
    own = next((s for s in field.sides if (s.run.id, s.score.model) == (best.run.id, best.score.model)), None)
    if own is None or not tasks:
        return None
    passes = {side.label: round(fmean(side.score.by_task[task].share for task in tasks), 12) for side in field.sides}
    top = max(sorted(passes), key=passes.__getitem__)
    return OtherVariant(
        field.variant, passes[own.label], _names(field.sides)[top] if passes[top] > passes[own.label] else None
    )


def _apart_elsewhere(whole: Sequence[Side], shared: Sequence[Side]) -> Iterator[tuple[Side, Side]]:
    runs: dict[str, list[Side]] = defaultdict(list)
    for side in sorted(whole, key=_merit):
        runs[side.run.id].append(side)
    if len(runs) > 1:
        here = apart_in_passes(list(combinations(shared, 2)))
        for own in runs.values():
            matched = list(combinations(own, 2))
            lost = apart_in_passes(matched) - here
            yield from ((a, b) for a, b in matched if {a.label, b.label} in lost)
