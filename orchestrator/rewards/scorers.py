"""A process's scorers: one for each choice of settings, made on first use and closed at exit.

A reward function holds only its settings. So it pickles, and a copy in another process gets a scorer of its own.
"""

import atexit
import os
import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.records.spec import PLACEMENT_VARIABLES
from orchestrator.rewards.remote import Remote
from orchestrator.scorer.results import ItemResult

if TYPE_CHECKING:
    from orchestrator.scorer.scorer import Scorer

_PATIENCE_SECONDS = 30
SERVER_KEYWORDS = {"url", "token", "patience"}
_open: "dict[tuple[int, str], Scorer | Remote]" = {}  # a parent's stay here after a fork, untouched
_lock = threading.Lock()


def check(settings: Mapping[str, Any]) -> None:
    """Raises InputError for settings that cannot work. It starts nothing."""
    _scorer(settings)


def score(settings: Mapping[str, Any], items: Sequence[Mapping[str, Any]], partial: bool) -> list[ItemResult]:
    return _scorer(settings).score(items, partial) if items else []


def _scorer(settings: Mapping[str, Any]) -> "Scorer | Remote":
    given = {key: value for key, value in settings.items() if value is not None}
    if "url" not in given and os.environ.get("ORCHESTRATOR_URL"):
        given["url"] = os.environ["ORCHESTRATOR_URL"]
    if "url" in given:
        given.setdefault("token", os.environ.get("ORCHESTRATOR_TOKEN"))
    variables = [os.environ.get(name) for name in PLACEMENT_VARIABLES.values()]
    key = os.getpid(), repr((sorted(given.items()), variables))
    with _lock:
        if key not in _open:
            _open[key] = _new(given)
        return _open[key]


def _new(settings: dict[str, Any]) -> "Scorer | Remote":
    if "url" in settings:
        if others := settings.keys() - SERVER_KEYWORDS:
            raise InputError(
                f"{inputs.listed(sorted(others))} cannot go with `url` or ORCHESTRATOR_URL: a server has the "
                "limits and sandboxes that it was started with."
            )
        return Remote(str(settings["url"]), settings["token"], settings.get("patience", _PATIENCE_SECONDS))
    if others := settings.keys() & SERVER_KEYWORDS:
        raise InputError(f"{inputs.listed(sorted(others))} is for a server. Name one with url=.")
    from orchestrator.scorer.scorer import Scorer

    return Scorer(**settings)


@atexit.register
def close() -> None:
    with _lock:
        ours = [_open.pop(key) for key in list(_open) if key[0] == os.getpid()]
    for scorer in ours:
        scorer.close()


def _unlock() -> None:
    """Another thread may have held the lock at the fork, and that thread is not in the child."""
    global _lock
    _lock = threading.Lock()


os.register_at_fork(after_in_child=_unlock)
