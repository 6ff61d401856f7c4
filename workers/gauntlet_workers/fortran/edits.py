"""Putting statements of ours into a Fortran source, in either form."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer

_MARGIN = " " * lexer.FIXED_MARGIN
_LABEL = re.compile(r"(?:\d++[ \t]++)?")


class Insertion(NamedTuple):
    """Statements that run before another, also where that is reached by its label."""

    before: lexer.Statement
    statements: Sequence[str]
    outside: bool = False  # before its label and the comments above it, since one may open a parallel region


def inserted(source: str, file: str, insertions: Sequence[Insertion]) -> str:
    """Line marks keep the numbers of the lines, and the name `file`, in the compiler's messages."""
    lines, form = source.removeprefix("\ufeff").split("\n"), SourceForm.of(file)
    for statement, new, outside in sorted(insertions, key=lambda one: (-one.before.line, -one.before.column)):
        at, column = statement.line - 1, statement.column
        if outside and not lines[at][:column].rstrip().endswith(";"):
            at, column = statement.start, 0
        elif not outside and (label := _LABEL.match(lines[at], column)):
            column = label.end()
        head = lines[at][:column]
        if head.strip() and not head.rstrip().endswith(";"):  # a label
            fields = lexer.fixed_line(head) if form is SourceForm.FIXED else None
            head = f"{head[: fields.column if fields else None]}continue"
        rest = re.sub(r"[^\t]", " ", lines[at][:column]) + lines[at][column:]
        lines[at] = "\n".join([head.rstrip(), *(_MARGIN + one for one in new), f'# {at + 1} "{file}"', rest])
    return "\n".join(lines)
