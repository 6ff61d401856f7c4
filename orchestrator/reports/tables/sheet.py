"""A report as one rectangle of plain numbers, which is what a spreadsheet or a data frame can read."""

from collections.abc import Mapping, Sequence
from typing import Any

from gauntlet_workers.contract import Verdict
from orchestrator.reports.json_output import plain
from orchestrator.reports.report import Report
from orchestrator.reports.tables.feedback import flat_feedback_record
from orchestrator.reports.tables.race import standing_record
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Table
from orchestrator.reports.tables.tags import tag_record
from orchestrator.scores.pass_rates import Score

_NOT_FLAT = {"code", "message", "growth", "wall_s", "cpu_s"}


def sheet(report: Report) -> list[dict[str, Any]]:
    """The report's tables joined: a row for each score, each entrant of a race, or each model that only generated."""
    if ranking := report.ranking:
        return [
            {key: value for key, value in standing_record(ranking, standing).items() if key not in _NOT_FLAT}
            | {"repeats": len(standing.wall_s)}
            | {f"median_s@{bound}": dict(standing.growth).get(bound) for bound in ranking.bounds}
            | ({"timed_bound": ranking.timed_bounds[-1]} if ranking.timed_bounds else {})
            for standing in ranking.standings
        ]
    if report.tags:
        names = ("model", "suite", "extraction", "compiler", "profile")
        return [
            {key: getattr(score, key) for key in names} | tag_record(one)
            for score, own in zip(report.scores, report.tags, strict=True)
            for one in own
        ]
    return _scores(report) or plain(report.usage)


def cost_record(score: Score) -> dict[str, float | None]:
    return {key: getattr(score, key) for key in ("cost", "cost_per_task", "cost_per_solved", "steps")}


def of_records(records: Sequence[Mapping[str, Any]]) -> Table:
    keys = list(dict.fromkeys(key for record in records for key in record))
    words = {key for record in records for key, value in record.items() if isinstance(value, str)}
    columns = [Column(key, ColumnKind.WORDS if key in words else ColumnKind.FIGURE) for key in keys]
    return Table("", columns, [[_cell(record.get(key)) for key in keys] for record in records])


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return Cell(str(value).lower())
    return Cell("" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value))


def _scores(report: Report) -> list[dict[str, Any]]:
    ks = sorted({1, *(k for score in report.scores for k in score.pass_at)})
    reasons = sorted(
        {(v, r) for score in report.scores for v, named in score.reasons_by_verdict.items() for r in named}
    )
    studies = {(study.model, study.suite, study.build): study for study in report.studies}
    built = {(study.model, study.suite, study.extraction): study for study in report.build_studies}
    usages = {usage.model: usage for usage in report.usage}
    records = []
    for score in report.scores:
        names = ("model", "suite", "extraction", "tasks", "tasks_in_suite", "samples", "judged", "cut_off")
        record: dict[str, Any] = {key: getattr(score, key) for key in names}
        for k in ks:
            low, high = score.intervals.get(k, (None, None))
            record |= {f"pass@{k}": score.pass_at.get(k), f"pass@{k}_low": low, f"pass@{k}_high": high}
        record |= {str(verdict): score.verdicts.get(verdict, 0) for verdict in Verdict}
        record |= {f"{v}:{reason}": score.reasons_by_verdict.get(v, {}).get(reason, 0) for v, reason in reasons}
        if speed := score.speed:
            record |= {"speedup": speed.speedup, "speedup_low": speed.low, "speedup_high": speed.high}
            record |= {f"at_least_{times:g}x": share for times, share in speed.at_least.items()}
            record |= {"reference_speedup": speed.reference_speedup, "share_of_reference": speed.share_of_reference}
        if study := studies.get((score.model, score.suite, score.build)):
            record |= {"spread": study.spread, "disagreements": len(study.disagreements)}
        if usage := usages.get(score.model):
            record |= {f"model_{key}": getattr(usage, key) for key in usage._fields[1:6]}
        record |= {"compiler": score.compiler, "profile": score.profile}
        if everywhere := built.get((score.model, score.suite, score.extraction)):
            low, high = everywhere.interval or (None, None)
            record |= {
                "available": score.available,
                "passes_everywhere": everywhere.passes_everywhere,
                "passes_everywhere_low": low,
                "passes_everywhere_high": high,
                "differing": len(everywhere.differing),
            }
        if repair := report.feedback_of(score):
            record |= flat_feedback_record(repair)
        records.append(record | cost_record(score))
    return records
