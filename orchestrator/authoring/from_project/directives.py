"""The directives of cpp and fypp without which a procedure's interface cannot be read."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from orchestrator.authoring.from_project.conditionals import goes_on
from orchestrator.authoring.from_project.procedures import Procedure, Source
from orchestrator.authoring.from_project.sources import INCLUDE

_DEFINITION = re.compile(r"\s*+#(?:\s*+define|:\s*+(?:set|def))\s++(\w++)")
_LOOP = re.compile(r"\s*+#:\s*+for\b")
_MOST_CHARS = 3000


def directives(procedure: Procedure, source: Source, sources: Sequence[Source], shown: Sequence[str]) -> list[str]:
    """What defines the macros in the `shown` lines, and then the loops that the procedure stands in."""
    around = (marks[0] for marks in source.conditionals if marks[0] < procedure.first_line < marks[-1])
    loops = [_whole(source.lines, line - 1) for line in around if _LOOP.match(source.lines[line - 1])]
    known: dict[str, str] = {}
    for lines in (*_included(source, sources), source.lines[: procedure.first_line]):
        for at, line in enumerate(lines):
            if line.lstrip().startswith("#") and (found := _DEFINITION.match(line)):
                known[found[1]] = _whole(lines, at)
    texts, wanted = [*loops, *(line for line in shown if not line.lstrip().startswith("!"))], list[str]()
    for text in texts:  # it grows
        for name in dict.fromkeys(re.findall(r"\w++", text)):
            if name in known and sum(map(len, wanted)) + len(known[name]) < _MOST_CHARS:
                wanted.append(known.pop(name))
                texts.append(wanted[-1])
    return [*reversed(wanted), *loops]


def _included(source: Source, sources: Sequence[Source]) -> Iterator[Sequence[str]]:
    by_name = {PurePosixPath(one.path).name: one for one in sources}
    waiting = [source]
    for one in waiting:  # it grows
        names = (PurePosixPath(name).name for name in INCLUDE.findall("\n".join(one.lines)))
        waiting += [by_name.pop(name) for name in names if name in by_name]
    return (one.lines for one in reversed(waiting[1:]))


def _whole(lines: Sequence[str], at: int) -> str:
    stop = next((stop for stop in range(at, len(lines)) if not goes_on(lines[stop])), len(lines))
    return "\n".join(lines[at : stop + 1]).strip()
