"""The tables of repair rounds: the share passed after each, what it cost, and which reasons get mended."""

from collections.abc import Iterator, Sequence
from typing import Any

from orchestrator.reports.report import Report
from orchestrator.reports.tables.links import to_score
from orchestrator.reports.tables.scores import label, share_cell
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table, figure_columns
from orchestrator.reports.text import NOTHING, dollars, percent
from orchestrator.scores.feedback import FeedbackScore, Round, is_agent

_ROUND_NOTES = (
    "Round 0 is the first try. A sample counts by its latest judged reply. In brackets: the 95% interval.",
    "Gain is in points. It, the tokens and the cost are each round's own.",
)
_MENDED_NOTE = "Only a sample that does not compile, or fails an example in its prompt, is asked again."


def feedback_tables(report: Report) -> Iterator[Table]:
    asked = [one for one in report.feedback if one.score.available and not is_agent(report.run, one.score.model)]
    for use in report.run.spec.suites:
        if own := [one for one in asked if one.score.suite == use.name]:
            yield _rounds(report, use.name, own)
            if any(one.reasons for one in own):
                yield _mended(report, use.name, own)


def _rounds(report: Report, suite: str, repairs: Sequence[FeedbackScore]) -> Table:
    columns = [Column("Model", ColumnKind.NAME), Column("Round", ColumnKind.NAME)]
    columns += figure_columns("Passed", "Gain", "Asked", "Tokens in", "Tokens out", "Cost", main="Passed")
    rows = [
        [Cell(label(report, repair.score)), *_figures(repair, one, to_score(report.run, repair.score))]
        for repair in repairs
        for one in repair.rounds
    ]
    return Table(f"Repair rounds on {suite}", columns, rows, _ROUND_NOTES)


def _figures(repair: FeedbackScore, one: Round, link: Link) -> list[Cell]:
    counts = (Cell(NOTHING if n is None else f"{n:,}") for n in (one.asked, one.prompt_tokens, one.completion_tokens))
    number = Cell(str(one.round), link=link._replace(round=one.round))
    before = repair.pass_after.get(one.round - 1)
    gain = NOTHING if before is None or one.passed is None else f"{100 * (one.passed - before):+z.1f}"
    cost = dollars(one.cost) if one.asked else NOTHING
    return [number, share_cell(one.passed, one.low, one.high), Cell(gain), *counts, Cell(cost)]


def _mended(report: Report, suite: str, repairs: Sequence[FeedbackScore]) -> Table:
    columns = [Column("Model", ColumnKind.NAME), Column("First try", ColumnKind.NAME)]
    columns += figure_columns("Asked again", "Pass in the end", "Share", main="Share")
    rows = [
        [
            Cell(label(report, repair.score)),
            Cell(
                f"{one.verdict} ({one.reason})" if one.reason else one.verdict,
                one.verdict,
                link=to_score(report.run, repair.score)._replace(verdict=one.verdict, reason=one.reason),
            ),
            *(Cell(text) for text in (f"{one.asked:,}", f"{one.passed:,}", percent(one.passed / one.asked))),
        ]
        for repair in repairs
        for one in repair.reasons
    ]
    return Table(f"What repair mends on {suite}", columns, rows, [_MENDED_NOTE])


def flat_feedback_record(repair: FeedbackScore) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for one in repair.rounds:
        name = f"pass_after@{one.round}"
        record |= {name: one.passed, f"{name}_low": one.low, f"{name}_high": one.high}
        record |= {f"{key}@{one.round}": getattr(one, key) for key in Round._fields[4:]}
    for verdict, reason, asked, passed in repair.reasons:
        outcome = f"{verdict}:{reason}" if reason else verdict
        record |= {f"asked_again:{outcome}": asked, f"mended:{outcome}": passed}
    return record
