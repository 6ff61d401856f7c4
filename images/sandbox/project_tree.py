"""A project's files in the scratch folder. Unpacking thousands costs more than a sample's build, so they are kept.

After a program, all is removed that is not as it was unpacked, and is unpacked again for the next. No program can set a
file's ctime. All is done as the program's user, and only while no process of a program is alive.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress

from scratch import as_program

_State = tuple[int, ...]
_LIST = ".names"


class KeptFiles:
    def __init__(self) -> None:
        self._files: dict[str, _State] = {}
        self._folders: dict[str, _State] = {}
        self._missing: set[str] = set()

    def __contains__(self, folder: str) -> bool:
        return folder in self._folders

    def __bool__(self) -> bool:
        return bool(self._folders)

    def unpack(self, archives: int, without: list[str], environment: dict[str, str]) -> None:
        """From tar archives that follow one another."""
        if not self or self._missing:
            _extract(archives, sorted(self._missing), environment)
        with as_program():
            for path, is_folder in [(path, False) for path in self._missing] if self else _entries("", None):
                (self._folders if is_folder else self._files)[path] = _state(path, is_folder)
            self._missing = set()
            for path in without:
                with suppress(FileNotFoundError):
                    os.unlink(path)

    def sweep(self) -> bool:
        """False if a folder has changed, and all must go."""
        self._missing, folders = set(self._files), set(self._folders)
        with suppress(OSError, RecursionError), as_program():
            for path, is_folder in _entries("", self._folders):
                if is_folder and path not in self._folders:
                    shutil.rmtree(path)
                elif _state(path, is_folder) == (self._folders if is_folder else self._files).get(path):
                    (folders if is_folder else self._missing).discard(path)
                elif is_folder:
                    return False
                else:
                    os.unlink(path)
            for path in self._folders:
                os.utime(path, (0, 0), follow_symlinks=False)
            return not folders
        return False


def _entries(folder: str, known: dict[str, _State] | None) -> Iterator[tuple[str, bool]]:
    """It enters only `known` folders, if there are any."""
    for entry in list(os.scandir(folder or ".")):
        path, is_folder = folder + entry.name, entry.is_dir(follow_symlinks=False)
        yield path, is_folder
        if is_folder and (known is None or path in known):
            yield from _entries(f"{path}/", known)


def _state(path: str, is_folder: bool) -> _State:
    found = os.lstat(path)
    return (found.st_ino, found.st_mode) if is_folder else (found.st_ino, found.st_ctime_ns, found.st_mtime_ns)


def _extract(archives: int, names: list[str], environment: dict[str, str]) -> None:
    """Those of these names, or else all."""
    with as_program(), open(_LIST, "wb") as listing:
        listing.write(os.fsencode("\0".join(names)))
    os.lseek(archives, 0, os.SEEK_SET)
    chosen = ["--no-recursion", "--no-wildcards", "--null", f"--files-from={_LIST}"] if names else []
    tar = shutil.which("tar", path=environment["PATH"]) or "tar"
    streams = [(os.POSIX_SPAWN_DUP2, archives, 0), (os.POSIX_SPAWN_DUP2, 2, 1)]
    command = [tar, "-xf", "-", "--ignore-zeros", "--no-same-owner", *chosen]
    if os.waitpid(os.posix_spawn(tar, command, environment, file_actions=streams, resetids=True), 0)[1]:
        raise RuntimeError("the project could not be unpacked")
    os.unlink(_LIST)
