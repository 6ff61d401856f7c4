"""Where the store and the fetched suites are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    chosen = os.environ.get("ORCHESTRATOR_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("fortran-gauntlet")
