"""Which of a project's files a change may touch."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import translate

from gauntlet_workers.contract import Project
from gauntlet_workers.fortran.project_names import looks_like_a_test
from gauntlet_workers.fortran.roles import is_build_file, is_document, is_source
from orchestrator.files.patterns import TOP, Patterns

_SETS_FLAGS = re.compile(rb"(?m)^[ \t]*+(?:export )?(?:F|FC|F77|F90|LD|C|CPP)_?(?:FLAGS|OPTIM|OPTS)\w*+ ?[:+?]?=")
_WORD = re.compile(r"[\w./+*?-]++")


def named_by(paths: Iterable[str], commands: Iterable[str | None]) -> set[str]:
    """A command may have changed its folder, so a path's end is enough."""
    return set(filter(_naming(commands, with_folders=True).match, paths))


def sets_flags(content: bytes) -> bool:
    return _SETS_FLAGS.search(content, 0, 1 << 16) is not None


def _naming(commands: Iterable[str | None], with_folders: bool) -> re.Pattern[str]:
    words = {re.sub(r"^(?:\.\.?/)++", "", word).strip("/") for one in commands for word in _WORD.findall(one or "")}
    ends = [end for word in words if re.search(r"\w", word) for end in (word, f"{word}/*")[: 1 + with_folders]]
    return re.compile("|".join(translate(form) for end in ends for form in (end, f"*/{end}")) or "(?!)")


class Editable:
    """`patterns` are as in .gitignore. Where there are none, or all begin with `!`, the rest is as by default."""

    def __init__(self, project: Project, tree: Mapping[str, bytes], patterns: Sequence[str], with_build: bool) -> None:
        self._tree, self._with_build = tree, with_build
        self._own, self._generated = Patterns(TOP, patterns), Patterns(TOP, project.generated)
        self._by_default = all(pattern.startswith("!") for pattern in patterns)
        self._fixed = {*project.hidden, *project.links}
        self._of_build = _naming([project.build], with_folders=False)
        self._of_judge = _naming([project.test, *(run.command for run in project.runs)], with_folders=False)

    def __contains__(self, path: str) -> bool:
        if path in self._fixed or self.is_generated(path):
            return False
        return own if (own := self._own.has(path)) is not None else self._by_default and self._is_by_default(path)

    def is_generated(self, path: str) -> bool:
        return path not in self._tree and bool(self._generated.has(path))

    def _is_by_default(self, path: str) -> bool:
        """Any other file that is there may be a run's input or a test's right output."""
        if is_build_file(path):
            return self._with_build
        if looks_like_a_test(path, self._tree.get(path, b"")):
            return False
        if is_source(path):
            return True
        builds = path not in self._tree or bool(self._of_build.match(path)) or sets_flags(self._tree[path])
        return ((builds and self._with_build) or is_document(path)) and not self._of_judge.match(path)
