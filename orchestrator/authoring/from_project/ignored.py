"""What git would ignore. git itself is never run, since a repository's config can make it run any command."""

import os
import re
import struct
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self

from pathspec import GitIgnoreSpec

_MAX_BYTES = 128 << 20
_ENTRY_STAT_BYTES = 40  # of an entry of the index, before its hash
_EXTENDED_FLAG = 0x4000


class Patterns:
    """Lines in the syntax of .gitignore, for paths that are met on the way down from `base`."""

    def __init__(self, base: Path, lines: Iterable[str]) -> None:
        self._base = base
        self._patterns: list[tuple[re.Pattern[str], bool, bool]] = []
        for line in lines:
            line = line if line.endswith("\\ ") else line.rstrip()
            with suppress(ValueError, re.error):  # to git, a broken pattern matches nothing
                for pattern in GitIgnoreSpec.from_lines([line.removesuffix("/")]).patterns:
                    if pattern.regex and pattern.include is not None:
                        # pathspec also matches all that lies below a match, and so `!*/` would bring back every file.
                        itself = pattern.regex.pattern.replace("(?P<ps_d>/)", "(?!)")
                        self._patterns.append((re.compile(itself), pattern.include, line.endswith("/")))

    def match(self, path: Path, is_folder: bool) -> bool | None:
        """By the last pattern that fits: False if it begins with `!`, and None if there is none."""
        name = path.relative_to(self._base).as_posix()
        for regex, ignores, folders_only in reversed(self._patterns):
            if (is_folder or not folders_only) and regex.search(name):
                return ignores
        return None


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
            hash_bytes = 32 if re.search(rb"(?i)objectformat\s*=\s*sha256", _read(common / "config")) else 20
            files = _names_in_index(_read(own / "index"), hash_bytes)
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


def _names_in_index(index: bytes, hash_bytes: int) -> set[str]:
    """The format is that of gitformat-index(5), versions 2 to 4. A damaged index gives the names before the damage."""
    names, name, at = set[str](), b"", 12
    with suppress(struct.error, ValueError, IndexError):
        signature, version, count = struct.unpack_from(">4sII", index)
        for _ in range(count if signature == b"DIRC" else 0):
            (flags,) = struct.unpack_from(">H", index, at + _ENTRY_STAT_BYTES + hash_bytes)
            start = at + _ENTRY_STAT_BYTES + hash_bytes + (4 if flags & _EXTENDED_FLAG else 2)
            shared = b""
            if version == 4:  # a name begins with the number of bytes to drop from the one before
                dropped = index[start] & 0x7F
                while index[start] & 0x80 and dropped < len(name):
                    start += 1
                    dropped = (dropped + 1) << 7 | index[start] & 0x7F
                shared, start = name[: len(name) - dropped], start + 1
            end = index.index(b"\0", start)
            name = (shared + index[start:end])[:4096]
            names.add(os.fsdecode(name))
            at = end + 1 if version == 4 else at + ((end - at) // 8 + 1) * 8
    return names
