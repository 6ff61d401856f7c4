"""From a race's raw times to its ranking. Programs that the times cannot tell apart share a rank."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median, quantiles

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.grading.times import told_apart
from orchestrator.records.runs import Detail
from orchestrator.records.spec import Race
from orchestrator.records.timings import Times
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


def rank(entries: Sequence[Detail], race: Race, speeds: Speeds) -> Ranking:
    """By the time at the last bound, or for all of a task's workloads."""
    batch = next((batch for batch in speeds.batches if batch.floor and not batch.baseline.failure), None)
    timed = {seq: one.times for one in (batch.answers if batch else ()) for seq, _ in one.entries}
    floor = batch.floor if batch and batch.floor and batch.floor.wall_s else None
    floor_s = median(floor.wall_s[-1]) if floor else None
    field = [_standing(one, timed.get(one.row.seq, Times()), race.bounds, floor_s or 0, speeds) for one in entries]
    field.sort(key=lambda standing: (_CLASSES.get(standing.verdict, 1), standing.median_s or 0))
    standings: list[Standing] = []
    for place, standing in enumerate(field, start=1):
        # Against the first of the group, not its last, or a chain of near ties would join the fast to the slow.
        leader = standings[standings[-1].rank - 1] if standings else None
        standings.append(replace(standing, rank=leader.rank if leader and _tied(leader, standing) else place))
    near = [standing.name for standing in standings if standing.near_floor]
    warning = (
        f"{', '.join(dict.fromkeys(near))}: under {NEAR_FLOOR} times the {1000 * (floor_s or 0):.2f} ms of an empty "
        f"program, so mostly start-up was timed. {'Raise the bound' if race.bounds else 'Make the workloads larger'}."
    )
    return Ranking(
        standings=tuple(standings),
        bounds=race.bounds,
        floor_s=floor_s,
        floor_kib=max(floor.peak_kib) if floor else None,
        worker=batch.worker if batch else None,
        warnings=(warning,) if near else (),
        timed_bounds=race.timed_bounds,
        task_id=None if race.bounds else race.problem,
    )


def _tied(leader: Standing, other: Standing) -> bool:
    if _CLASSES.get(leader.verdict, 1) != _CLASSES.get(other.verdict, 1):
        return False
    return leader.verdict is not Verdict.PASSED or not told_apart(leader.wall_s, other.wall_s)


def _standing(entry: Detail, times: Times, bounds: tuple[int, ...], floor_s: float, speeds: Speeds) -> Standing:
    row, result = entry.row, entry.result
    if result is None or (result.verdict is Verdict.PASSED and len(times.wall_s) < max(len(bounds), 1)):
        result = Result(verdict=Verdict.UNJUDGED, reason="pending", compile_s=result.compile_s if result else None)
    standing = Standing(
        rank=0,
        name=row.task_id + (f"#{row.sample + 1}" if row.sample else ""),
        strategy=row.task_id,
        model=row.model,
        sample=row.sample,
        verdict=result.verdict,
        reason=result.reason,
        message=(times.failure or result).message,
        program=entry.program or "",
        compile_s=result.compile_s if times.compile_s is None else times.compile_s,
    )
    if result.verdict is not Verdict.PASSED:
        return standing
    ranked = slice(-1 if bounds else 0, None)
    walls, cpus = (tuple(map(sum, zip(*own[ranked], strict=False))) for own in (times.wall_s, times.cpu_s))
    low, _, high = quantiles(walls, n=4, method="inclusive") if len(walls) > 1 else (0.0, 0.0, 0.0)
    growth = tuple(zip(bounds, map(median, times.wall_s), strict=False))
    return replace(
        standing,
        median_s=median(walls),
        spread_s=(high - low) / 2 if len(walls) > 1 else None,
        peak_kib=max(times.peak_kib[ranked], default=None),
        near_floor=median(walls) < NEAR_FLOOR * len(times.wall_s[ranked]) * floor_s,
        wall_s=walls,
        cpu_s=cpus,
        growth=growth,
        exponent=_exponent(growth, floor_s),
        beside_baseline=speeds.of(row),
    )


def _exponent(growth: Sequence[tuple[int, float]], floor_s: float) -> float | None:
    if len(growth) < 2 or min(growth[-2][1], growth[-1][1]) <= 1.5 * floor_s:
        return None
    (small, short), (large, long) = growth[-2:]
    return math.log((long - floor_s) / (short - floor_s)) / math.log(large / small)
