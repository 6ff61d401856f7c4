"""What git would ignore. git itself is never run, since a repository's config can make it run any command."""

import os
import re
import struct
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Self

from dulwich.index import UnsupportedIndexFormat, read_index
from dulwich.object_format import SHA1, SHA256

from orchestrator.files.patterns import Patterns

_MAX_BYTES = 128 << 20
_MAX_PATH_BYTES = 4096


@dataclass(frozen=True)
class Ignored:
    """The rules that hold in one folder."""

    patterns: tuple[Patterns, ...] = ()  # the strongest first
    repository: Path | None = None
    tracked: frozenset[str] = frozenset()  # files and their folders, by path in the repository
    inside_ignored: bool = False  # only what is tracked counts here

    @classmethod
    def above(cls, folder: Path) -> Self:
        """The rules that reach `folder` from the repository around it. None do, if that ignores all of it."""
        rules = cls()
        root = next((parent for parent in (folder, *folder.parents) if os.path.exists(parent / ".git")), folder)
        for step in folder.relative_to(root).parts:
            rules, root = rules.within(root), root / step
            if rules.ignores(root, is_folder=True):
                return cls()
        return rules

    def within(self, folder: Path) -> Self:
        rules = replace(self, inside_ignored=self._match(folder, is_folder=True))
        if os.path.exists(folder / ".git"):
            own = _pointed_at(folder / ".git", "gitdir:") or folder / ".git"
            common = _pointed_at(own / "commondir", "") or own  # a linked worktree shares the rest with its main one
            files = _names_in_index(_read(own / "index"), _read(common / "config"))
            folders = {str(above) for inner in {name.rpartition("/")[0] for name in files} for above in _chain(inner)}
            patterns = Patterns(folder, _lines(common / "info" / "exclude"))
            rules = type(self)((patterns,), folder, frozenset(files | folders))
        if lines := _lines(folder / ".gitignore"):
            rules = replace(rules, patterns=(Patterns(folder, lines), *rules.patterns))
        return rules

    def ignores(self, path: Path, is_folder: bool) -> bool:
        if self.repository and path.relative_to(self.repository).as_posix() in self.tracked:
            return False
        return self._match(path, is_folder)

    def _match(self, path: Path, is_folder: bool) -> bool:
        matches = (patterns.match(path, is_folder) for patterns in self.patterns)
        return self.inside_ignored or next((match for match in matches if match is not None), False)


def _chain(folder: str) -> list[PurePosixPath]:
    return [PurePosixPath(folder), *PurePosixPath(folder).parents]


def _read(path: Path) -> bytes:
    """Nothing, unless it is a plain file: a FIFO would block, and git follows no link to a .gitignore either."""
    with suppress(OSError, ValueError):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                return file.read(_MAX_BYTES)
    return b""


def _lines(path: Path) -> list[str]:
    return _read(path).decode("utf-8-sig", "surrogateescape").splitlines()


def _pointed_at(path: Path, prefix: str) -> Path | None:
    lines = _lines(path)
    return path.parent / lines[0].removeprefix(prefix).strip() if lines else None


def _names_in_index(index: bytes, config: bytes) -> set[str]:
    """A damaged index gives the names before the damage. So does a path of 128 bytes in version 4, through dulwich."""
    names = set[str]()
    hashes = SHA256 if re.search(rb"(?i)objectformat\s*=\s*sha256", config) else SHA1
    with suppress(struct.error, ValueError, AssertionError, UnsupportedIndexFormat):
        for entry in takewhile(lambda entry: len(entry.name) <= _MAX_PATH_BYTES, read_index(BytesIO(index), hashes)):
            names.add(os.fsdecode(entry.name))
    return names
