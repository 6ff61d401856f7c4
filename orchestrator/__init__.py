"""The submitter's side of Fortran Gauntlet. The names in `__all__` are its Python API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gauntlet_workers import __version__
from gauntlet_workers.errors import GauntletError, InputError, SetupError

if TYPE_CHECKING:
    from orchestrator.api import RunReport, load_run, score
    from orchestrator.scores.pass_rates import Score

__all__ = ["GauntletError", "InputError", "RunReport", "Score", "SetupError", "__version__", "load_run", "score"]


def __getattr__(name: str) -> Any:
    """Imported on first use, since the command line passes through this module too."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("orchestrator.api"), name)
