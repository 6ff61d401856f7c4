"""The suites that a scorer's items may name."""

import os
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from gauntlet_workers.contract import Language
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.records.spec import Options, SuiteUse
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.model import Suite

Source = str | os.PathLike[str]
Offered = Mapping[str, Source] | Iterable[Source]
_KEPT = 16


class UsedSuite(NamedTuple):
    suite: Suite
    use: SuiteUse


class Suites:
    """Those that are `offered` are read at once, and no others ever. Without an offer, any is read on first use."""

    def __init__(self, offered: Offered | None, options: Options, language: Language | None) -> None:
        self._load = lru_cache(_KEPT)(partial(_load, options=options, language=language))
        self.offered = None if offered is None else self._read(offered)

    def get(self, name: object) -> UsedSuite:
        if self.offered is None:
            return self._load(_source(name))
        if isinstance(name, str) and name in self.offered:
            return self.offered[name]
        known = f"It has {inputs.listed(self.offered)}." if self.offered else "It was started with none."
        raise InputError(f"this scorer has no suite {name!r:.80}. {known}")

    def _read(self, offered: Offered) -> dict[str, UsedSuite]:
        if isinstance(offered, Mapping):
            return {name: self._load(_source(source)) for name, source in offered.items()}
        named: dict[str, UsedSuite] = {}
        for source in [offered] if isinstance(offered, str | os.PathLike) else offered:
            used = self._load(_source(source))
            if named.setdefault(used.suite.name, used).use != used.use:
                raise InputError(f"two of the suites are called {used.suite.name}. Give each a name of its own.")
        return named


def _source(name: object) -> str | Path:
    if not isinstance(name, str | os.PathLike) or os.fspath(name) in ("", "-") or "\0" in os.fspath(name):
        raise InputError("`suite` must be a suite's name or path.")
    return name if isinstance(name, str) else Path(name)


def _load(source: str | Path, options: Options, language: Language | None) -> UsedSuite:
    suite = load_suite(source, language=language)
    return UsedSuite(suite, SuiteUse.of(suite, options))
