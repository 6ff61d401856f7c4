"""Fortran source as statements, without strings or comments. It accepts any text, since a reply may hold any."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_STRING_OR_COMMENT = re.compile(r"""'[^']*+'|"[^"]*+"|!.*""")
_NOT_EQUAL_OR_SAME = re.compile(rf"!=|{_STRING_OR_COMMENT.pattern}")


@dataclass(frozen=True)
class Statement:
    text: str  # as `code_of` gives it
    start: int  # the index of its first line, or of the comments above it
    stop: int


def code_of(line: str, keep_not_equal: bool = False) -> str:
    """One line in lower case with single blanks, its strings emptied and its comment removed.

    To a compiler `!=` begins a comment. `keep_not_equal` reads it as the operator that its writer meant.
    """
    pattern = _NOT_EQUAL_OR_SAME if keep_not_equal else _STRING_OR_COMMENT

    def replacement(token: re.Match[str]) -> str:
        if token[0][0] != "!":
            return '""'
        return "!=" if keep_not_equal and token[0] == "!=" else ""

    return " ".join(pattern.sub(replacement, line).lower().split())


def statements(lines: Sequence[str]) -> list[Statement]:
    """The statements of free-form source: continued lines are joined, and those with semicolons split."""
    found: list[Statement] = []
    parts: list[str] = []
    start = 0
    for stop, line in enumerate(lines, 1):
        text = code_of(line)
        if text:
            parts.append(text.strip("&"))
        if parts and (stop == len(lines) or (text and not text.endswith("&"))):
            for part in " ".join(" ".join(parts).split()).split(";"):
                if part.strip():
                    found.append(Statement(part.strip(), start, stop))
                    start = stop - 1
            parts, start = [], stop
    return found
