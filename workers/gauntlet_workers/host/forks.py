"""Keeps the streams of sandboxes out of forked children, such as a trainer's data loaders.

A sandbox ends with its stream. A child that held a copy would keep it alive after its owner had closed it, or had died.
"""

import os
import weakref
from contextlib import suppress
from typing import Protocol


class _Stream(Protocol):
    def fileno(self) -> int: ...


_streams: "weakref.WeakSet[_Stream]" = weakref.WeakSet()


def keep_from_children(stream: _Stream) -> None:
    _streams.add(stream)


def _let_go() -> None:
    """The numbers stay taken, since the child's copies of the objects will close them some day."""
    if streams := list(_streams):
        _streams.clear()
        with open(os.devnull, "r+b") as nothing:
            for stream in streams:
                with suppress(OSError, ValueError):  # it is closed
                    os.dup2(nothing.fileno(), stream.fileno(), inheritable=False)


os.register_at_fork(after_in_child=_let_go)
