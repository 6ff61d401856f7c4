"""Patterns for paths, in the syntax of .gitignore."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path

TOP = Path("/")


class Patterns:
    """For paths that are met on the way down from `base`."""

    def __init__(self, base: Path, lines: Iterable[str]) -> None:
        from dulwich.ignore import Pattern, read_ignore_patterns  # slow to import, and most suites need none
        from dulwich.wildmatch import MalformedPattern

        self._base = base
        self._patterns: list[Pattern] = []
        for line in read_ignore_patterns(BytesIO(os.fsencode("\n".join(lines)))):
            with suppress(MalformedPattern):  # to git, a broken pattern matches nothing
                self._patterns.append(Pattern(line))

    def match(self, path: Path, is_folder: bool) -> bool | None:
        """By the last pattern that fits: False if it begins with `!`, and None if there is none."""
        name = os.fsencode(path.relative_to(self._base))
        return next((one.is_exclude for one in reversed(self._patterns) if one.matches(name, is_folder)), None)

    def has(self, file: str) -> bool | None:
        """For a file by its name from `base`, or else for the nearest of its folders that a pattern fits."""
        folders = Path(file).parents[:-1]
        steps = [(self._base / file, False), *((self._base / folder, True) for folder in folders)]
        return next((found for step in steps if (found := self.match(*step)) is not None), None)


def exactly(path: str) -> str:
    """The pattern for this path alone."""
    return "/" + re.sub(r"[\\*?\[]| $", r"\\\g<0>", path)
