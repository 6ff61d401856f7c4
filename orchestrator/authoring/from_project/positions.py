"""From the lexer's statements back to the characters in the file, and from new statements to lines."""

import re
from dataclasses import dataclass

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.outline import Clause
from orchestrator.authoring.from_project.procedures import Source, is_comment

_TOKEN = re.compile(r"""'[^']*+'|"[^"]*+"|!.*|[^\s&]""")
_FIXED_END = lexer.FIXED_MARGIN + lexer.FIXED_WIDTH
_FREE_END = 132


@dataclass(frozen=True)
class Written:
    """A statement's packed code, with the line and column of each character."""

    source: Source
    code: str
    places: list[tuple[int, int]]
    comments: list[str]

    @classmethod
    def of(cls, statement: lexer.Statement, source: Source) -> "Written | None":
        """None where a string or a conditional runs through its lines, or it has a Hollerith constant."""
        code, places, comments = "", [], []
        for number in range(statement.line, statement.stop + 1):
            line = source.lines[number - 1]
            if is_comment(line, source.form):
                continue
            fields = lexer.fixed_line(line) if source.form is SourceForm.FIXED else None
            start = max(fields.column if fields else 0, statement.column if number == statement.line else 0)
            stop = fields.column + lexer.FIXED_WIDTH if fields and not source.wide else len(line)
            if number == statement.stop and statement.semicolon is not None:
                stop = statement.semicolon
            for token in _TOKEN.finditer(line, start, stop):
                if token[0][0] == "!":
                    comments.append(line[token.start() :])
                else:
                    code += '""' if len(token[0]) > 1 else token[0].lower()
                    places += [(number, column) for column in dict.fromkeys((token.start(), token.end() - 1))]
        if code.lstrip("0123456789") != statement.packed:
            return None
        return cls(source, statement.packed, places[len(code) - len(statement.packed) :], comments)

    @classmethod
    def of_clause(cls, clause: Clause, source: Source) -> "Written | None":
        """A logical IF has two clauses, and a construct may have a name."""
        if (whole := cls.of(clause.statement, source)) is None:
            return None
        shift = len(whole.code) - len(clause.code) if whole.code.endswith(clause.code) else 0
        return cls(source, clause.code, whole.places[shift : shift + len(clause.code)], [])

    def text(self, start: int, stop: int) -> str:
        """That part of the code as its writer spelt it, on one line."""
        columns: dict[int, list[int]] = {}
        for number, column in self.places[start:stop]:
            columns.setdefault(number, []).append(column)
        return " ".join(self.source.lines[number - 1][found[0] : found[-1] + 1] for number, found in columns.items())

    def replaced(self, start: int, stop: int, text: str) -> tuple[int, str] | None:
        """The line with `text` for that part, and its number. None if the part is on two lines or `text` won't fit."""
        (number, left), (last, right) = self.places[start], self.places[stop - 1]
        line, sequence = self.source.lines[number - 1], ""
        end = max(_FREE_END, len(line))
        if self.source.wide:
            end = max(map(len, (one for one in self.source.lines if not is_comment(one, SourceForm.FIXED))))
        elif self.source.form is SourceForm.FIXED and (fields := lexer.fixed_line(line)):
            end = fields.column + lexer.FIXED_WIDTH
            line, sequence = line[:end], line[end:]
        rest = line[right + 1 :]
        code, mark, comment = rest.partition("  !")
        if mark and not code.strip():  # a comment that is in line with others stays so
            rest = " " * (len(code) + right + 1 - left - len(text)) + mark + comment
        new = (line[:left] + text + rest).rstrip()
        if number != last or len(new) > end:
            return None
        return number, new.ljust(end) + sequence if sequence else new


def margin_of(statement: lexer.Statement, source: Source) -> str:
    """The white space before a statement that stands where this one does."""
    line = source.lines[statement.line - 1]
    fields = lexer.fixed_line(line) if source.form is SourceForm.FIXED else None
    code = fields.code if fields else line
    return " " * (lexer.FIXED_MARGIN if source.form is SourceForm.FIXED else 0) + code[: -len(code.lstrip())][:20]


def as_lines(statement: str, form: SourceForm) -> list[str]:
    """A statement with its margin, continued where it is too long."""
    fixed = form is SourceForm.FIXED
    width, lines = _FIXED_END if fixed else _FREE_END - 1, []
    while len(statement) > width:
        comma = statement.rfind(",", width // 2, width) + 1
        cut = comma if comma and not re.search("""['"]""", statement) else width
        lines.append(statement[:cut] + ("" if fixed else "&"))
        statement = f"     &{statement[cut:]}"
    return [*lines, statement]
