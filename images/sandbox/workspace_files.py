"""The files of a workspace, looked at after each command. Call it only while no process of a command is alive."""

from __future__ import annotations

import os

from changed_files import ChangedFiles, FileChange, TooLargeError
from framing import Header, Message
from scratch import as_program
from usage import folders

_LEAST_FREE_BYTES, _LEAST_FREE_FILES = 1 << 20, 100


class WorkspaceFiles:
    def __init__(self, request: Header) -> None:
        self._needed: list[str] = [request["folder"], request["needed"]]
        self._told: dict[str, FileChange] = {}
        with as_program():
            self._files = ChangedFiles(request["folder"], *request["patterns"]).start_as_it_is(request["paths"])

    def news(self, limits: Header) -> Message:
        """What differs from the last news, with null for a file that is as at the start again."""
        with as_program():
            if any(_is_full(folder, limits) for folder in folders):
                return {"spoilt": "full"}, []
            if not all(os.path.exists(path) and not os.path.islink(path) for path in self._needed):
                return {"spoilt": "removed"}, []
            try:
                now = self._files.scan()
            except TooLargeError:
                return {"too_large": True}, []
        new = {path: one for path, one in now.items() if self._told.get(path) != one}
        files = {path: [one.content is not None, *one[1:]] for path, one in new.items()}
        undone, self._told = dict.fromkeys(self._told.keys() - now.keys()), now
        return {"files": {**files, **undone}}, [one.content for one in new.values() if one.content is not None]


def _is_full(folder: str, limits: Header) -> bool:
    """Not every backend bounds a folder's size or its number of files."""
    room = os.statvfs(folder)
    free = min(room.f_bavail * room.f_frsize, limits["memory"] // 2 - (room.f_blocks - room.f_bfree) * room.f_frsize)
    return bool(free < _LEAST_FREE_BYTES or room.f_files - room.f_ffree + _LEAST_FREE_FILES > limits["files"])
