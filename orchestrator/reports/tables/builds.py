"""The tables of a run with several compilers or profiles: pass@1 under each, and the samples that differ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import Row
from orchestrator.reports.names import build_name
from orchestrator.reports.report import Report
from orchestrator.reports.tables.links import to_sample, to_score
from orchestrator.reports.tables.scores import UNAVAILABLE, by_suite, model_of, share_cell, subject
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Table, figure_columns
from orchestrator.reports.text import count, percent
from orchestrator.scores.build_study import failed


def build_tables(report: Report) -> Iterator[Table]:
    spec = report.run.spec
    for suite in by_suite(report):
        if studies := [study for study in report.build_studies if study.suite == suite]:
            studies.sort(key=lambda study: -(study.passes_everywhere or 0))
            titles = ["Passes everywhere", *(build_name(spec, build) for build in spec.builds)]
            rows = [
                [
                    Cell(model_of(report, study)),
                    share_cell(study.passes_everywhere, *(study.interval or (None, None)))._replace(span=None),
                    *(
                        Cell(percent(one.pass_at.get(1)), link=to_score(report.run, one))
                        if one.available
                        else UNAVAILABLE
                        for one in study.scores
                    ),
                ]
                for study in studies
            ]
            note = (
                "Passes everywhere: pass@1 where a sample must pass under every build that is available for its task."
            )
            columns = [Column("Model", ColumnKind.NAME), *figure_columns(*titles, main=titles[0])]
            yield Table(f"pass@1 by build on {suite}", columns, rows, [note])


def differing_tables(report: Report, limit: int | None = None) -> Iterator[Table]:
    """`limit` is on the samples of each table."""
    columns = [
        Column("Task", ColumnKind.NAME),
        Column("Sample"),
        *(Column(title, ColumnKind.WORDS, main=title == "Verdict") for title in ("Fails under", "Verdict", "Reason")),
    ]
    for study in report.build_studies:
        if not study.differing:
            continue
        notes = ["Each passes under another build. `orchestrator show` gives the diagnostics."]
        if limit is not None and len(study.differing) > limit:
            notes.append(f"These are the first {limit}. `report --format markdown` lists them all.")
        rows = [row for entries in study.differing[:limit] for row in _failures(report, entries)]
        title = f"Builds disagree on {count(len(study.differing), 'sample')}: {subject(report, study)}"
        yield Table(title, columns, rows, notes)


def _failures(report: Report, entries: Sequence[Row]) -> Iterator[list[Cell]]:
    """A row for each way in which the sample fails."""
    alike: dict[tuple[Verdict, str], list[Row]] = defaultdict(list)
    for row in failed(entries):
        alike[row.verdict, row.reason or ""].append(row)
    for (verdict, reason), rows in alike.items():
        link, names = to_sample(report.run, rows[0]), (build_name(report.run.spec, row.variant.build) for row in rows)
        sample = [Cell(rows[0].task_id, link=link), Cell(str(rows[0].sample))]
        yield [*sample, Cell(", ".join(names)), Cell(verdict, verdict), Cell(reason, link=link)]
