"""The tables of a comparison: how each pair differs, the tasks that only one solves, and the samples that changed."""

from collections.abc import Iterator, Sequence

from gauntlet_workers.contract import Verdict
from orchestrator.reports.comparison import Comparison
from orchestrator.reports.tables.links import task_list, to_score
from orchestrator.reports.tables.many_models import many_model_tables
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table, figure_columns
from orchestrator.reports.text import NOTHING, count, p_value, percent, times
from orchestrator.scores.changes import Changes
from orchestrator.scores.groups import LEVEL
from orchestrator.scores.pairs import Pair, SpeedPair


def comparison_tables(comparison: Comparison, limit: int | None) -> Iterator[Table]:
    yield from many_model_tables(comparison) if comparison.large_groups else _pair_tables(comparison, limit)
    yield from (_changes(one, limit) for one in comparison.changed if one.samples)


def to_solution(comparison: Comparison, label: str) -> Link:
    """It lacks only the task."""
    side = comparison.sides[label]
    return to_score(side.run, side.score)._replace(sample="passed")


def in_words(pair: Pair) -> str:
    """For a pair that has no row of its own."""
    return (
        f"{pair.a} less {pair.b}: {100 * pair.difference:+z.1f} points on {count(pair.tasks, 'common task')} "
        f"(95% interval {100 * pair.low:+z.1f} to {100 * pair.high:+z.1f}; "
        f"p {p_value(pair.p_value)}; p (Holm) {p_value(pair.p_holm)}). {_conclusion([pair])}"
    )


def _pair_tables(comparison: Comparison, limit: int | None) -> Iterator[Table]:
    several = len(comparison.pairs) > 1
    titles = ["Tasks", "A pass@1", "B pass@1", "A - B", "95% interval", "p", *(["p (Holm)"] if several else [])]
    rows = [
        [
            Cell(pair.a),
            Cell(pair.b),
            Cell(f"{pair.tasks:,}"),
            Cell(percent(pair.a_pass_at_1)),
            Cell(percent(pair.b_pass_at_1)),
            Cell(f"{100 * pair.difference:+z.1f}", strong=pair.p_holm < LEVEL),
            Cell(f"{100 * pair.low:+z.1f} to {100 * pair.high:+z.1f}"),
            *map(_p, (pair.p_value, pair.p_holm)[: 1 + several]),
        ]
        for pair in comparison.pairs
    ]
    columns = [Column("A", ColumnKind.NAME), Column("B", ColumnKind.NAME), *figure_columns(*titles, main="A - B")]
    notes = ["Differences are in points, paired by task.", _conclusion(comparison.pairs)]
    if same := sum(not one.samples for one in comparison.changed):
        notes.append(f"No verdict changed in {same} of {count(len(comparison.changed), 'pair')} of the same replies.")
    yield Table("pass@1 on common tasks", columns, rows, notes)
    if comparison.speed_pairs:
        yield _speed(comparison.speed_pairs)
    solved = [
        [Cell(solver), Cell(other), Cell(f"{len(tasks):,}"), task_list(tasks, limit, to_solution(comparison, solver))]
        for pair in comparison.pairs
        for solver, other, tasks in ((pair.a, pair.b, pair.only_a), (pair.b, pair.a, pair.only_b))
        if tasks or not comparison.changed
    ]
    columns = [
        Column("Solved by", ColumnKind.NAME),
        Column("Not by", ColumnKind.NAME),
        Column("Count"),
        Column("Tasks", ColumnKind.WORDS),
    ]
    if solved:
        yield Table("Tasks that only one solves", columns, solved, ["A task is solved if any of its samples passes."])


def _changes(changes: Changes, limit: int | None) -> Table:
    def outcome(verdict: Verdict, reason: str | None) -> Cell:
        return Cell(verdict, verdict, remark=f"({reason})" if reason else "")

    rows = [
        [
            Cell(one.task_id),
            Cell(str(one.sample)),
            outcome(one.a_verdict, one.a_reason),
            outcome(one.b_verdict, one.b_reason),
        ]
        for one in changes.samples[:limit]
    ]
    columns = [Column("Task", ColumnKind.NAME), Column("Sample"), *(Column(side, ColumnKind.WORDS) for side in "AB")]
    notes = [f"A is {changes.a}, and B is {changes.b}."]
    if len(rows) < len(changes.samples):
        notes.append(f"These are the first {limit}. `--format markdown` lists them all.")
    title = f"{changes.model}: the verdict changed for {len(changes.samples):,} of {count(changes.judged, 'sample')}"
    return Table(title, columns, rows, notes)


def _p(value: float | None) -> Cell:
    return Cell(p_value(value))


def _speed(found: Sequence[SpeedPair]) -> Table:
    several = len(found) > 1
    titles = ["Tasks", "A speed", "B speed", "A / B", "95% interval", "p", *(["p (Holm)"] if several else [])]
    rows = [
        [
            Cell(pair.a),
            Cell(pair.b),
            Cell(f"{pair.tasks:,}"),
            Cell(times(pair.a_speedup)),
            Cell(times(pair.b_speedup)),
            Cell(times(pair.ratio), strong=pair.p_holm is not None and pair.p_holm < LEVEL),
            Cell(NOTHING if pair.low is None else f"{times(pair.low)[:-1]} to {times(pair.high)[:-1]}"),
            *map(_p, (pair.p_value, pair.p_holm)[: 1 + several]),
        ]
        for pair in found
    ]
    columns = [Column("A", ColumnKind.NAME), Column("B", ColumnKind.NAME), *figure_columns(*titles, main="A / B")]
    note = "Geometric means, paired by task. A failed or slower answer counts as 1."
    return Table("Speed-up on common tasks", columns, rows, [note])


def _conclusion(found: Sequence[Pair]) -> str:
    clear = [pair for pair in found if pair.p_holm < LEVEL]
    if len(found) > 1:
        return f"{len(clear)} of {len(found)} pairs differ at the 5% level, after Holm's correction for their number."
    if clear:
        return f"{clear[0].a if clear[0].difference > 0 else clear[0].b} is ahead, at the 5% level."
    return "These tasks do not tell the two apart, at the 5% level."
