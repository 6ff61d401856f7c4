"""Where a program can end itself. A plain `stop` exits with 0, as a program does that reaches its end."""

import re

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.grading import lexer
from gauntlet_workers.grading.outline import Clause, Role, ScopeKind, outline

_STOPS = re.compile(r"(?:error)?stop|call(?:exit|abort)(?:\(|$)")
_PLAIN_STOP = re.compile(r'stop(?:0++|(?:"")++)?$')
_C_EXITS = frozenset({"exit", "_exit", "_Exit", "quick_exit", "abort"})
_LABEL = re.compile(r"\d*+[ \t]*+")
_FREE_WIDTH = 132


def can_stop(source: str, form: SourceForm) -> bool:
    """Whether it has a `stop` or `error stop`, calls `exit` or `abort`, or binds one of C's exits."""
    return any(
        _STOPS.match(clause.code) if clause.role is Role.ACTION else _binds_exit(clause)
        for clause in outline(source, form)
    )


def without_final_stop(source: str, form: SourceForm) -> str:
    """The source with `continue` for a plain `stop` that ends its main program. Labels and line numbers stay."""
    executed = [
        clause
        for clause in outline(source, form)
        if clause.scope.kind is ScopeKind.MAIN and clause.role in (Role.ACTION, Role.ASSIGNMENT)
    ]
    if not executed or executed[-1].conditional or not _PLAIN_STOP.match(executed[-1].code):
        return source
    stop = executed[-1].statement
    lines = source.removeprefix("\ufeff").split("\n")
    written = _as_continue(lines[stop.line - 1 : stop.stop], stop, form)
    return "\n".join([*lines[: stop.line - 1], *written, *lines[stop.stop :]])


def _binds_exit(clause: Clause) -> bool:
    if clause.role is Role.ASSIGNMENT or "bind(c" not in clause.code:
        return False
    names = [name.strip() for name in clause.statement.strings]
    return not _C_EXITS.isdisjoint(names or [clause.scope.name])


def _as_continue(lines: list[str], stop: lexer.Statement, form: SourceForm) -> list[str]:
    """The statement's lines, with whatever shares them kept."""
    first, last = (lexer.fixed_line(line) if form is SourceForm.FIXED else None for line in (lines[0], lines[-1]))
    before = lines[0][: stop.column]
    if first and not before[first.column :].strip():
        before = before[: first.column]
    elif label := _LABEL.match(lines[0], stop.column):
        before += label[0]
    end = last.column + lexer.FIXED_WIDTH if last else None
    after = "" if stop.semicolon is None else lines[-1][stop.semicolon : end].rstrip()
    if len(lines) > 1:
        return [f"{before}continue", *[""] * (len(lines) - 2), after and " " * lexer.FIXED_MARGIN + after[1:]]
    written = f"{before}continue{after}"
    # `continue` is the longer word. Where it does not fit, a statement without a label can simply go.
    if len(written) > (end or _FREE_WIDTH) and not stop.text[0].isdigit():
        return [before + after[1:]]
    return [written]
