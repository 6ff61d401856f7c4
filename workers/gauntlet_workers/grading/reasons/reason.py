"""One row of the table of reasons."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from gauntlet_workers.contract import Verdict

OTHER = "other"
_QUOTED_NAME = re.compile(r"(?<!undefined reference to )'[\w.%]++'")


@dataclass(frozen=True)
class Reason:
    """A finer category of failure. One without patterns is set by code."""

    name: str
    verdicts: tuple[Verdict, ...]
    description: str
    patterns: tuple[str, ...] = ()  # regular expressions, searched for in a diagnostic's message


def first_match(reasons: Iterable[Reason], message: str) -> str:
    """The name of the first reason with a pattern in `message`."""
    # A variable may be called anything, `kind` and `format` too.
    message = _QUOTED_NAME.sub("'name'", message)
    # Case is ignored because gfortran's releases change it.
    fits = (r.name for r in reasons if r.patterns and re.search("|".join(r.patterns), message, re.IGNORECASE))
    return next(fits, OTHER)
