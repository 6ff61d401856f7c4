"""From a score or a sample to the link that leads to it."""

from collections.abc import Sequence

from orchestrator.records.runs import Row, Run
from orchestrator.reports.names import variant_name
from orchestrator.reports.tables.table import Cell, Link
from orchestrator.reports.text import some
from orchestrator.scores.pass_rates import Score


def to_score(run: Run, score: Score) -> Link:
    return Link(score.suite, score.model, variant_name(run.spec, score.extraction, score.build))


def to_sample(run: Run, row: Row) -> Link:
    return Link(
        row.suite, row.model, variant_name(run.spec, row.extraction, row.variant.build), row.task_id, row.sample
    )


def task_list(tasks: Sequence[str], limit: int | None, link: Link) -> Cell:
    return Cell(some(tasks, limit), tasks=tuple(link._replace(task=task) for task in tasks))
