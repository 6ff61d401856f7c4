"""Tables as Markdown and as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Table
from orchestrator.reports.text import markdown, spreadsheet


def markdown_page(title: str, conclusions: Sequence[str], warnings: Sequence[str], blocks: Iterable[str]) -> str:
    quoted = (f"> **Warning:** {markdown(warning)}" for warning in warnings)
    said = ["\n".join(f"- {_markdown_start(point)}" for point in conclusions)] if conclusions else []
    return "\n\n".join([f"# {markdown(title)}", *said, *quoted, *blocks]) + "\n"


def _markdown_start(text: str) -> str:
    """It may begin with a model's name, in which `1.` or `-` would begin a list, and blanks a block of code."""
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", markdown(text).lstrip())


def markdown_table(table: Table) -> str:
    lines = [
        [markdown(column.title) for column in table.columns],
        ["---:" if column.numeric else "---" for column in table.columns],
        *(list(map(_markdown_cell, table.columns, row)) for row in table.rows),
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    # A note may begin with a model's name, which must not begin a line: there `1.` or `-` has a meaning.
    notes = [f"Notes: {' '.join(map(markdown, table.notes))}"] if table.notes else []
    return "\n\n".join([f"## {markdown(table.title)}", grid, *notes])


def _markdown_cell(column: Column, cell: Cell) -> str:
    if column.kind is ColumnKind.ASIDE:
        pieces = enumerate(cell.text.split("`"))
        return "`".join(piece.replace("|", "\\|") if place % 2 else markdown(piece) for place, piece in pieces)
    text = markdown(cell.text).strip()
    return f"{f'**{text}**' if cell.strong and text else text} {markdown(cell.remark)}".strip()


def csv_table(table: Table) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(spreadsheet(column.title) for column in table.columns)
    for row in table.rows:
        cells = zip(table.columns, row, strict=True)
        writer.writerow(cell.text if column.numeric else spreadsheet(cell.text) for column, cell in cells)
    return text.getvalue()
