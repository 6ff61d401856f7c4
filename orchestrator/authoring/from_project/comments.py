"""Which comments document a procedure, and which belong to its body. Lines are counted from 1."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from gauntlet_workers.contract import SourceForm
from orchestrator.authoring.from_project.procedures import Source, is_comment

_MARK = {
    SourceForm.FREE: re.compile(r"\s*+!++[<>$]?"),
    SourceForm.FIXED: re.compile(r"(?:[cC*]|\s*+!)[!*]*+[<>$]?"),
}
_FOLLOWS = re.compile(r"\s*+![!<](?!!)")  # FORD's and Doxygen's marks for what stands before
_BODY_BEGINS = re.compile("executable statement", re.IGNORECASE)
_DOCUMENTATION = 6  # lines of text: so many are more than a remark on the next statement


def uncommented(line: str, form: SourceForm) -> str:
    mark = _MARK[form].match(line)
    return line[mark.end() :] if mark else line


def within(after: int, before: int, source: Source) -> list[int]:
    """The comments and blank lines between two lines, but for those in a conditional that lies between them too."""
    hidden = [marks for marks in source.conditionals if after < marks[0] and marks[-1] < before]
    return [
        at
        for at in range(after + 1, before)
        if is_comment(source.lines[at - 1], source.form) and not any(marks[0] < at < marks[-1] for marks in hidden)
    ]


def above(line: int, source: Source) -> list[int]:
    """The comments between a line and the code before it."""
    found = [*takewhile(lambda at: is_comment(source.lines[at - 1], source.form), range(line - 1, 0, -1))]
    return _trimmed(found[::-1], source)


def below(line: int, source: Source) -> list[int]:
    """The comments that are marked as documenting what ends on this line."""
    return [*takewhile(lambda at: _FOLLOWS.match(source.lines[at - 1]), range(line + 1, len(source.lines) + 1))]


def in_header(
    spans: Sequence[tuple[int, int]], kept: Sequence[bool], start: int, source: Source, *, bare: bool
) -> Iterator[int]:
    """The comments among statements with these first and last lines, of which some are kept.

    The body begins on the line `start`. `bare` says that no statement before it declares anything.
    """
    for at, (_, stop) in enumerate(spans[:-1]):
        run = within(stop, spans[at + 1][0], source)
        own = below(stop, source)
        if _length(run, source) >= _DOCUMENTATION or (kept[at] and kept[at + 1]):
            yield from run
        elif kept[at]:  # what touches the next statement is about that
            apart = run[: len(run) - len(_last_paragraph(run, source))]
            yield from _trimmed(run if at == 0 else max(own, apart, key=len), source)
        elif kept[at + 1]:
            yield from run[len(own) :]
    stop = spans[-1][1]
    run = [*takewhile(lambda at: not _BODY_BEGINS.search(source.lines[at - 1]), within(stop, start, source))]
    own = below(stop, source) if kept[-1] else []
    apart = run[: len(run) - len(_last_paragraph(run, source))]
    if bare and not _length(apart, source) and run and not _text(run[-1], source):  # the one paragraph, set off
        apart = run
    yield from _trimmed(max(own, apart, key=len) if bare or _length(run, source) >= _DOCUMENTATION else own, source)


def _text(at: int, source: Source) -> str:
    return uncommented(source.lines[at - 1], source.form).strip()


def _length(run: list[int], source: Source) -> int:
    return sum(any(map(str.isalpha, _text(at, source))) for at in run)


def _last_paragraph(run: list[int], source: Source) -> list[int]:
    """With the empty comments that follow it."""
    empty = [*takewhile(lambda at: source.lines[at - 1].strip() and not _text(at, source), reversed(run))]
    return [*empty, *takewhile(lambda at: _text(at, source), reversed(run[: len(run) - len(empty)]))]


def _trimmed(run: list[int], source: Source) -> list[int]:
    """Without blank lines at its ends."""
    solid = [at for at in run if source.lines[at - 1].strip()]
    return [at for at in run if solid and solid[0] <= at <= solid[-1]]
