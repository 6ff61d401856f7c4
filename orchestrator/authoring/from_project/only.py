"""`--only`: which procedures are wanted, and the files that must be read for them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.procedures import Procedure
from orchestrator.files.patterns import TOP, Patterns

_PROCEDURE = re.compile(rb"(?:subroutine|function|procedure)[ \t]++(\w++)[ \t]*+(?:[($&!\r\n])")
_MODULE = re.compile(rb"module(?: *+\([\w: ]++\))?[ \t]++(\w++)[ \t]*+[!\r\n]")
_WORD = re.compile(rb"[a-z]\w*+")


class Only:
    """A pattern is for a path, as in .gitignore, or for the name of a procedure, a module or a task. None means all."""

    def __init__(self, patterns: Sequence[str] = (), folder: Path = Path()) -> None:
        self._patterns = {given: _inside(given, folder) for given in patterns}
        self._paths = {given: Patterns(TOP, [pattern]) for given, pattern in self._patterns.items()}
        self._unmatched = dict.fromkeys(patterns)

    def files_to_read(self, files: Mapping[str, bytes], includers: Mapping[str, str]) -> list[str]:
        """Those that may hold a wanted procedure, and those that its prompt may draw on."""
        if not self._patterns:
            return list(files)
        texts = {path: content.lower() for path, content in files.items()}
        modules, procedures = (
            {path: set(pattern.findall(text)) for path, text in texts.items()} for pattern in (_MODULE, _PROCEDURE)
        )
        ends = [re.sub(r"-\d+$", "", pattern.lower().rpartition(".")[2]) for pattern in self._patterns.values()]

        def is_wanted(path: str) -> bool:
            names = (one.decode().rstrip("_") for one in modules[path] | procedures[path])
            return bool(self._by_path(path)) or any(fnmatchcase(name, end) for name in names for end in ends)

        chosen = set(filter(is_wanted, files))
        own = {name for path in chosen for name in procedures[path]}
        namesakes = {path for path in files if not own.isdisjoint(procedures[path])}  # they decide the ids
        for step in range(3):  # what it uses, what that uses, and what that includes
            chosen |= {includers[path] for path in chosen if path in includers}
            words = {word for path in chosen for word in _WORD.findall(texts[path])}
            chosen |= {path for path in includers if Path(path).stem.lower().encode() in words}
            named = {path: modules[path] or (procedures[path] if step == 0 else set()) for path in files}
            chosen |= {path for path in files if not words.isdisjoint(named[path])}
        chosen |= namesakes
        return [path for path in files if path in chosen]

    def has_file(self, path: str) -> bool:
        return not self._patterns or bool(self._by_path(path))

    def note_files(self, paths: Iterable[str]) -> None:
        """A file with no procedure may be wanted too."""
        for given in (given for path in paths for given in self._by_path(path)):
            self._unmatched.pop(given, None)

    def has(self, procedure: Procedure, task_id: str) -> bool:
        names = (task_id, task_id.partition("-")[0], procedure.name, procedure.module or "")
        by_name = [given for given, one in self._patterns.items() if any(fnmatchcase(n, one.lower()) for n in names)]
        matching = [*self._by_path(procedure.file), *by_name]
        for given in matching:
            self._unmatched.pop(given, None)
        return bool(matching) or not self._patterns

    def require_matches(self, known: Sequence[str]) -> None:
        """Once `has` has seen every procedure."""
        for given in self._unmatched:
            close = get_close_matches(self._patterns[given].lower().lstrip("/"), known, 1)
            raise InputError(
                f"--only {given} matches no procedure outside the project's tests, examples and dependencies. "
                + (f"Did you mean {close[0]}?" if close else "Give a file, a folder, a module or a procedure's name.")
            )

    def _by_path(self, path: str) -> list[str]:
        return [given for given, one in self._paths.items() if one.has(path)]


def _inside(pattern: str, folder: Path) -> str:
    """A shell completes paths from where it stands, and not from the project's folder."""
    path, root = Path(pattern).resolve(), folder.resolve()
    if "/" in pattern and path.is_relative_to(root) and path.exists() and not (root / pattern.lstrip("/")).exists():
        return "*" if path == root else f"/{path.relative_to(root)}"
    return "*" if pattern == "." else pattern.removeprefix(".") if pattern.startswith("./") else pattern
