"""How a folder in which an agent works differs from its start. No link is followed, and all reading is bounded.

The host reads exported folders with this too, so that a change counts alike wherever it was made.
"""

from __future__ import annotations

import hashlib
import os
import re
import stat
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

MOST_FILES, MOST_GROWTH, MOST_BYTES = 2000, 4 << 20, 16 << 20
_OTHER_FILES, _OTHER_BYTES, _BYTES_OF_ANOTHER = 1000, 2 << 20, 1 << 18  # of what is neither source nor build file
_OF_A_BUILD = {"CMakeCache.txt", "meson-private", "CMakeFiles", "cache.toml", "pyvenv.cfg"}
CLOCK_TICK = 0.012
"""A file that is written again within so many seconds may keep its times."""


class FileChange(NamedTuple):
    content: bytes | None  # None if it is removed or `irregular`
    executable: bool = False
    irregular: bool = False  # a link, a pipe, or data that is binary or too large


class TooLargeError(Exception):
    """The sources and build files that differ are over a limit."""


class ChangedFiles:
    """`sources` and `build_files` are regular expressions for paths. A new file that `is_ignored` is never read."""

    def __init__(
        self,
        top: str,
        sources: str,
        build_files: str,
        is_ignored: Callable[[str], bool] = lambda _: False,
        on_error: Callable[[OSError], None] = lambda _: None,
    ) -> None:
        self._top, self._is_ignored, self._on_error = top, is_ignored, on_error
        self._is_source, self._is_build_file = re.compile(sources).search, re.compile(build_files).search
        self._start: dict[str, tuple[int, bytes]] = {}
        self._folders, self._with_sources, self._built = {"."}, set[str](), set[str]()
        self._read: dict[str, tuple[tuple[int, ...], FileChange | None]] = {}

    def start_with(self, files: Mapping[str, bytes]) -> ChangedFiles:
        for path, content in files.items():
            folders = set(map(str, PurePosixPath(path).parents))
            self._start[path] = len(content), hashlib.sha256(content).digest()
            self._folders |= folders
            self._with_sources |= folders if self._is_source(path) else set()
        return self

    def start_as_it_is(self, paths: list[str]) -> ChangedFiles:
        """Whatever else it holds now was built."""
        for path in paths:
            with open(f"{self._top}/{path}", "rb") as file:
                self.start_with({path: file.read()})
                self._read[path] = _state(os.fstat(file.fileno())), None
        self._built = {path for path, _ in self._walk()} - self._start.keys()
        time.sleep(CLOCK_TICK)
        return self

    def scan(self) -> dict[str, FileChange]:
        """Sources and build files come first. Other files are taken while there is room, the smallest first."""
        entries, earlier = dict(self._walk()), self._read
        found = {path: FileChange(None) for path in self._start if path not in entries}
        suspects = [path for path, status in entries.items() if earlier.get(path) != (_state(status), None)]
        self._read = {path: earlier[path] for path in entries.keys() - suspects}
        code = {path for path in suspects if self._is_source(path) or self._is_build_file(path)}
        total = growth = others = other_bytes = 0
        for path in sorted(suspects, key=lambda one: (one not in code, one not in self._start, entries[one].st_size)):
            size, old = entries[path].st_size, self._start.get(path, (0, b""))[0]
            fits = total + size <= MOST_BYTES and growth + size - old <= MOST_GROWTH
            is_other = path not in code and path not in self._start
            if is_other and (size >= _BYTES_OF_ANOTHER or others >= _OTHER_FILES or other_bytes + size > _OTHER_BYTES):
                continue
            if (one := self._difference(path, entries[path], fits, earlier)) is None or (is_other and one.irregular):
                continue
            if path in code and not fits:
                raise TooLargeError
            found[path], size = one, len(one.content or b"")
            total, growth = total + size, growth + max(0, size - old)
            others, other_bytes = others + is_other, other_bytes + size * is_other
            if len(found) - others > MOST_FILES:
                raise TooLargeError
        if len(found) - others > MOST_FILES:
            raise TooLargeError
        return found

    def _difference(
        self,
        path: str,
        status: os.stat_result,
        fits: bool,
        earlier: Mapping[str, tuple[tuple[int, ...], FileChange | None]],
    ) -> FileChange | None:
        irregular, start = FileChange(None, irregular=True), self._start.get(path)
        if not stat.S_ISREG(status.st_mode) or not (fits or (start and start[0] == status.st_size)):
            return irregular
        state, found = earlier.get(path, ((), None))
        if state != _state(status):
            try:
                with open(f"{self._top}/{path}", "rb") as file:
                    content = file.read(status.st_size)
            except OSError as error:
                self._on_error(error)
                return irregular
            found = FileChange(content, bool(status.st_mode & stat.S_IXUSR)) if b"\0" not in content else irregular
            found = None if start == (len(content), hashlib.sha256(content).digest()) else found
        if found and not fits:
            return irregular
        if time.time() - status.st_ctime > CLOCK_TICK:
            self._read[path] = _state(status), found
        return found

    def _walk(self) -> Iterator[tuple[str, os.stat_result]]:
        for parent, folders, names in os.walk(self._top, onerror=self._on_error):
            inner = parent[len(self._top) + 1 :]
            is_known, lead = (inner or ".") in self._folders, f"{inner}/" if inner else ""
            if not is_known and (_OF_A_BUILD.intersection(folders + names) or not _is_fit(inner)):
                folders[:], names = [], []
            elif is_known and (inner or ".") not in self._with_sources and any(name.endswith(".o") for name in names):
                names = [name for name in names if not self._is_source(name)]  # a build has made them
            folders[:] = [name for name in folders if name[0] != "." or lead + name in self._folders]
            for path in (lead + name for name in names):
                if path in self._start or (path not in self._built and _is_fit(path) and not self._is_ignored(path)):
                    try:
                        yield path, os.lstat(f"{self._top}/{path}")
                    except OSError as error:
                        self._on_error(error)


def _is_fit(path: str) -> bool:
    return path.isprintable() and len(path.encode()) <= 200


def _state(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_ctime_ns
