"""Puts back the line marks that a build has taken out: `project_marks.py SOURCE ANSWER PROCEDURE`.

By those marks the compiler knows an answer's lines, for its hooks and in its messages. `cpp -P` removes them, and some
builds remove comments too, so the answer is found again by its procedure's name and by its lines.
"""

from __future__ import annotations

import os
import re
import sys
from difflib import SequenceMatcher

_GOES_ON = re.compile(r"[^!]*&\s*(?:!.*)?$")
_CONTINUES = re.compile(r" {5}[^\s0]|\t[1-9]")


def _headings(lines: list[str], name: str) -> list[int]:
    """With their continuation lines. Hooks in a namesake or an interface body do no harm."""
    heading = re.compile(rf"(?!\s*end)[^!]*\b(?:subroutine|function|procedure)\s*{re.escape(name)}\b", re.IGNORECASE)
    found: list[int] = []
    for at, line in enumerate(lines):
        follows = found[-1:] == [at - 1] and (_GOES_ON.match(lines[at - 1]) or _CONTINUES.match(line))
        if follows or (name.lower() in line.lower() and heading.match(line)):
            found.append(at)
    return found


def _solid(lines: list[str]) -> tuple[list[int], list[str]]:
    kept = [at for at, line in enumerate(lines) if line.strip() and not line.startswith("#")]
    return kept, ["".join(lines[at].split()) for at in kept]


def places(lines: list[str], answer: list[str], name: str) -> dict[int, int]:
    """For each of the lines that come from the answer, its index there."""
    if not (headings := _headings(lines, name)):
        return {}
    (ours, our_texts), (theirs, their_texts) = _solid(answer), _solid(lines)
    found: dict[int, int] = {}
    for change, start, stop, first, last in SequenceMatcher(None, our_texts, their_texts, False).get_opcodes():
        if change == "equal" or (change == "replace" and stop - start == last - first):  # a macro was expanded
            found.update(zip(theirs[first:last], ours[start:stop]))
    is_here = 3 * len(found) >= len(ours)
    return {**dict.fromkeys(headings, min(_headings(answer, name), default=0)), **(found if is_here else {})}


def main(source: str, answer: str, name: str) -> None:
    with open(source, encoding="latin-1") as theirs, open(answer, encoding="latin-1") as ours:
        lines = theirs.read().split("\n")
        found = places(lines, ours.read().split("\n"), name)
    for at, own in found.items():
        lines[at] = f'# {own + 1} "{answer}"\n{lines[at]}' + ("" if at + 1 in found else f'\n# {at + 2} "./{source}"')
    if found:
        status = os.stat(source)
        os.chmod(source, status.st_mode | 0o200)
        with open(source, "w", encoding="latin-1") as marked:
            marked.write("\n".join(lines) + "\n")
        os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))


if __name__ == "__main__":
    main(*sys.argv[1:])
