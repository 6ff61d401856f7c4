"""Which tables a report has, and in what order."""

from collections.abc import Iterator

from orchestrator.reports.report import Report
from orchestrator.reports.tables import scores as score_tables
from orchestrator.reports.tables.builds import build_tables, differing_tables
from orchestrator.reports.tables.feedback import feedback_tables
from orchestrator.reports.tables.race import race_tables
from orchestrator.reports.tables.run import usage_tables
from orchestrator.reports.tables.speed import speed_tables
from orchestrator.reports.tables.table import Table
from orchestrator.reports.tables.tags import tag_tables
from orchestrator.reports.tables.value import value_tables


def tables(report: Report, disagreements: int | None = None) -> Iterator[Table]:
    """`disagreements` limits what is listed for each model where strategies or builds disagree."""
    yield from value_tables(report.summary.found)
    if report.ranking:
        yield from race_tables(report.ranking)
    yield from score_tables.extraction_tables(report)
    yield from build_tables(report)
    yield from score_tables.leaderboards(report)
    yield from feedback_tables(report)
    yield from speed_tables(report)
    yield from tag_tables(report)
    yield from score_tables.failure_tables(report)
    yield from score_tables.disagreement_tables(report, disagreements)
    yield from differing_tables(report, disagreements)
    yield from usage_tables(report)
