"""Tables as floats that fit a page: a wide or long one comes in parts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from orchestrator.reports.render.latex.escape import escaped, size
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Table
from orchestrator.reports.text import slugs

# Widths are in digits of \footnotesize, each half an em. The standard classes have 81 across and 57 lines down.
_ACROSS, _DOWN, _GAP = 81, 46, 2
_WIDEST_NAME, _WIDEST_NAMES, _WIDEST_TITLE, _NARROWEST_WORDS = 30, 48, 14, 14
_LONGEST_NAME, _LONGEST_TEXT = 160, 1000
_FLOATS = 16  # LaTeX holds only so many that wait for a page

_HEAD = r"""% \input this in a paper that has \usepackage{booktabs}, or compile it alone.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\gauntletend{}\else
  \documentclass{article}\usepackage{booktabs}\begin{document}\def\gauntletend{\end{document}}
\fi"""

Widths = dict[int, float]


def latex_page(title: str, conclusions: Sequence[str], warnings: Sequence[str], tables: Iterable[Table]) -> str:
    told = [
        Table(f"{noun}s: {title}", [Column(noun, ColumnKind.WORDS)], [[Cell(one)] for one in sentences])
        for noun, sentences in (("Conclusion", conclusions), ("Warning", warnings))
        if sentences
    ]
    shown = [_clipped(table) for table in (*told, *tables)]
    labels = slugs(table.title for table in shown)
    floats = [part for table, label in zip(shown, labels, strict=True) for part in _floats(table, label)]
    blocks = [("\\clearpage\n" if n and not n % _FLOATS else "") + part for n, part in enumerate(floats)]
    return "\n\n".join([f"% {escaped(_short(title, _LONGEST_NAME))}\n{_HEAD}", *blocks, r"\gauntletend"]) + "\n"


def _short(text: str, limit: int) -> str:
    """TeX has limits on a line of its input and on the height of a box."""
    while size(text[: limit + 1]) > 1.5 * limit and not text[: limit + 1].isascii():
        text = f"{text[: min(len(text), limit) * 2 // 3]}..."
    return text if len(text) <= limit else f"{text[: limit // 2]}...{text[-limit // 2 :]}"


def _clipped(table: Table) -> Table:
    limits = [_LONGEST_TEXT if column.kind is ColumnKind.WORDS else _LONGEST_NAME for column in table.columns]
    return replace(
        table,
        title=_short(table.title, 2 * _LONGEST_NAME),
        columns=[column._replace(title=_short(column.title, _LONGEST_NAME)) for column in table.columns],
        rows=[[c._replace(text=_short(c.text, n)) for c, n in zip(row, limits, strict=True)] for row in table.rows],
        notes=[_short(note, _LONGEST_TEXT) for note in table.notes],
    )


def _floats(table: Table, label: str) -> Iterator[str]:
    parts = [(widths, rows) for widths in _column_parts(table) for rows in _row_parts(table, widths)]
    for number, (widths, rows) in enumerate(parts, 1):
        columns = {index: table.columns[index] for index in widths}
        titles = [_cell(column, Cell(column.title), widths[index], "b") for index, column in columns.items()]
        body = [[_cell(column, row[index], widths[index], "t") for index, column in columns.items()] for row in rows]
        part, suffix = (f" (part {number} of {len(parts)})", f":{number}") if parts[1:] else ("", "")
        notes = escaped(" ".join(table.notes), breakable=True) if number == 1 else ""
        yield "\n".join(
            [
                r"\begin{table}[htbp]",
                rf"\caption{{{escaped(table.title, breakable=True)}{part}}}\label{{tab:{label}{suffix}}}",
                r"\centering\footnotesize\setlength{\tabcolsep}{0.5em}\smallskip",
                rf"\begin{{tabular}}{{@{{}}{''.join('r' if c.numeric else 'l' for c in columns.values())}@{{}}}}",
                r"\toprule",
                " & ".join(titles) + r" \\",
                r"\midrule",
                *(" & ".join(cells) + r" \\" for cells in body),
                r"\bottomrule",
                r"\end{tabular}",
                *([rf"\par\smallskip\raggedright {notes}\par"] if notes else []),
                r"\end{table}",
            ]
        )


def _size(cell: Cell) -> float:
    return (
        size(cell.text) * (1.15 if cell.strong else 1)
        + 2 * cell.inset
        + (0.9 * size(cell.remark) + 0.6) * bool(cell.remark)
    )


def _cell(column: Column, cell: Cell, width: float, anchor: str) -> str:
    wraps = _size(cell) > width
    text = escaped(cell.text, wraps)
    text = r"\quad " * cell.inset + (rf"\textbf{{{text}}}" if cell.strong else text)
    text += rf" {{\scriptsize {escaped(cell.remark)}}}" if cell.remark else ""
    ragged = r"\raggedleft" if column.numeric else r"\raggedright"
    return rf"\parbox[{anchor}]{{{width / 2:.1f}em}}{{{ragged}\strut {text}\strut}}" if wraps else text


def _column_parts(table: Table) -> Iterator[Widths]:
    """Each part has the rows' names. The meanings of reasons are left out."""
    wanted = {
        index: max([min(size(column.title), _WIDEST_TITLE), *(_size(row[index]) for row in table.rows)])
        for index, column in enumerate(table.columns)
        if column.kind is not ColumnKind.ASIDE
    }
    caps = {ColumnKind.NAME: _WIDEST_NAME, ColumnKind.WORDS: _NARROWEST_WORDS}
    least = {index: min(width, caps.get(table.columns[index].kind, width)) for index, width in wanted.items()}
    names = {index: width for index, width in least.items() if table.columns[index].kind is ColumnKind.NAME}
    wanted = {n: max(width, min(size(table.columns[n].title), _WIDEST_NAME)) for n, width in wanted.items()}
    # Names wrap further if that keeps the table in one part.
    room = _ACROSS - (_span(least) - _span(names))
    room = (
        room
        if room >= _span({index: min(width, _NARROWEST_WORDS) for index, width in names.items()})
        else _WIDEST_NAMES
    )
    while names and _span(names) > room and max(names.values()) > 1:
        names[max(names, key=names.__getitem__)] -= 0.5
    part = dict(names)
    for index in (index for index in least if index not in names):
        if len(part) > len(names) and _span(part | {index: least[index]}) > _ACROSS + 0.01:
            yield _widened(part, wanted)
            part = dict(names)
        part[index] = least[index]
    yield _widened(part, wanted)


def _span(widths: Widths) -> float:
    return sum(widths.values()) + _GAP * (len(widths) - 1)


def _widened(part: Widths, wanted: Widths) -> Widths:
    part = dict(sorted(part.items()))
    for done, index in enumerate(sorted(part, key=lambda index: wanted[index] - part[index])):
        part[index] = min(wanted[index], part[index] + max(0, _ACROSS - _span(part)) / (len(part) - done))
    return part


def _row_parts(table: Table, widths: Widths) -> Iterator[list[Sequence[Cell]]]:
    def height(cells: Sequence[Cell]) -> int:
        return max(1 if _size(cells[n]) <= w else math.ceil(1.1 * _size(cells[n]) / w) for n, w in widths.items())

    around = height([Cell(column.title) for column in table.columns]) + size(" ".join(table.notes)) / _ACROSS
    part: list[Sequence[Cell]] = []
    left = room = max(_DOWN / 3, _DOWN - around)
    for row in table.rows:
        if part and height(row) > left:
            yield part
            part, left = [], room
        part.append(row)
        left -= height(row)
    yield part
