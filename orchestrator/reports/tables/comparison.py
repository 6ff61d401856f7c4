"""The tables of a comparison: how each pair differs, the tasks that only one solves, and the samples that changed."""

from collections.abc import Iterator, Sequence

from gauntlet_workers.contract import Verdict
from orchestrator.reports.comparison import Comparison
from orchestrator.reports.tables.links import task_list, to_score
from orchestrator.reports.tables.many_models import many_model_tables
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table, figure_columns
from orchestrator.reports.text import NOTHING, count, p_value, percent, times
from orchestrator.scores.changes import Changes
from orchestrator.scores.groups import LEVEL, differs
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
    notes = ["Differences are in points, paired by task.", _conclusion(comparison.pairs)]
    if same := sum(not one.samples for one in comparison.changed):
        notes.append(f"No verdict changed in {same} of {count(len(comparison.changed), 'pair')} of the same replies.")
    yield _pairs("pass@1 on common tasks", ["A pass@1", "B pass@1", "A - B"], comparison.pairs, notes)
    if comparison.speed_pairs:
        note = "Geometric means, paired by task. A failed or slower answer counts as 1."
        yield _pairs("Speed-up on common tasks", ["A speed", "B speed", "A / B"], comparison.speed_pairs, [note])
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


def _pairs(title: str, measures: list[str], pairs: Sequence[Pair | SpeedPair], notes: list[str]) -> Table:
    titles = ["Tasks", *measures, "95% interval", "p", "p (Holm)"][: None if pairs[1:] else -1]
    columns = [Column("A", ColumnKind.NAME), Column("B", ColumnKind.NAME), *figure_columns(*titles, main=measures[-1])]
    return Table(title, columns, [_row(pair)[: len(columns)] for pair in pairs], notes)


def _row(pair: Pair | SpeedPair) -> list[Cell]:
    if isinstance(pair, Pair):
        a, b, lead = percent(pair.a_pass_at_1), percent(pair.b_pass_at_1), f"{100 * pair.difference:+z.1f}"
        ends = f"{100 * pair.low:+z.1f} to {100 * pair.high:+z.1f}"
    else:
        a, b, lead = times(pair.a_speedup), times(pair.b_speedup), times(pair.ratio)
        ends = NOTHING if pair.low is None else f"{times(pair.low)[:-1]} to {times(pair.high)[:-1]}"
    before, after = (pair.a, pair.b, f"{pair.tasks:,}", a, b), (ends, p_value(pair.p_value), p_value(pair.p_holm))
    return [*map(Cell, before), Cell(lead, strong=differs(pair.p_holm)), *map(Cell, after)]


def _conclusion(found: Sequence[Pair]) -> str:
    clear = [pair for pair in found if pair.p_holm < LEVEL]
    if len(found) > 1:
        return f"{len(clear)} of {len(found)} pairs differ at the 5% level, after Holm's correction for their number."
    if clear:
        return f"{clear[0].a if clear[0].difference > 0 else clear[0].b} is ahead, at the 5% level."
    return "These tasks do not tell the two apart, at the 5% level."
