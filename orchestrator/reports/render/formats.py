"""A run's report as the text of a file."""

from gauntlet_workers.errors import InputError
from orchestrator.records.runs import Run
from orchestrator.reports.render.document import document, json_text
from orchestrator.reports.render.latex import latex_page
from orchestrator.reports.render.plain import csv_table, markdown_page, markdown_table
from orchestrator.reports.report import Report, load_report
from orchestrator.reports.tables.outline import tables
from orchestrator.reports.tables.race import winner_title
from orchestrator.reports.tables.run import provenance_table
from orchestrator.reports.tables.sheet import sheet
from orchestrator.reports.text import fenced, markdown
from orchestrator.store.reader import Reader


def render(store: Reader, run: Run, format: str, by_tag: bool = False) -> str:
    """The text ends with a line end."""
    match format:
        case "json":
            return json_text(document(store, run, by_tag))
        case "markdown":
            return _markdown(load_report(store, run, by_tag))
        case "latex":
            report = load_report(store, run, by_tag)
            return latex_page(report.title, report.warnings, [*tables(report), provenance_table(run)])
        case "csv":
            return csv_table(sheet(load_report(store, run, by_tag)))
        case "html":
            from orchestrator.reports.render.html.page import page  # brings in Jinja

            return page(store, load_report(store, run, by_tag))
        case _:
            raise InputError(f"there is no report format {format!r}. Choose json, markdown, csv, html or latex.")


def _markdown(report: Report) -> str:
    blocks = [markdown_table(table) for table in tables(report)]
    if report.winners:
        source = fenced(report.winners[0].program, report.run.spec.suites[0].rules.language)
        blocks += [f"## {markdown(winner_title(report.winners))}", source]
    return markdown_page(report.title, report.warnings, [*blocks, markdown_table(provenance_table(report.run))])
