"""What tells of the hidden runs: the files that only their commands name, and their numbers."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from gauntlet_workers.contract import Project, ProjectRun
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.roles import is_build_file, is_source
from gauntlet_workers.grading.run_text import MASK, REAL, Number
from orchestrator.files.patterns import TOP, Patterns
from orchestrator.suites.editable import named_by

_TELLING_LINE = re.compile(r"\d\.\d{3}")


def hidden_files(project: Project, patterns: Sequence[str], holders: Iterable[str] = ()) -> list[str]:
    """`patterns` are as in .gitignore, so one with `!` shows a file again. The build's own files are hidden only so."""
    shown = named_by(project.files, [project.build, project.test, *(run.command for run in project.runs[:1])])
    by_commands = named_by(project.files, [run.command for run in project.runs[1:]]) - shown
    hidden = {name for name in (*by_commands, *holders) if not (is_source(name) or is_build_file(name))}
    for pattern in patterns:
        rule = Patterns(TOP, [pattern.removeprefix("!").removeprefix("./")])
        if not (matching := {name for name in project.files if rule.has(name)}):
            raise InputError(f"--hide {pattern} matches no file that travels. Give it as in .gitignore.")
        hidden = hidden - matching if pattern.startswith("!") else hidden | matching
    return sorted(hidden)


class HiddenNumbers:
    """Those of the hidden runs that the shown one does not print too."""

    def __init__(self, runs: Sequence[ProjectRun]) -> None:
        shown, hidden = (
            {" ".join(line.split()) for run in part for text in run.texts.values() for line, _ in text.lines}
            for part in (runs[:1], runs[1:])
        )
        self._lines = {line for line in hidden - shown if _TELLING_LINE.search(line)}
        known, own = (
            {Number.of(one).value for line in part for one in REAL.findall(line)} for part in (shown, self._lines)
        )
        self._values = sorted(own - known)
        self._digits = max(6, 4 + math.ceil(math.log10(len(self._values) + 1)))  # fewer would match by chance
        self._commands = {run.command for run in runs[1:]} - {run.command for run in runs[:1]}

    def holders(self, project: Project) -> list[str]:
        texts = ((name, content.decode("latin-1")) for name, content in project.files.items() if self._lines)
        outputs = {name for run in project.runs[1:] for name in (*run.texts, *run.digests)}
        return [name for name, text in texts if name in outputs or ("\0" not in text and self._is_in(text))]

    def censored(self, text: str, in_code: bool = False) -> str:
        """In code a number keeps its length, and stays a number."""

        def blank(found: re.Match[str]) -> str:
            return found[0] if not self._has(found[0]) else re.sub(r"\d", "0", found[0]) if in_code else MASK

        for command in sorted(self._commands, key=len, reverse=True):
            text = re.sub(rf"(?<![\w/]){re.escape(command)}(?![\w/])", "..." if in_code else MASK, text)
        return REAL.sub(blank, text)

    def _is_in(self, text: str) -> bool:
        has_line = any(" ".join(line.split()) in self._lines for line in text.split("\n"))
        return has_line or any(map(self._has, REAL.findall(text)))

    def _has(self, text: str) -> bool:
        if len(text) <= self._digits or len((number := Number.of(text)).digits.rstrip("0")) < self._digits:
            return False
        room = max(number.unit, number.value * 10.0 ** -(self._digits + 1))
        at = bisect_left(self._values, number.value - room)
        return at < len(self._values) and self._values[at] <= number.value + room
