"""Where the marks of each chart go. The template draws them as SVG, so that they print and need no script."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import geometric_mean
from typing import NamedTuple

from orchestrator.reports.leaderboard import Board
from orchestrator.reports.report import Report
from orchestrator.reports.tables.race import correct, entrant, timed_bounds
from orchestrator.reports.tables.scores import by_suite, label
from orchestrator.reports.tables.speed import fastest_first, references, task_ids
from orchestrator.reports.text import duration, percent, times
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.ranking import Ranking

WIDTH, HEIGHT = 460, 280
LEFT, RIGHT, TOP, BOTTOM = 58, 438, 12, 238
_TICK_GAP = 30
_MOST_BANDS = 3

Scale = Callable[[float], float]


class Point(NamedTuple):
    x: float
    y: float
    tip: str


class Tick(NamedTuple):
    at: float
    text: str


class ChartLine(NamedTuple):
    name: str
    points: Sequence[Point]
    band: Sequence[tuple[float, float]] = ()


@dataclass(frozen=True)
class LineChart:
    title: str
    x_title: str
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    lines: Sequence[ChartLine]
    note: str


class Strip(NamedTuple):
    """A row of dots, and the figure that sums them up. Positions are percentages of the axis."""

    name: str
    median: Tick
    runs: Sequence[float]
    ring: float | None = None


@dataclass(frozen=True)
class StripChart:
    title: str
    note: str
    ticks: Sequence[Tick]
    strips: Sequence[Strip]
    floor: float | None


def _linear(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: round(start + (end - start) * (value - low) / (high - low), 2)


def _logarithmic(low: float, high: float, start: float, end: float) -> Scale:
    scale = _linear(math.log(low), math.log(high), start, end)
    return lambda value: scale(math.log(max(value, low)))


def _spaced(ticks: Sequence[Tick], gap: float) -> list[Tick]:
    """Those that leave room for each other's text, counted from the last."""
    kept: list[Tick] = []
    for tick in reversed(ticks):
        if not kept or abs(kept[-1].at - tick.at) >= gap:
            kept.append(tick)
    return kept[::-1]


def _time_axis(times: Sequence[float], start: float, end: float) -> tuple[Scale, list[Tick]]:
    low = math.floor(math.log10(max(min(times), 1e-6)))
    high = max(low + 1, math.ceil(math.log10(max(*times, 1e-6))))
    scale = _logarithmic(10.0**low, 10.0**high, start, end)
    decades = [10.0**power for power in range(low, high + 1)]
    return scale, [Tick(scale(s), f"{1000 * s:g} ms" if s < 1 else f"{s:g} s") for s in decades]


def pass_curves(report: Report) -> Iterator[LineChart]:
    for suite, scores in by_suite(report).items():
        yield from pass_curve(suite, [(label(report, score), score) for score in scores])


def pass_curve(suite: str, scores: Sequence[tuple[str, Score]]) -> Iterator[LineChart]:
    ks = sorted({k for _, score in scores for k in score.pass_at})
    if len(ks) < 2:
        return
    x, y = _logarithmic(1, ks[-1], LEFT, RIGHT), _linear(0, 1, BOTTOM, TOP)
    banded = len(scores) <= _MOST_BANDS
    lines = []
    for name, score in (named for named in scores if named[1].pass_at):
        points = [Point(x(k), y(v), f"{name}: pass@{k} {percent(v)}") for k, v in score.pass_at.items()]
        lows, highs = ([(x(k), y(ends[side])) for k, ends in score.intervals.items()] for side in (0, 1))
        lines.append(ChartLine(name, points, [*lows, *reversed(highs)] if banded else ()))
    yield LineChart(
        title=f"pass@k on {suite}",
        x_title="k, the number of tries",
        x_ticks=_spaced([Tick(x(k), str(k)) for k in ks], _TICK_GAP),
        y_ticks=[Tick(y(quarter / 4), f"{25 * quarter}%") for quarter in range(5)],
        lines=lines,
        note="The chance that one of k samples passes." + " Shaded: the 95% interval." * banded,
    )


def growth(ranking: Ranking) -> Iterator[LineChart]:
    field = correct(ranking)
    if not field or len(ranking.bounds) < 2:
        return
    timed = dict(zip(ranking.bounds, timed_bounds(ranking), strict=True))
    first = max(1, min(timed.values()))
    x = _logarithmic(first, max(first + 1, *timed.values()), LEFT, RIGHT - 14)
    y, y_ticks = _time_axis([seconds for standing in field for _, seconds in standing.growth], BOTTOM, TOP)
    yield LineChart(
        title="How time grows",
        x_title="bound",
        x_ticks=_spaced([Tick(x(bound), _short(bound)) for bound in timed.values()], 2 * _TICK_GAP),
        y_ticks=y_ticks,
        lines=[
            ChartLine(
                entrant(s),
                [Point(x(timed[n]), y(t), f"{entrant(s)}: {duration(t)} at {timed[n]:,}") for n, t in s.growth],
            )
            for s in field
        ],
        note="Median wall time. Both axes are logarithmic: a steeper line is a higher power of the bound.",
    )


def _short(bound: int) -> str:
    return f"{bound:,}" if bound < 10**7 else f"{bound:.3g}".replace("e+0", "e").replace("e+", "e")


def timings(ranking: Ranking) -> StripChart | None:
    field = correct(ranking)
    if not field:
        return None
    floor = [ranking.floor_s] if ranking.floor_s else []
    x, ticks = _time_axis([*floor, *(seconds for standing in field for seconds in standing.wall_s)], 0, 100)
    note = "Wall time, on a logarithmic axis. A dot is a run and the upright line is the median."
    return StripChart(
        title="Every timed run",
        note=note + (f" The dashed line is an empty program, at {duration(floor[0])}." if floor else ""),
        ticks=_spaced(ticks, 19),
        strips=[
            Strip(entrant(s), Tick(x(s.median_s or 0), duration(s.median_s)), sorted({x(t) for t in s.wall_s}))
            for s in field
        ],
        floor=x(floor[0]) if floor else None,
    )


def speedups(report: Report) -> Iterator[StripChart]:
    """For each suite, the models with their tasks as dots, and then the tasks with their samples as dots."""
    speeds = report.speeds
    for suite, scores in fastest_first(report).items():
        tasks = task_ids(report, suite, scores)
        builds = references(report, suite, tasks)
        best = [
            (f"Tuned references{mark}", [one.counted for one in own.values()], None) for mark, own in builds.items()
        ]
        tuned = {task: one.counted for task, one in builds.get("", {}).items()}  # several builds get no rings
        models = [(label(report, score), list(speed.by_task.values()), None) for score, speed in scores]
        yield _speedups(
            f"Speed-ups on {suite}",
            "A dot is a task, and the upright line is the score.",
            [*models, *best],
        )
        samples = defaultdict(list)
        for row in report.rows:
            if row.suite == suite and (value := speeds.counted(row)) is not None:
                samples[row.task_id].append(value)
        ring = " The ring is the tuned reference." * bool(tuned)
        yield _speedups(
            f"Speed-ups of all samples on {suite}",
            f"A dot is a sample, and the upright line is their geometric mean.{ring}",
            [(task, samples[task], tuned.get(task)) for task in tasks],
        )


def shared_speedups(board: Board) -> Iterator[StripChart]:
    speeds = [(place.side.label, place.side.score.speed) for place in board.by_speed]
    if models := [(name, list(speed.by_task.values()), None) for name, speed in speeds if speed]:
        yield _speedups(f"Speed-ups on {board.name}", "A dot is a task, and the upright line is the score.", models)


def _speedups(title: str, note: str, rows: Sequence[tuple[str, Sequence[float], float | None]]) -> StripChart:
    highest = max(value for _, values, ring in rows for value in (*values, ring or 1))
    marks = [1, 3]
    while marks[-1] < highest:
        marks.append(10 * marks[-2])
    x = _logarithmic(1, marks[-1], 0, 100)
    strips = []
    for name, values, ring in rows:
        mean = geometric_mean(values)
        strips.append(Strip(name, Tick(x(mean), times(mean)), sorted(set(map(x, values))), ring and x(ring)))
    note = f"Times faster than the baseline, on a logarithmic axis. A failed or slower answer is at 1. {note}"
    return StripChart(title, note, _spaced([Tick(x(mark), f"{mark:,}x") for mark in marks], 14), strips, None)
