"""A comparison of many models: a row for each model, where a row for each pair would fill pages."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from orchestrator.reports.comparison import Comparison
from orchestrator.reports.tables.leaderboard import GROUPS
from orchestrator.reports.tables.links import task_list, to_score
from orchestrator.reports.tables.scores import estimate
from orchestrator.reports.tables.speed import too_few
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table
from orchestrator.reports.text import NOTHING, count, p_value, times
from orchestrator.scores.groups import letters
from orchestrator.scores.pairs import Pair, Side, SpeedPair, apart

_TASKS = 8


def many_model_tables(comparison: Comparison) -> Iterator[Table]:
    passes = {(a, b): pair for pair in comparison.pairs for a, b in ((pair.a, pair.b), (pair.b, pair.a))}
    speeds = {(a, b): pair for pair in comparison.speed_pairs for a, b in ((pair.a, pair.b), (pair.b, pair.a))}
    for group in comparison.large_groups:
        suite = group[0].suite.name
        yield _standings(f"pass@1 of {count(len(group), 'model')} on {suite}", group, passes, "pass@1")
        if timed := [side for side in group if any((side.label, other.label) in speeds for other in group)]:
            yield _standings(f"Speed-ups of {count(len(timed), 'model')} on {suite}", timed, speeds, "Speed-up")
        yield from _alone(group)


def _lead(pair: Pair | SpeedPair, label: str) -> float:
    """Above 0 if this side is ahead."""
    lead = pair.difference if isinstance(pair, Pair) else (pair.ratio - 1) / (pair.ratio + 1)
    return lead if pair.a == label else -lead


def _standings(
    title: str, sides: Sequence[Side], pairs: Mapping[tuple[str, str], Pair | SpeedPair], measure: str
) -> Table:
    met = {a.label: [pairs[a.label, b.label] for b in sides if (a.label, b.label) in pairs] for a in sides}
    sides = sorted(sides, key=lambda side: -round(fmean(_lead(pair, side.label) for pair in met[side.label]), 12))
    labels = [side.label for side in sides]
    told = {key for key, pair in pairs.items() if apart(pair)}
    rows = []
    for side, group in zip(sides, letters(len(sides), lambda a, b: (labels[a], labels[b]) in told), strict=True):
        score, first = side.score, pairs.get((side.label, labels[0]))
        rows.append(
            [
                Cell(side.label, link=to_score(side.run, score)),
                estimate(score, 1) if measure == "pass@1" else Cell(times(score.speedup), strong=True),
                Cell(group),
                Cell(f"{score.tasks if measure == 'pass@1' or not score.speed else score.speed.tasks:,}"),
                _against(first, side.label),
                Cell(p_value(first.p_holm if first else None)),
            ]
        )
    notes = [
        "Each score is on the model's own tasks. The order, and all else, is from each pair's common tasks.",
        GROUPS,
        *too_few(pair.tasks for own in met.values() for pair in own if isinstance(pair, SpeedPair)),
        "`--format json` and `--format csv` give every pair.",
    ]
    columns = [Column("Model", ColumnKind.NAME), Column(measure, main=True), Column("Group", ColumnKind.WORDS)]
    return Table(title, [*columns, *map(Column, ("Tasks", "Against the first", "p (Holm)"))], rows, notes, whole=True)


def _against(pair: Pair | SpeedPair | None, label: str) -> Cell:
    if pair is None:
        return Cell(NOTHING)
    sign = 1 if pair.a == label else -1
    if isinstance(pair, SpeedPair):
        return Cell(times(pair.ratio**sign), strong=apart(pair))
    low, high = sorted((100 * sign * pair.low, 100 * sign * pair.high))
    remark = f"({low:+z.1f} to {high:+z.1f})"
    return Cell(f"{100 * sign * pair.difference:+z.1f}", strong=apart(pair), remark=remark)


def _alone(group: Sequence[Side]) -> Iterator[Table]:
    solvers: dict[str, list[str]] = defaultdict(list)
    for side in group:
        for task, score in side.score.by_task.items():
            solvers[task] += [side.label] * bool(score.passed)
    groups: dict[str | None, list[str]] = defaultdict(list)
    for task, labels in solvers.items():
        if len(labels) < 2:
            groups[labels[0] if labels else None].append(task)
    links: dict[str | None, Link] = {None: Link(group[0].suite.name)}
    links |= {side.label: to_score(side.run, side.score)._replace(sample="passed") for side in group}
    rows = [
        [
            Cell("(no model)" if label is None else label),
            Cell(f"{len(tasks):,}"),
            task_list(tasks, _TASKS, links[label]),
        ]
        for label, tasks in sorted(groups.items(), key=lambda group: (group[0] is None, -len(group[1])))
    ]
    if rows:
        columns = [Column("Solved by", ColumnKind.NAME), Column("Count"), Column("Tasks", ColumnKind.WORDS)]
        title = f"Tasks of {group[0].suite.name} that only one solves, or none"
        yield Table(title, columns, rows, ["A task is solved if any of its samples passes."])
