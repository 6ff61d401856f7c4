"""The suites that have names, and finding a suite by name or by path."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gauntlet_workers.contract import Language
from gauntlet_workers.errors import InputError
from gauntlet_workers.host.resources import data_path
from orchestrator.files import inputs
from orchestrator.suites.download import FORTRAN_HUMANEVAL, HUMANEVAL, MCEVAL, Download
from orchestrator.suites.files import load_file
from orchestrator.suites.languages import in_language
from orchestrator.suites.model import Suite


@dataclass(frozen=True)
class Listing:
    description: str
    source: Download | None  # None for a suite that ships whole
    load: Callable[[], Suite]

    @property
    def state(self) -> str:
        return "shipped" if self.source is None else "not fetched yet" if self.source.missing() else "fetched"


def _shipped(name: str) -> Suite:
    return load_file(data_path("benchmarks", "suites", name))


def _fortran_humaneval() -> Suite:
    suite = load_file(FORTRAN_HUMANEVAL.fetch() / "benchmark.json")
    return Suite(name="fortran-humaneval", scoring=suite.scoring, prompt=suite.prompt, tasks=suite.tasks)


def _verified() -> Suite:
    from orchestrator.suites.verified import correct

    return correct(_fortran_humaneval())


def _humaneval() -> Suite:
    suite = load_file(HUMANEVAL.fetch() / "HumanEval.jsonl.gz")
    return Suite(name="humaneval", language=suite.language, tasks=suite.tasks)


def _mceval() -> Suite:
    return load_file(MCEVAL.fetch() / "Fortran.jsonl").but(name="mceval")


CATALOG = {
    "fortran-native": Listing("Numerical work that Fortran is used for", None, lambda: _shipped("fortran-native")),
    "fortran-library": Listing(
        "Modules, LAPACK, OpenMP, files and old code", None, lambda: _shipped("fortran-library")
    ),
    "fortran-speed": Listing("Kernels to make faster than a baseline", None, lambda: _shipped("fortran-speed")),
    "fortran-agent": Listing("A simulation to speed up, modernise and mend", None, lambda: _shipped("fortran-agent")),
    "fortran-humaneval": Listing("Giulio Leonardi's benchmark, unchanged", FORTRAN_HUMANEVAL, _fortran_humaneval),
    "fortran-humaneval-verified": Listing("The same, corrected and with more tests", FORTRAN_HUMANEVAL, _verified),
    "humaneval": Listing("OpenAI's HumanEval, in Python", HUMANEVAL, _humaneval),
    "mceval": Listing("McEval's Fortran functions", MCEVAL, _mceval),
}


def load_suite(name: str | Path, relative_to: Path = Path(), language: Language | None = None) -> Suite:
    """A suite of the catalog if `name` is one's name, else the suite in that file or folder."""
    if isinstance(name, str) and name in CATALOG:
        return in_language(CATALOG[name].load(), language)
    path = Path(name) if Path(name) == inputs.STDIN else relative_to / os.path.expanduser(name)
    if path != inputs.STDIN and not os.path.exists(path):
        raise InputError(f"there is no suite or file {str(path)!r}. The named suites are {', '.join(CATALOG)}.")
    return in_language(load_file(path), language)


def fetch_suite(name: str, origin: Path | None) -> Path | None:
    """Make a named suite usable offline. Gives the folder of its files, or None if it needs none."""
    if name not in CATALOG:
        raise InputError(f"there is no suite {name!r}. The named suites are {', '.join(CATALOG)}.")
    source = CATALOG[name].source
    return source.fetch(origin) if source else None
