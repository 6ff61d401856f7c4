"""The kinds of sandbox that the tests run on."""

import os
import platform
import shutil

from tests.support import ROOT

os.environ["PATH"] += f"{os.pathsep}{ROOT / '.tools' / 'apptainer' / 'bin'}"  # where `scripts/setup --tests` puts it

# Debian has no Apptainer, and a mirror of conda-forge may have none for Arm. On x86-64 a missing one is a failure.
APPTAINER = ["apptainer"] if platform.machine() == "x86_64" or shutil.which("apptainer") else []
ENGINES = ["podman", *APPTAINER]
KINDS = ["docker", "bubblewrap", *ENGINES]
