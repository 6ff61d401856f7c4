"""Where the shipped data is: the repository's `benchmarks/` and `images/`, as installed."""

from importlib.resources import files
from pathlib import Path


def data_path(folder: str, *parts: str) -> Path:
    """A shipped file or folder, such as `data_path("benchmarks", "suites")`."""
    return Path(str(files("fortran_gauntlet_data") / folder), *parts)
