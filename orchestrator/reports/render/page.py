"""Something to report, in any format. A run, a leaderboard and a comparison each say only what they hold."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.console import Console

from gauntlet_workers.errors import InputError
from orchestrator.reports.json_output import json_text
from orchestrator.reports.render.console import print_line, print_table
from orchestrator.reports.render.latex.page import latex_page
from orchestrator.reports.render.plain import csv_table, markdown_page, markdown_table
from orchestrator.reports.tables.sheet import of_records
from orchestrator.reports.tables.table import Table


class Page(ABC):
    title: str
    conclusions: Sequence[str]
    warnings: Sequence[str]

    @abstractmethod
    def tables(self, form: str) -> Iterable[Table]: ...

    @abstractmethod
    def document(self) -> Mapping[str, Any]: ...

    @abstractmethod
    def records(self) -> Iterable[Mapping[str, Any]]:
        """The rows of a spreadsheet."""

    def render(self, form: str) -> str:
        """The text of a file. It ends with a line end."""
        match form:
            case "json":
                return json_text(self.document())
            case "markdown":
                return markdown_page(self.title, self.conclusions, self.warnings, self.markdown())
            case "latex":
                return latex_page(self.title, self.conclusions, self.warnings, self.tables(form))
            case "csv":
                return csv_table(of_records(list(self.records())))
            case "html" if html := self.html():
                return html
        raise InputError(f"this report has no format {form!r}. Choose json, markdown, csv or latex.")

    def print_to(self, console: Console) -> None:
        print_line(console, self.title, "bold")
        for point in self.conclusions:
            print_line(console, f"- {point}")
        self.print_tables(console)
        if self.warnings:
            console.print()
        for warning in self.warnings:
            print_line(console, f"Warning: {warning}", "yellow")

    def print_tables(self, console: Console) -> None:
        for table in self.tables("table"):
            print_table(console, table)

    def markdown(self) -> list[str]:
        return list(map(markdown_table, self.tables("markdown")))

    def html(self) -> str | None:
        return None
