"""The tables of speed tasks: each model's score, and the speed-ups task by task."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import Row
from orchestrator.records.variants import Build
from orchestrator.reports.report import Report
from orchestrator.reports.tables.links import to_score
from orchestrator.reports.tables.scores import by_suite, label
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table, figure_columns
from orchestrator.reports.text import NOTHING, duration, percent, times
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.speedups import FEWEST_TASKS, THRESHOLDS, Measured, SpeedScore

Fastest = Sequence[tuple[Score, SpeedScore]]


def fastest_first(report: Report) -> dict[str, Fastest]:
    """The scores on each suite that has speed tasks."""
    groups = {suite: [(one, one.speed) for one in scores if one.speed] for suite, scores in by_suite(report).items()}
    return {suite: sorted(group, key=lambda pair: -pair[1].speedup) for suite, group in groups.items() if group}


def task_ids(report: Report, suite: str, scores: Fastest) -> list[str]:
    listed = next(use.speed_tasks for use in report.run.spec.suites if use.name == suite)
    return [task_id for task_id in listed if any(task_id in speed.by_task for _, speed in scores)]


def references(report: Report, suite: str, tasks: Sequence[str]) -> dict[str, dict[str, Measured]]:
    """The references' speed-ups by task, for each build, under the words that tell it from the run's other builds."""
    builds, timed = report.run.spec.builds, report.speeds.references
    found = {
        f" ({build})" if len(builds) > 1 else "": {
            t: timed[suite, t, build] for t in tasks if (suite, t, build) in timed
        }
        for build in builds
    }
    return {mark: own for mark, own in found.items() if own}


def interval(low: float | None, high: float | None) -> str:
    return "" if low is None else f"({times(low)[:-1]}-{times(high)[:-1]})"


def over_tasks(speedup: float | None, low: float | None, high: float | None, tasks: int) -> Cell:
    return Cell(times(speedup), remark=interval(low, high) if tasks >= FEWEST_TASKS else "")


def too_few(sizes: Iterable[int]) -> list[str]:
    """The note for a table whose speed-ups are over these numbers of tasks."""
    few = max((size for size in sizes if size < FEWEST_TASKS), default=0)
    return [f"{'One task is' if few == 1 else 'Two tasks are'} too few for an interval or a test."] if few else []


def in_words(measured: Measured) -> str:
    baseline = f"the baseline's {duration(measured.baseline_s)}"
    if measured.cut_off:
        return f"Cut off after {duration(measured.seconds)}, against {baseline}. It counts as 1."
    figure = f"{times(measured.speedup)} {interval(measured.low, measured.high)}".rstrip()
    slower = " It counts as 1." if measured.speedup < 1 else ""
    flags = f" Its changes to the build alone give {times(measured.flags_alone)}." if measured.flags_alone else ""
    return f"Speed-up {figure}: {duration(measured.seconds)} against {baseline}.{slower}{flags}"


def speed_tables(report: Report) -> Iterator[Table]:
    for suite, scores in fastest_first(report).items():
        yield _scores(report, suite, scores)
        yield _tasks(report, suite, scores)


def _scores(report: Report, suite: str, scores: Fastest) -> Table:
    tuned = any(speed.share_of_reference for _, speed in scores)
    titles = ["Speed-up", *(f">={n:g}x" for n in THRESHOLDS), *(["Of reference"] if tuned else []), "Tasks"]
    rows = [
        [
            Cell(label(report, score), link=to_score(report.run, score)),
            over_tasks(speed.speedup, speed.low, speed.high, speed.tasks)._replace(strong=True),
            *(Cell(percent(share)) for share in speed.at_least.values()),
            *([Cell(percent(speed.share_of_reference))] if tuned else []),
            Cell(f"{speed.tasks:,}"),
        ]
        for score, speed in scores
    ]
    sizes = [speed.tasks for _, speed in scores]
    notes = ["Speed-up: the geometric mean over tasks, in which a failed or slower answer counts as 1."]
    notes += ["In brackets: the 95% interval, with the task as the unit."] * (max(sizes) >= FEWEST_TASKS)
    notes += [*too_few(sizes), "Then come the shares of samples that are so many times faster."]
    if tuned:
        notes.append("Of reference: the speed-up as a share of that of the suite's own tuned solutions.")
    if len({frozenset(speed.by_task) for _, speed in scores}) > 1:
        notes.append("These scores are over different tasks. `orchestrator compare` uses the common ones.")
    elif tuned and len(report.run.spec.builds) == 1:
        notes.append(f"The tuned references reach {times(scores[0][1].reference_speedup)}.")
    return Table(
        f"Speed on {suite}", [Column("Model", ColumnKind.NAME), *figure_columns(*titles, main=titles[0])], rows, notes
    )


def _tasks(report: Report, suite: str, scores: Fastest) -> Table:
    speeds = report.speeds
    samples: dict[tuple[str, str, Build, str], list[Row]] = defaultdict(list)
    for row in report.rows:
        if row.suite == suite and speeds.counted(row) is not None:
            samples[row.model, row.extraction, row.variant.build, row.task_id].append(row)

    def cell(score: Score, speed: SpeedScore, task_id: str) -> Cell:
        own = samples[score.model, score.extraction, score.build, task_id]
        link = to_score(report.run, score)._replace(task=task_id) if own else None
        if len(own) != 1:
            return Cell(times(speed.by_task.get(task_id)), link=link)
        if own[0].verdict is not Verdict.PASSED:
            return Cell("failed", own[0].verdict, link=link)
        return _measured(speeds.of(own[0]))._replace(link=link)

    tasks = task_ids(report, suite, scores)
    tuned = references(report, suite, tasks)
    rows = [
        [
            Cell(task_id, link=Link(suite, task=task_id)),
            *(cell(score, speed, task_id) for score, speed in scores),
            *(_measured(own.get(task_id)) for own in tuned.values()),
        ]
        for task_id in tasks
    ]
    columns = [Column(label(report, score), ColumnKind.SERIES) for score, _ in scores]
    notes = ["The baseline's median time over the answer's. In brackets: the 95% interval of the measurement."]
    if any("flags" in cell.remark for row in rows for cell in row):
        notes.append("After `flags`: the speed-up by the change to the build files alone, if that works by itself.")
    if any(cell.text == "failed" or cell.remark.endswith("slower") for row in rows for cell in row):
        notes.append("A failed or slower answer counts as 1 in the score.")
    if any(len(own) > 1 for own in samples.values()):
        notes.append("Of several samples: the geometric mean of what they count as. `show` and `export` give each.")
    columns = [Column("Task", ColumnKind.NAME), *columns, *(Column(f"Reference{mark}") for mark in tuned)]
    return Table(f"Speed-ups by task on {suite}", columns, rows, notes)


def _measured(measured: Measured | None) -> Cell:
    if measured is None:
        return Cell(NOTHING)
    if measured.cut_off:
        return Cell("cut off", Verdict.TIMEOUT)
    slower = " slower" if measured.speedup < 0.995 else ""
    flags = f" flags {times(measured.flags_alone)}" if measured.flags_alone else ""
    return Cell(times(measured.speedup), remark=(interval(measured.low, measured.high) + flags + slower).strip())
