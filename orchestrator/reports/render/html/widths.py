"""How much room a table needs. The page has to know that without a script, and on paper."""

from rich.cells import cell_len

from orchestrator.reports.tables.table import ColumnKind, Table

# In pixels, as `tables.css` draws them.
_LETTER, _SMALL_LETTER, _PADDING, _INTERVAL, _NAME = 8.2, 6.8, 16, 180, 170
_PROSE = {ColumnKind.WORDS: 130, ColumnKind.ASIDE: 190}
_PHONE, _DESKTOP = 560, 1040


def least_width(table: Table) -> int:
    """With less, its rows are folded. On a desktop a table that is wider still is scrolled."""
    return round(min(_DESKTOP, max(_PHONE, sum(_column(table, n) + _PADDING for n in range(len(table.columns))))))


def _column(table: Table, place: int) -> float:
    column, cells = table.columns[place], [row[place] for row in table.rows]
    texts = [_LETTER * cell_len(cell.text) + 17 * bool(cell.tone or cell.inset) for cell in cells]
    title = 60 if column.kind is ColumnKind.SERIES else 7.5 * max(map(cell_len, column.title.split()), default=0)
    widest = max([title, *texts, *(_SMALL_LETTER * len(cell.remark) for cell in cells)])
    if place == table.main and any(cell.span for cell in cells):
        return _INTERVAL
    return min(widest, _NAME) if column.kind is ColumnKind.NAME else _PROSE.get(column.kind, widest)
