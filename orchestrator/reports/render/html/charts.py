"""Where the marks of each chart go. The template draws them as SVG, so that they print and need no script."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import geometric_mean
from typing import NamedTuple

from orchestrator.reports.leaderboard import Board
from orchestrator.reports.names import entrant, marked, variant_name
from orchestrator.reports.report import Report
from orchestrator.reports.tables.race import correct, timed_bounds
from orchestrator.reports.tables.scores import by_suite, label
from orchestrator.reports.tables.speed import fastest_first, references, task_ids
from orchestrator.reports.tables.value import lag_in_words
from orchestrator.reports.text import dollars, duration, listed, percent, times
from orchestrator.scores.conclusions import Conclusion, Lag
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.ranking import Ranking
from orchestrator.scores.speedups import FEWEST_TASKS

TOP, BOTTOM, HEIGHT = 10, 270, 312
"""Of a line chart, in pixels. Positions across are percentages, so that text keeps its size at any width."""
LEADING = 16
_LABEL_CHARS = 34
_TICK_GAP = 12
_FREE = 14  # the room to the left of a logarithmic axis of costs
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
    colour: int
    dashes: int = 0
    band: Sequence[tuple[float, float]] = ()
    whisker: tuple[float, float] | None = None  # at its last point
    hollow: bool = False


@dataclass(frozen=True)
class LineChart:
    title: str
    x_title: str
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    lines: Sequence[ChartLine]
    note: str

    @property
    def labels(self) -> list[tuple[ChartLine, float, int]]:
        """From the top, each with the top and the height of its name: as near to its line's end as the others allow."""
        lines = sorted(self.lines, key=lambda line: line.points[-1].y)
        heights = [LEADING * math.ceil(len(line.name) / _LABEL_CHARS) + 2 for line in lines]
        tops, lowest, highest = [line.points[-1].y - LEADING / 2 for line in lines], float(HEIGHT), 0.0
        for n in range(1, len(lines)):
            tops[n] = max(tops[n], tops[n - 1] + heights[n - 1])
        for n in reversed(range(len(lines))):
            tops[n] = lowest = min(tops[n], lowest - heights[n])
        for n in range(len(lines)):
            tops[n] = max(tops[n], highest)
            highest = tops[n] + heights[n]
        return list(zip(lines, (round(top, 1) for top in tops), heights, strict=True))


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
    spec = report.run.spec
    for suite, scores in by_suite(report).items():
        variants = [variant_name(spec, score.extraction, score.build) for score in scores]
        yield from pass_curve(suite, [(score.model, score) for score in scores], variants)


def pass_curve(suite: str, scores: Sequence[tuple[str, Score]], variants: Sequence[str] = ()) -> Iterator[LineChart]:
    """Equal lines are drawn once. A model keeps its colour, and its variants differ by their dashes."""
    ks = sorted({k for _, score in scores for k in score.pass_at})
    if len(ks) < 2:
        return
    x, y = _logarithmic(1, ks[-1], 0, 100), _linear(0, 1, BOTTOM, TOP)
    equal: dict[object, list[tuple[str, str, Score]]] = defaultdict(list)
    for (model, score), variant in zip(scores, variants or [""] * len(scores), strict=True):
        if score.pass_at:
            equal[tuple((k, round(value, 9)) for k, value in score.pass_at.items())].append((model, variant, score))
    banded, sizes = len(equal) <= _MOST_BANDS, Counter(model for own in equal.values() for model, _, _ in own)
    lines, drawn = [], Counter[frozenset[str]]()
    for own in equal.values():
        name, score, owners = _shared_name(own, sizes), own[0][2], frozenset(model for model, _, _ in own)
        drawn[owners] += 1
        colour = list(drawn).index(owners)
        points = [Point(x(k), y(v), f"{name}: pass@{k} {percent(v)}") for k, v in score.pass_at.items()]
        lows, highs = ([(x(k), y(ends[side])) for k, ends in score.intervals.items()] for side in (0, 1))
        band = [*lows, *reversed(highs)] if banded else ()
        lines.append(ChartLine(name, points, colour, drawn[owners] - 1 + colour // 10, band))
    yield LineChart(
        title=f"pass@k on {suite}",
        x_title="k, the number of tries",
        x_ticks=_spaced([Tick(x(k), str(k)) for k in ks], _TICK_GAP),
        y_ticks=[Tick(y(quarter / 4), f"{25 * quarter}%") for quarter in range(5)],
        lines=lines,
        note="The chance that one of k samples passes." + " Shaded: the 95% interval." * banded,
    )


def _shared_name(own: Sequence[tuple[str, str, Score]], sizes: Counter[str]) -> str:
    """A model's variants are named only if they are not all on this line."""
    variants: dict[str, list[str]] = defaultdict(list)
    for model, variant, _ in own:
        variants[model].append(variant)
    return "; ".join(
        marked(model, " / ".join(names) * (len(names) < sizes[model])) for model, names in variants.items()
    )


def costs(conclusions: Sequence[Conclusion]) -> Iterator[LineChart]:
    """Score against cost, wherever two models have a known one."""
    for found in conclusions:
        priced = [(one, cost) for one in found.contenders if (cost := one.score.cost_per_task) is not None]
        if len(priced) < 2:
            continue
        x, x_ticks = _cost_axis([cost for _, cost in priced])
        spans = [_span(one.score, found.by_speed) for one, _ in priced]
        y, y_ticks = (_speed_axis if found.by_speed else _share_axis)([end for span in spans for end in span])
        lines = []
        for (one, cost), (low, value, high) in zip(priced, spans, strict=True):
            score = times(value) if found.by_speed else percent(value)
            dot = Point(x(cost), y(value), f"{one.name}: {score} at {dollars(cost)} a task; {lag_in_words(found, one)}")
            colour, behind = found.contenders.index(one), one.lag is not Lag.UNSEEN
            lines.append(ChartLine(one.name, [dot], colour, whisker=(y(low), y(high)), hollow=behind))
        note = "Higher and further left is better. A filled dot cannot be told from the top score; a ring is behind it."
        note += " Upright lines are 95% intervals." * any(low < high for low, _, high in spans)
        if unknown := [one.name for one in found.contenders if one.score.cost_per_task is None]:
            note += f" Not shown, for want of a price: {listed(unknown, 8)}."
        title = f"{'Speed-up' if found.by_speed else 'Score'} against cost on {found.suite}"
        yield LineChart(title, "cost of a task (logarithmic)", x_ticks, y_ticks, lines, note)


def _span(score: Score, by_speed: bool) -> tuple[float, float, float]:
    if not (by_speed and (speed := score.speed)):
        return score.intervals[1][0], score.pass_at[1], score.intervals[1][1]
    if speed.tasks < FEWEST_TASKS:
        return speed.speedup, speed.speedup, speed.speedup
    return speed.low or speed.speedup, speed.speedup, speed.high or speed.speedup


def _cost_axis(costs: Sequence[float]) -> tuple[Scale, list[Tick]]:
    """What is free has a place of its own."""
    paid, free = [cost for cost in costs if cost] or [1.0], [Tick(2, "free")] * (0 in costs)
    low, high = math.floor(math.log10(min(paid) / 1.1)), math.ceil(math.log10(1.1 * max(paid)))
    scale = _logarithmic(10.0**low, 10.0**high, 2 * _FREE if free else 0, 100)
    ticks = [Tick(scale(10.0**power), f"${10.0**power:,.{max(0, -power)}f}") for power in range(low, high + 1)]
    return (lambda cost: scale(cost) if cost else free[0].at), [*free, *_spaced(ticks, 2 * _FREE)]


def _share_axis(shares: Sequence[float]) -> tuple[Scale, list[Tick]]:
    step = 10 if max(shares) - min(shares) < 0.6 else 20
    low, high = step * math.floor(100 * min(shares) / step), step * math.ceil(100 * max(shares) / step)
    scale = _linear(low / 100, high / 100, BOTTOM, TOP)
    return scale, [Tick(scale(mark / 100), f"{mark}%") for mark in range(low, high + 1, step)]


def _speed_axis(speedups: Sequence[float], start: float = BOTTOM, end: float = TOP) -> tuple[Scale, list[Tick]]:
    marks = [1, 3]
    while marks[-1] < max(speedups):
        marks.append(10 * marks[-2])
    scale = _logarithmic(1, marks[-1], start, end)
    return scale, _spaced([Tick(scale(mark), f"{mark:,}x") for mark in marks], 14)


def growth(ranking: Ranking) -> Iterator[LineChart]:
    field = correct(ranking)
    if not field or len(ranking.bounds) < 2:
        return
    timed = dict(zip(ranking.bounds, timed_bounds(ranking), strict=True))
    first = max(1, min(timed.values()))
    x = _logarithmic(first, max(first + 1, *timed.values()), 0, 100)
    y, y_ticks = _time_axis([seconds for standing in field for _, seconds in standing.growth], BOTTOM, TOP)
    yield LineChart(
        title="How time grows",
        x_title="bound",
        x_ticks=_spaced([Tick(x(bound), _short(bound)) for bound in timed.values()], 3 * _TICK_GAP),
        y_ticks=y_ticks,
        lines=[
            ChartLine(
                entrant(s),
                [Point(x(timed[n]), y(t), f"{entrant(s)}: {duration(t)} at {timed[n]:,}") for n, t in s.growth],
                place,
                place // 10,
            )
            for place, s in enumerate(field)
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
    x, ticks = _speed_axis([value for _, values, ring in rows for value in (*values, ring or 1)], 0, 100)
    strips = []
    for name, values, ring in rows:
        mean = geometric_mean(values)
        strips.append(Strip(name, Tick(x(mean), times(mean)), sorted(set(map(x, values))), ring and x(ring)))
    note = f"Times faster than the baseline, on a logarithmic axis. A failed or slower answer is at 1. {note}"
    return StripChart(title, note, ticks, strips, None)
