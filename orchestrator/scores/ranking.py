"""From a race's raw times to its ranking. Programs that the times cannot tell apart share a rank."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median, quantiles

from gauntlet_workers.contract import EMPTY_PROGRAM, Result, Verdict
from gauntlet_workers.grading.times import told_apart
from orchestrator.records.runs import Detail, Timing
from orchestrator.scores.speedups import Measured, Speeds

NEAR_FLOOR = 3

_CLASSES = {Verdict.PASSED: 0, Verdict.COMPILE_ERROR: 2, Verdict.NO_CODE: 2, Verdict.UNJUDGED: 3}  # others: 1


@dataclass(frozen=True)
class Standing:
    rank: int
    name: str  # the strategy's or the file's, with "#2" for a second sample
    strategy: str
    model: str
    sample: int
    verdict: Verdict
    reason: str | None
    message: str
    program: str
    compile_s: float | None
    # The rest is for correct programs only, and at the largest bound.
    median_s: float | None = None
    spread_s: float | None = None  # half of the interquartile range
    peak_kib: int | None = None
    near_floor: bool = False
    wall_s: tuple[float, ...] = ()
    cpu_s: tuple[float, ...] = ()
    growth: tuple[tuple[int, float], ...] = ()  # each bound with its median
    exponent: float | None = None  # time grows as bound ** exponent, between the two largest bounds
    beside_baseline: Measured | None = None  # in a race on a suite's task


@dataclass(frozen=True)
class Ranking:
    standings: tuple[Standing, ...]
    bounds: tuple[int, ...]  # as stated. None in a race on a suite's task
    floor_s: float | None  # the median time of an empty program
    floor_kib: int | None  # no smaller peak can be measured: a process inherits that of the supervisor
    worker: str | None
    warnings: tuple[str, ...]
    timed_bounds: tuple[int, ...] = ()  # what was timed in place of each, unless they were timed themselves
    task_id: str | None = None


def rank_on_task(entries: Sequence[Detail], timings: Sequence[Timing], task_id: str, speeds: Speeds) -> Ranking:
    """By the time for all of the task's workloads."""
    rounds: dict[tuple[int, int], list[Result]] = defaultdict(list)
    for timing in timings:
        rounds[timing.seq, timing.round].append(timing.result)
    totals = [Timing(seq, 0, number, _together(results)) for (seq, number), results in rounds.items()]
    ranking = rank(entries, totals, (0,), max(map(len, rounds.values()), default=1), "Make the workloads larger.")
    measured = {(row.model, row.task_id, row.sample): speeds.of(row) for row, *_ in entries}
    standings = [
        replace(one, growth=(), beside_baseline=measured[one.model, one.strategy, one.sample])
        for one in ranking.standings
    ]
    return replace(ranking, standings=tuple(standings), bounds=(), task_id=task_id)


def _together(results: Sequence[Result]) -> Result:
    return next((one for one in results if one.verdict is not Verdict.PASSED), results[0]).but(
        wall_s=sum(one.wall_s for one in results),
        cpu_s=sum(one.cpu_s for one in results),
        peak_kib=max(one.peak_kib for one in results),
        compile_s=next((one.compile_s for one in results if one.compile_s is not None), None),
    )


def rank(
    entries: Sequence[Detail],
    timings: Sequence[Timing],
    bounds: tuple[int, ...],
    starts: int = 1,
    advice: str = "Raise the bound.",
) -> Ranking:
    """`starts` is the number of processes that one timing holds."""
    timed: dict[int, list[Timing]] = defaultdict(list)
    for timing in timings:
        timed[timing.seq].append(timing)
    floor = [timing.result for timing in timed[EMPTY_PROGRAM] if timing.round]
    floor_s = median(result.wall_s for result in floor) if floor else None
    field = [_standing(entry, timed[entry.row.seq], bounds, starts * (floor_s or 0)) for entry in entries]
    field.sort(key=lambda standing: (_CLASSES.get(standing.verdict, 1), standing.median_s or 0))
    standings: list[Standing] = []
    for place, standing in enumerate(field, start=1):
        # Against the first of the group, not its last, or a chain of near ties would join the fast to the slow.
        leader = standings[standings[-1].rank - 1] if standings else None
        standings.append(replace(standing, rank=leader.rank if leader and _tied(leader, standing) else place))
    near = [standing.name for standing in standings if standing.near_floor]
    warning = (
        f"{', '.join(dict.fromkeys(near))}: under {NEAR_FLOOR} times the {1000 * (floor_s or 0):.2f} ms of an empty "
        f"program, so mostly start-up was timed. {advice}"
    )
    return Ranking(
        standings=tuple(standings),
        bounds=bounds,
        floor_s=floor_s,
        floor_kib=max((result.peak_kib for result in floor), default=None),
        worker=timings[0].result.worker if timings else None,
        warnings=(warning,) if near else (),
    )


def _tied(leader: Standing, other: Standing) -> bool:
    if _CLASSES.get(leader.verdict, 1) != _CLASSES.get(other.verdict, 1):
        return False
    return leader.verdict is not Verdict.PASSED or not told_apart(leader.wall_s, other.wall_s)


def _standing(entry: Detail, timings: Sequence[Timing], bounds: tuple[int, ...], floor_s: float) -> Standing:
    row = entry.row
    runs = {bound: [timing.result for timing in timings if timing.bound == bound and timing.round] for bound in bounds}
    pending = Result(verdict=Verdict.UNJUDGED, reason="pending")
    result = entry.result or pending
    checks = [result, *(timing.result for timing in timings)]
    if result.verdict is Verdict.PASSED and not all(runs.values()):
        result = pending
    standing = Standing(
        rank=0,
        name=row.task_id + (f"#{row.sample + 1}" if row.sample else ""),
        strategy=row.task_id,
        model=row.model,
        sample=row.sample,
        verdict=result.verdict,
        reason=result.reason,
        message=next((one.message for one in checks[1:] if one.verdict is not Verdict.PASSED), result.message),
        program=entry.program or "",
        compile_s=next((check.compile_s for check in reversed(checks) if check.compile_s is not None), None),
    )
    if result.verdict is not Verdict.PASSED:
        return standing
    final = runs[bounds[-1]]
    walls = tuple(run.wall_s for run in final)
    low, _, high = quantiles(walls, n=4, method="inclusive") if len(walls) > 1 else (0.0, 0.0, 0.0)
    growth = tuple((bound, median(run.wall_s for run in runs[bound])) for bound in bounds)
    return replace(
        standing,
        median_s=median(walls),
        spread_s=(high - low) / 2 if len(walls) > 1 else None,
        peak_kib=max(run.peak_kib for run in final),
        near_floor=median(walls) < NEAR_FLOOR * floor_s,
        wall_s=walls,
        cpu_s=tuple(run.cpu_s for run in final),
        growth=growth,
        exponent=_exponent(growth, floor_s),
    )


def _exponent(growth: Sequence[tuple[int, float]], floor_s: float) -> float | None:
    if len(growth) < 2 or min(growth[-2][1], growth[-1][1]) <= 1.5 * floor_s:
        return None
    (small, short), (large, long) = growth[-2:]
    return math.log((long - floor_s) / (short - floor_s)) / math.log(large / small)
