"""What a forked child, such as a trainer's data loader, must let go of."""

import os
import threading
import weakref
from contextlib import suppress
from functools import cached_property, partial
from typing import Protocol

from gauntlet_workers.contract import Frozen


class _Stream(Protocol):
    def fileno(self) -> int: ...


_streams: "weakref.WeakSet[_Stream]" = weakref.WeakSet()


def keep_from_children(stream: _Stream) -> None:
    """A sandbox ends with its stream. A child's copy would keep it alive after its owner had closed it, or had died."""
    _streams.add(stream)


def _unlock_properties(model: type[Frozen]) -> None:
    """Before Python 3.12 a cached property has one lock for all objects, which a thread of the parent may have held."""
    for attribute in vars(model).values():
        if isinstance(attribute, cached_property) and hasattr(attribute, "lock"):
            attribute.lock = threading.RLock()
    for subclass in model.__subclasses__():
        _unlock_properties(subclass)


def _let_go() -> None:
    """The numbers stay taken, since the child's copies of the objects will close them some day."""
    if streams := list(_streams):
        _streams.clear()
        with open(os.devnull, "r+b") as nothing:
            for stream in streams:
                with suppress(OSError, ValueError):  # it is closed
                    os.dup2(nothing.fileno(), stream.fileno(), inheritable=False)


os.register_at_fork(after_in_child=_let_go)
os.register_at_fork(after_in_child=partial(_unlock_properties, Frozen))
