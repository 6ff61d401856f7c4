"""Recognising a procedure's body elsewhere: in its other precisions, in renamed copies, and commented out."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.outline import NAME, Clause, Role
from orchestrator.authoring.from_project.comments import uncommented
from orchestrator.authoring.from_project.procedures import Procedure, Source, is_comment

_NUMBER = re.compile(r"(?<![\w$])(\d++)(?:\.0*+(?!\d)|(\.\d++))?(?:[edq][+-]?0++(?!\d))?(?:_\w++)?")
_TOKEN = re.compile(rf"{NAME}|\d++|\S")
_HEADING = re.compile(rf"(?!end)[\w(),=*]*?(?:subroutine|function|moduleprocedure){NAME}(?:\(.*)?$")
_END = re.compile(r"end(?:(?:subroutine|function|procedure)\w*+)?$")
_COMMONPLACE = re.compile(r"end\w*+$|else$|continue$|return$|contains$|exit$|cycle$|implicitnone$|$")
_TELLING = 16  # characters of a statement: one so long is seldom written twice by chance
_SAME_NAMES, _ANY_NAMES = 0.4, 0.6  # the shares of a body's runs of tokens that make a twin


class Body:
    """What a prompt about one procedure may not show."""

    def __init__(self, procedure: Procedure, source: Source) -> None:
        executed = _executed(procedure)
        lines = {at for clause in executed for at in range(clause.statement.line - 1, clause.statement.stop)}
        codes = {*(_plain(clause.code) for clause in executed), *(_code(source.lines[at], source.form) for at in lines)}
        self._codes = {code for code in codes if not _COMMONPLACE.match(code)}
        self._runs = _runs(procedure, named=True), _runs(procedure, named=False)

    def shows_in(self, other: Procedure, source: Source) -> bool:
        """Whether another procedure is a near copy, or has one of its longer statements."""
        lines = source.lines[other.first_line - 1 : other.last_line]
        codes = {*(_plain(clause.code) for clause in other.body), *(_code(line, source.form) for line in lines)}
        if any(len(code) >= _TELLING for code in codes & self._codes):
            return True
        named, unnamed = self._runs
        if len(named & _runs(other, named=True)) > _SAME_NAMES * len(named):
            return True
        theirs = _runs(other, named=False)
        return len(unnamed & theirs) > _ANY_NAMES * max(len(unnamed), len(theirs) / 2)

    def censored(self, lines: Sequence[str], form: SourceForm) -> list[str]:
        """Without procedures that are commented out, and without comments that repeat its statements."""
        kept: list[str] = []
        for commented, group in groupby(lines, lambda line: is_comment(line, form)):
            if not commented:
                kept += group
                continue
            run = _without_procedures(list(group), form)
            for _, part in groupby(run, lambda line: bool(uncommented(line, form).strip())):
                paragraph = list(part)
                others = [line for line in paragraph if _code(line, form) not in self._codes]
                copied = len(paragraph) - len(others)
                kept += others if copied < 2 or 3 * copied < len(paragraph) else []
        return kept


def _executed(procedure: Procedure) -> list[Clause]:
    roles = (Role.ASSIGNMENT, Role.ACTION, Role.STATEMENT_FUNCTION)
    return [clause for clause in (*procedure.head, *procedure.body) if clause.role in roles]


def _plain(code: str) -> str:
    """With numbers as they are in any precision."""
    return _NUMBER.sub(lambda number: number[1] + (number[2] or ""), code)


def _code(line: str, form: SourceForm) -> str:
    """What a line says, whether or not it is commented out."""
    text = uncommented(line, form) if is_comment(line, form) else line
    if form is SourceForm.FIXED and not is_comment(line, form) and (fields := lexer.fixed_line(line)):
        text = fields.code
    return _plain(lexer.code_of(text).replace(" ", "").strip("&$").lstrip("0123456789"))


def _runs(procedure: Procedure, *, named: bool) -> set[tuple[str, ...]]:
    """Each few tokens in a row. Without their names, all variables and procedures look alike."""
    tokens = []
    for clause in _executed(procedure):
        if not _COMMONPLACE.match(clause.code):
            code = _plain(clause.code)
            tokens += [*_TOKEN.findall(code if named else re.sub(NAME, "x", code)), ";"]
    size = 4 if named else 8
    return {tuple(tokens[at : at + size]) for at in range(max(1, len(tokens) - size + 1))}


def _without_procedures(comments: Iterable[str], form: SourceForm) -> list[str]:
    kept: list[str] = []
    start, mark = None, ""  # they stay at the first heading, since a procedure may have others inside it
    for line in comments:
        code = _code(line, form)
        if start is None and _HEADING.match(code) and _begins_as_code(line, form):
            start, mark = len(kept), _mark(line, form)
        kept.append(line)
        if start is not None and _END.match(code) and _mark(line, form) == mark:
            del kept[start:]
    return kept


def _mark(line: str, form: SourceForm) -> str:
    return line.removesuffix(uncommented(line, form)).strip()


def _begins_as_code(line: str, form: SourceForm) -> bool:
    """`This function computes the mean` is no heading, though it is one without its blanks."""
    text = lexer.code_of(uncommented(line, form))
    return re.search(rf"(?:function {NAME} ?\(|(?:subroutine|procedure) {NAME} ?(?:$|[(&]))", text) is not None
