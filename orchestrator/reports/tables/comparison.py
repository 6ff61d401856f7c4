"""The tables of a comparison: how each pair differs, the tasks that only one solves, and the samples that changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from gauntlet_workers.contract import Verdict
from orchestrator.reports.comparison import Comparison
from orchestrator.reports.tables.links import task_list, to_score
from orchestrator.reports.tables.many_models import many_model_tables
from orchestrator.reports.tables.speed import too_few
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table
from orchestrator.reports.text import NOTHING, count, listed, p_value, percent, times
from orchestrator.scores.changes import Changes
from orchestrator.scores.pairs import Pair, SpeedPair, apart
from orchestrator.scores.speedups import FEWEST_TASKS

_Pair = TypeVar("_Pair", Pair, SpeedPair)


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
        f"p {p_value(pair.p_value)}; p (Holm) {p_value(pair.p_holm)}). {_who_is_ahead([_leader_first(pair)])}"
    )


def _pair_tables(comparison: Comparison, limit: int | None) -> Iterator[Table]:
    pairs = _best_first([*map(_leader_first, comparison.pairs)])
    notes = ["Differences are in points, paired by task."]
    if same := sum(not one.samples for one in comparison.changed):
        notes.append(f"No verdict changed in {same} of {count(len(comparison.changed), 'pair')} of the same replies.")
    yield _pairs("pass@1 on common tasks", ["A pass@1", "B pass@1", "A - B"], pairs, notes)
    if comparison.speed_pairs:
        note = "Geometric means, paired by task. A failed or slower answer counts as 1."
        notes = [note, *too_few(pair.tasks for pair in comparison.speed_pairs)]
        timed = _best_first([*map(_faster_first, comparison.speed_pairs)])
        yield _pairs("Speed-up on common tasks", ["A speed", "B speed", "A / B"], timed, notes)
    solved = [
        [Cell(solver), Cell(other), Cell(f"{len(tasks):,}"), task_list(tasks, limit, to_solution(comparison, solver))]
        for pair in pairs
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


def _leader_first(pair: Pair) -> Pair:
    if pair.difference >= 0:
        return pair
    scores = pair.b_pass_at_1, pair.a_pass_at_1, -pair.difference, -pair.high, -pair.low
    return Pair(pair.b, pair.a, pair.tasks, *scores, pair.p_value, pair.p_holm, pair.only_b, pair.only_a)


def _faster_first(pair: SpeedPair) -> SpeedPair:
    if pair.ratio >= 1:
        return pair
    speeds = pair.b_speedup, pair.a_speedup, 1 / pair.ratio, pair.high and 1 / pair.high, pair.low and 1 / pair.low
    return SpeedPair(pair.b, pair.a, pair.tasks, *speeds, pair.p_value, pair.p_holm)


def _best_first(pairs: Sequence[_Pair]) -> list[_Pair]:
    """Each pair has its leader first."""
    leads = Counter(pair.a for pair in pairs)
    return sorted(pairs, key=lambda pair: (-leads[pair.a], -leads[pair.b]))


def _pairs(title: str, measures: list[str], pairs: Sequence[Pair | SpeedPair], notes: list[str]) -> Table:
    """The result comes first, so that a narrow screen keeps it."""
    *scores, lead = measures
    titles = ["95% interval", *(["p (Holm)"] if pairs[1:] else []), "p", *scores, "Tasks"]
    columns = [Column("A", ColumnKind.NAME), Column("B", ColumnKind.NAME), Column(lead, main=True)]
    columns += [Column("Result"), *map(Column, titles)]
    return Table(title, columns, [_row(pair, len(pairs) > 1) for pair in pairs], [_who_is_ahead(pairs), *notes])


def _row(pair: Pair | SpeedPair, corrected: bool) -> list[Cell]:
    tests = [p_value(pair.p_holm)] * corrected + [p_value(pair.p_value)]
    if isinstance(pair, Pair):
        a, b, lead = percent(pair.a_pass_at_1), percent(pair.b_pass_at_1), f"{100 * pair.difference:+z.1f}"
        ends = f"{100 * pair.low:+z.1f} to {100 * pair.high:+z.1f}"
    else:
        a, b, lead = times(pair.a_speedup), times(pair.b_speedup), times(pair.ratio)
        ends = f"{times(pair.low)[:-1]} to {times(pair.high)[:-1]}"
        if pair.tasks < FEWEST_TASKS:
            ends, tests = NOTHING, [NOTHING] * len(tests)
    result = [Cell(text, strong=apart(pair)) for text in (lead, "A is ahead" if apart(pair) else "not sure")]
    return [Cell(pair.a), Cell(pair.b), *result, *map(Cell, (ends, *tests, a, b, f"{pair.tasks:,}"))]


def _who_is_ahead(pairs: Sequence[Pair | SpeedPair]) -> str:
    """Each pair has its leader first."""
    behind: dict[str, list[str]] = defaultdict(list)
    for pair in filter(apart, pairs):
        behind[pair.a].append(pair.b)
    said = [f"{label} is ahead of {listed(others, None)}." for label, others in behind.items()]
    if not all(map(apart, pairs)):
        which = "the other pairs" if said else "any pair" if pairs[1:] else "the two"
        said.append(f"These tasks are too few, or the gaps too small, to be sure of {which}.")
    level = ", after Holm's correction for the number of pairs on a suite and variant" if pairs[1:] else ""
    return " ".join([*said, f"The test is at the 5% level{level}."])
