"""A reply that is a diff, applied to what the prompt showed. The original body is never the base: it is hidden.

A model sees excerpts and miscounts lines, so a hunk is placed by its text alone.
"""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.project_names import head_of, modules_in
from orchestrator.extraction.blocks import Block
from orchestrator.suites.wanted import Wanted

_HEADER = re.compile(r"diff |index |--- |\+\+\+ |\\ |\*\*\* [A-Z]|new file|deleted file")
_MOST_LINES = 5000


def with_diffs_applied(blocks: list[Block], wanted: Wanted) -> list[Block]:
    """The patched module comes first, so that a whole procedure elsewhere in the reply stands."""
    diffs = [block for block in blocks if _is_diff(block)]
    if not diffs or not wanted.shown:
        return blocks
    lines, apart = _base(wanted), []
    for hunk in (hunk for block in diffs for hunk in _hunks(block)):
        if (patched := _applied(hunk, lines)) is None:
            apart.append([line[1:] for line in hunk if line[0] != "-"])
        lines = patched or lines
    made = (replace(diffs[0], lines=own, fenced=True, native=True, foreign=False) for own in (lines, *apart))
    return [*made, *(block for block in blocks if block not in diffs)]


def _is_diff(block: Block) -> bool:
    marks = [line[:2] for line in block.lines if line.strip() and not _HEADER.match(line)]
    is_marked = block.fenced and all(mark[0] in " +-" for mark in marks)
    return len(marks) < _MOST_LINES and any(mark[0] in "+-" for mark in marks) and ("@@" in marks or is_marked)


def _hunks(block: Block) -> list[list[str]]:
    hunks, inside = [list[str]()], block.fenced
    for line in block.lines:
        if line.startswith("@@"):
            hunks, inside = [*hunks, []], True
        elif not block.fenced and line[:1] not in ("", " ", "+", "-"):
            inside = False
        elif inside and not _HEADER.match(line):
            hunks[-1].append(line if line[:1] in (" ", "+", "-") else f" {line}")
    return [hunk for hunk in hunks if any(line[0] != " " for line in hunk)]


def _base(wanted: Wanted) -> list[str]:
    file, shown = (wanted.around or "").split("\n"), wanted.shown.split("\n")
    for module in modules_in(outline_of(wanted.around or "", wanted.form)).values():
        first, last = module[0].statement.line, module[-1].statement.stop
        if first < wanted.line < last:
            return [*file[first - 1 : module[len(head_of(module))].statement.stop], *shown, file[last - 1]]
    return shown


def _applied(hunk: list[str], lines: list[str]) -> list[str] | None:
    """None if it belongs elsewhere. Lines that it takes for granted and that are not there are added too."""
    old = [at for at, line in enumerate(hunk) if line[0] != "+" and line[1:].strip()]
    matcher = SequenceMatcher(None, [_packed(hunk[at][1:]) for at in old], [*map(_packed, lines)], autojunk=False)
    places = {old[a + n]: b + n for a, b, size in matcher.get_matching_blocks() for n in range(size)}
    context = [at for at in old if hunk[at][0] == " " or at in places]
    if not any(len(_packed(lines[place])) > 5 for place in places.values()) or 3 * len(places) < len(context):
        return None
    firm = [at for at, line in enumerate(hunk) if line[0] != " " or at in places]
    done = min(places.values())
    result = lines[:done]
    for at in range(firm[0], firm[-1] + 1):
        if at in places:
            result, done = [*result, *lines[done : places[at] + (hunk[at][0] == " ")]], places[at] + 1
        elif hunk[at][0] != "-":
            result.append(hunk[at][1:])
    return [*result, *lines[done:]]


def _packed(line: str) -> str:
    return "".join(line.lower().split())
