"""The submitter's side of Fortran Gauntlet. The names in `__all__` are its Python API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gauntlet_workers import __version__
from gauntlet_workers.errors import GauntletError, InputError, SetupError

if TYPE_CHECKING:
    from orchestrator.api import RunReport, load_run, score
    from orchestrator.scorer.results import ItemResult
    from orchestrator.scorer.scorer import Scorer
    from orchestrator.scores.pass_rates import Score

__all__ = [
    "GauntletError",
    "InputError",
    "ItemResult",
    "RunReport",
    "Score",
    "Scorer",
    "SetupError",
    "__version__",
    "load_run",
    "score",
]
_MODULES = {"ItemResult": "orchestrator.scorer.results", "Scorer": "orchestrator.scorer.scorer"}


def __getattr__(name: str) -> Any:
    """Imported on first use, since the command line passes through this module too."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, "orchestrator.api")), name)
