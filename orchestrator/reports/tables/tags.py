"""Scores by tag: a row for each tag, and a column for each model."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from orchestrator.reports.json_output import plain
from orchestrator.reports.report import Report
from orchestrator.reports.tables.links import to_score
from orchestrator.reports.tables.scores import by_suite, label, share_cell
from orchestrator.reports.tables.speed import over_tasks, too_few
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table
from orchestrator.reports.text import NOTHING
from orchestrator.scores.tags import TagScore, in_order


def tag_tables(report: Report) -> Iterator[Table]:
    for suite, scores in by_suite(report).items() if report.tags else ():
        named = {label(report, score): score for score in scores if score.tasks}
        links = {name: to_score(report.run, score) for name, score in named.items()}
        yield from by_tag(suite, [(name, report.tags_of(score)) for name, score in named.items()], links)


def by_tag(
    suite: str, scores: Sequence[tuple[str, Sequence[TagScore]]], links: Mapping[str, Link] | None = None
) -> Iterator[Table]:
    """`links` lead to the samples of each named score."""
    if any(one.tag is not None for _, own in scores for one in own):
        yield _table(f"pass@1 by tag on {suite}", scores, _passes, links or {})
        timed = [(name, [one for one in own if one.speedup]) for name, own in scores]
        if any(own for _, own in timed):
            table = _table(f"Speed-up by tag on {suite}", timed, _speedup, links or {})
            yield replace(table, notes=[*table.notes, *too_few(one.timed for _, own in timed for one in own)])


def _table(
    title: str,
    scores: Sequence[tuple[str, Sequence[TagScore]]],
    cell: Callable[[TagScore], Cell],
    links: Mapping[str, Link],
) -> Table:
    models = [{one.tag: one for one in own} for _, own in scores]
    rows = []
    for tag in in_order(tag for own in models for tag in own):
        sizes = sorted({own[tag].tasks for own in models if tag in own})
        to = [links[name]._replace(tag=tag) if tag and links else None for name, _ in scores]
        rows.append(
            [
                Cell("(no tag)" if tag is None else tag, link=to[0] and to[0]._replace(model=None)),
                Cell(f"{sizes[0]:,}" + (f" to {sizes[-1]:,}" if sizes[1:] else "")),
                *(
                    cell(own[tag])._replace(link=link) if tag in own else Cell(NOTHING)
                    for own, link in zip(models, to, strict=True)
                ),
            ]
        )
    columns = [Column("Tag", ColumnKind.NAME), Column("Tasks"), *(Column(n, ColumnKind.SERIES) for n, _ in scores)]
    note = "In brackets: the 95% interval, with the task as the unit. A task counts under each of its tags."
    return Table(title, columns, rows, [note])


def _passes(one: TagScore) -> Cell:
    return share_cell(one.pass_at_1, one.low, one.high)._replace(strong=False)


def _speedup(one: TagScore) -> Cell:
    return over_tasks(one.speedup, one.speedup_low, one.speedup_high, one.timed)


def tag_record(one: TagScore) -> dict[str, Any]:
    """Under the names that a sheet of whole scores uses."""
    names = {"pass_at_1": "pass@1", "low": "pass@1_low", "high": "pass@1_high"}
    return {names.get(key, key): value for key, value in plain(one).items() if one.speedup or "speedup" not in key}
