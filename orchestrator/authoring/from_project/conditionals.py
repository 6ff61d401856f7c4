"""The conditionals of cpp and fypp. Which branch a build takes is not known here, so each is read in some variant.

A loop of fypp's is a conditional of one branch.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

_DIRECTIVE = re.compile(r"(?! {5}#)[ \t]*+#(?!\{):?[ \t]*+(\w*+)(.*)")  # in column 6 it continues fixed form
_NEVER = re.compile(r"\s*+0\s*+(?:/[*/].*|!.*)?$")
_MOST_VARIANTS = 24
_UNREAD = ("def", "mute")  # what these enclose is not compiled where it stands
_OPENING = ("if", "ifdef", "ifndef", "for", "block", "call", *_UNREAD)
_CLOSING = tuple(f"end{word}" for word in _OPENING)


@dataclass(eq=False)
class _Branch:
    line: int  # of the directive that opens it
    dead: bool
    stop: int = 0  # of the directive that closes it
    inner: list[list["_Branch"]] = field(default_factory=list)
    read: bool = False

    def is_pending(self) -> bool:
        return not self.dead and (not self.read or any(one.is_pending() for group in self.inner for one in group))


class Conditionals:
    """Lines are counted from 1."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._code = list(lines)
        self._root = _Branch(0, dead=False)
        self._groups: list[list[_Branch]] = []
        opened: list[list[_Branch]] = []
        for number, word, rest in self._take_directives():
            dead = word in _UNREAD or (word in ("if", "elif") and _NEVER.match(rest) is not None)
            branch = _Branch(number, dead, len(lines))
            if word in _OPENING:
                group = [branch]
                (opened[-1][-1] if opened else self._root).inner.append(group)
                opened.append(group)
                self._groups.append(group)
            elif opened and word in ("elif", "else"):
                opened[-1][-1].stop = number
                opened[-1].append(branch)
            elif opened and word in _CLOSING:
                opened.pop()[-1].stop = number

    def variants(self) -> Iterator[list[str]]:
        """The file with one branch of each conditional. Directives and the other branches are blank lines."""
        for _ in range(_MOST_VARIANTS):
            if not self._root.is_pending():
                return
            lines, taken = list(self._code), [self._root]
            while taken:
                branch = taken.pop()
                branch.read = True
                for group in branch.inner:
                    alive = [one for one in group if not one.dead]
                    chosen = [one for one in alive if one.is_pending()][:1] or alive[:1]
                    taken += chosen
                    for other in group:
                        if other not in chosen:
                            lines[other.line : other.stop] = [""] * (other.stop - other.line)
            yield lines

    def marks(self) -> list[tuple[int, ...]]:
        """For each conditional, the lines of its directives from `#if` to `#endif`."""
        return [(*(branch.line for branch in group), group[-1].stop) for group in self._groups]

    def _take_directives(self) -> Iterator[tuple[int, str, str]]:
        """Blanks them, with their continuation lines, and C's comments too."""
        continued = commented = False
        for at, line in enumerate(self._code):
            directive = None if continued or commented else _DIRECTIVE.match(line)
            if commented or (line.lstrip().startswith("/*") and not line.startswith("     /")):
                self._code[at], commented = "", "*/" not in line
            elif directive or continued:
                self._code[at], continued = "", goes_on(line)
            if directive:
                yield at + 1, directive[1], directive[2]


def goes_on(directive: str) -> bool:
    """cpp continues one with a backslash, and fypp with an ampersand."""
    return directive.endswith("\\") or re.fullmatch(r"\s*+(?:#:|[^#\s]).*&\s*", directive) is not None


def balanced(first: int, last: int, marks: Sequence[tuple[int, ...]]) -> tuple[int, int]:
    """The least range around `first` to `last` that holds all of a conditional's directives, or none."""
    while True:
        cut = [one for one in marks if any(first <= line <= last for line in one)]
        wider = min([first, *(one[0] for one in cut)]), max([last, *(one[-1] for one in cut)])
        if wider == (first, last):
            return wider
        first, last = wider
