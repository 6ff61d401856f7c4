"""Tables, lines and code on a Rich console. All goes in as `Text`, so that no markup in it is obeyed."""

from collections.abc import Iterator
from dataclasses import replace

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from gauntlet_workers.contract import Verdict
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Table
from orchestrator.reports.text import one_line, printable

COLOURS: dict[str, str] = {
    Verdict.PASSED: "green",
    Verdict.WRONG_OUTPUT: "yellow",
    Verdict.COMPILE_ERROR: "red",
    Verdict.RUNTIME_ERROR: "magenta",
    Verdict.TIMEOUT: "blue",
    Verdict.MEMORY_LIMIT: "blue",
    Verdict.OUTPUT_LIMIT: "blue",
    Verdict.NO_CODE: "red",
    Verdict.UNJUDGED: "cyan",
}
_FOLDED_NAME = 24
_NAMES_SHARE = 0.65
_NARROWEST_WORDS = 20
_NARROWEST_ASIDE = 70
_LONGEST_HIGHLIGHTED = 100_000


def print_line(console: Console, line: str, style: str = "") -> None:
    """Wrapped at blanks on a terminal, and whole in a pipe, where it may be searched for."""
    console.print(Text(one_line(line), style), soft_wrap=not console.is_terminal)


def highlighted(console: Console, code: str, language: str | None) -> Text:
    text = Text(printable(code))
    if language and console.color_system and len(code) <= _LONGEST_HIGHLIGHTED:
        from rich.syntax import Syntax  # brings in Pygments, which a summary has no use for

        text = Syntax("", language, theme="ansi_dark", background_color="default").highlight(text.plain)
    text.rstrip()
    return text


def print_code(console: Console, code: str, language: str | None = None, numbered: bool = False) -> None:
    """Nothing is cropped or wrapped, so that a compiler's line and column can be found."""
    lines = highlighted(console, code, language).split(allow_blank=True)
    digits = len(str(len(lines)))
    shown = [Text.assemble((f"{n:>{digits}}  ", "dim"), line) if numbered else line for n, line in enumerate(lines, 1)]
    console.print(Text("\n").join(shown), soft_wrap=True)


def print_marked(console: Console, before: str, mark: str, after: str) -> None:
    """Printable text, wrapped. The mark has carets under it, which a pipe keeps as it does not keep a colour."""
    text = Text.assemble(before, (mark, "reverse"), after.rstrip())
    if not mark:
        text.rstrip()
    for line in text.wrap(console, console.width, overflow="fold"):
        spans = [(span.start, span.end) for span in line.spans if span.style == "reverse"]
        carets = [" " * cell_len(line.plain[:start]) + "^" * cell_len(line.plain[start:end]) for start, end in spans]
        line.rstrip()
        console.print(
            Text("\n").join([line, *(Text(one, "bold red") for one in carets[:1] if "^" in one)]), soft_wrap=True
        )


def print_table(console: Console, table: Table) -> None:
    """A table that is too wide comes in parts, each with the rows' names. No figure or name is ever cut short."""
    table = _with_short_titles(table, console.width)
    widths = _widths(table)
    console.print()
    print_line(console, table.title, "bold")
    for number, part in enumerate(_parts(console, table, widths)):
        if number:
            console.print()
        _print_unpadded(console, _drawn(table, part, console.width))
    for note in table.notes:
        print_line(console, note, "dim")


def _print_unpadded(console: Console, drawn: RichTable) -> None:
    """Rich fills each line with blanks, which would make short lines wrap wherever the text is pasted."""
    options = console.options.update_width(drawn.width or console.width)
    lines = [
        Text.assemble(*((segment.text, segment.style or "") for segment in line))
        for line in console.render_lines(drawn, options)
    ]
    for line in lines:
        line.rstrip()
    console.print(Text("\n").join(lines), soft_wrap=True)


def _text(cell: Cell) -> Text:
    style = f"{'bold ' * cell.strong}{COLOURS.get(cell.tone, '')}".strip()
    return Text("  " * cell.inset + one_line(cell.whole), style)


def _widths(table: Table) -> dict[int, int]:
    return {
        index: max([cell_len(one_line(column.title)), *(_text(row[index]).cell_len for row in table.rows)])
        for index, column in enumerate(table.columns)
    }


def _span(widths: dict[int, int], gap: int = 1) -> int:
    return sum(widths.values()) + gap * (len(widths) - 1)


def _of_kind(table: Table, widths: dict[int, int], *kinds: ColumnKind) -> dict[int, int]:
    return {index: width for index, width in widths.items() if table.columns[index].kind in kinds}


def _with_short_titles(table: Table, room: int) -> Table:
    """Numbers in place of models' names over the columns, where the names do not fit."""
    widths = _widths(table)
    series = _of_kind(table, widths, ColumnKind.SERIES)
    if _span(_of_kind(table, widths, ColumnKind.NAME, ColumnKind.FIGURE, ColumnKind.SERIES)) <= room:
        return table
    marks = {index: f"({number})" for number, index in enumerate(series, 1)}
    columns = [Column(marks.get(index, column.title), column.kind) for index, column in enumerate(table.columns)]
    legend = [f"{mark} {table.columns[index].title}" for index, mark in marks.items()]
    return replace(table, columns=columns, notes=[*legend, *table.notes])


def _parts(console: Console, table: Table, widths: dict[int, int]) -> Iterator[dict[int, int]]:
    """The columns of each part, with their widths."""
    room = console.width
    needed = {index: width for index, width in widths.items() if table.columns[index].kind is not ColumnKind.ASIDE}
    spare = room - _span(needed, gap=2) - 2
    if spare >= _NARROWEST_ASIDE:
        yield {index: needed.get(index, min(width, spare)) for index, width in widths.items()}
        return
    if table.whole and not console.is_terminal:
        yield needed
        return
    least = _narrowest(console, table, needed)
    names = _of_kind(table, least, ColumnKind.NAME)
    part = dict(names)
    for index in (index for index in least if index not in names):
        if len(part) > len(names) and _span(names) < room < _span(part | {index: least[index]}):
            yield _widened(part, needed, room)
            part = dict(names)
        part[index] = least[index]
    yield _widened(part, needed, room)


def _narrowest(console: Console, table: Table, widths: dict[int, int]) -> dict[int, int]:
    """A name that is folded over two lines cannot be searched for, so in a pipe it runs past the edge instead."""
    wrapped = widths | {
        index: min(width, max(_NARROWEST_WORDS, 0 if console.is_terminal else _longest_word(table, index)))
        for index, width in _of_kind(table, widths, ColumnKind.WORDS).items()
    }
    names = _of_kind(table, widths, ColumnKind.NAME)
    folded = wrapped | {index: min(width, _FOLDED_NAME) for index, width in names.items()}
    worth_folding = _span(folded) <= console.width or _span(names) > _NAMES_SHARE * console.width
    return folded if console.is_terminal and worth_folding else wrapped


def _longest_word(table: Table, index: int) -> int:
    return max((cell_len(word) for row in table.rows for word in _text(row[index]).plain.split()), default=0)


def _widened(part: dict[int, int], wanted: dict[int, int], room: int) -> dict[int, int]:
    part = dict(part)
    for index in part:
        part[index] = min(wanted[index], part[index] + max(0, room - _span(part)))
    return part


def _drawn(table: Table, part: dict[int, int], room: int) -> RichTable:
    gap = 1 if _span(part) <= room < _span(part, gap=2) else 2
    # The box puts one blank between columns, and the padding the other.
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, gap - 1, 0, 0), pad_edge=False)
    drawn.width = _span(part, gap)
    for index, width in part.items():
        column = table.columns[index]
        title = Text(one_line(column.title))
        drawn.add_column(title, justify="right" if column.numeric else "left", width=width, overflow="fold")
    for row in table.rows:
        drawn.add_row(*(_text(row[index]) for index in part))
    return drawn
