"""Reading a statement by its brackets, which need not balance."""

import re
from collections.abc import Iterator

_BRACKET = re.compile(r"[()\[\]]")
_BRACKET_OR_COMMA = re.compile(r"[()\[\],]")


def groups(code: str) -> Iterator[tuple[int, int]]:
    """Where each outermost pair of brackets opens and closes."""
    depth = start = 0
    for bracket in _BRACKET.finditer(code):
        if bracket[0] in "([":
            start = start if depth else bracket.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, bracket.start()


def emptied(code: str) -> str:
    """`a(i+1)=[1,2]` as `a()=[]`."""
    parts, at = [], 0
    for start, end in groups(code):
        parts.append(code[at : start + 1])
        at = end
    return "".join(parts) + code[at:]


def first_group(code: str) -> tuple[str, str]:
    """What is inside the first brackets, and what follows them."""
    start, end = next(groups(code), (len(code), len(code)))
    return code[start + 1 : end], code[end + 1 :]


def items(code: str) -> list[str]:
    """A list, split at the commas that are outside brackets."""
    found, at, depth = [], 0, 0
    for mark in _BRACKET_OR_COMMA.finditer(code):
        if mark[0] != ",":
            depth += 1 if mark[0] in "([" else -1
        elif not depth:
            found.append(code[at : mark.start()])
            at = mark.end()
    return [*found, code[at:]]


def item_spans(code: str, start: int, stop: int) -> list[tuple[int, int]]:
    """Where the items are of the list that is `code[start:stop]`."""
    spans = []
    for item in items(code[start:stop]):
        spans.append((start, start + len(item)))
        start += len(item) + 1
    return spans
