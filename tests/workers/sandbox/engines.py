"""The kinds of sandbox that the tests run on, and ways to look at them."""

import glob
import os
import platform
import re
import shutil
import subprocess
from contextlib import closing, suppress
from pathlib import Path

from gauntlet_workers.contract import Limits
from gauntlet_workers.sandbox.backends.containers import RUN_LABEL
from gauntlet_workers.sandbox.session import Sandbox, Stage
from tests.support import ROOT

os.environ["PATH"] += f"{os.pathsep}{ROOT / '.tools' / 'apptainer' / 'bin'}"  # where `scripts/setup --tests` puts it

# Debian has no Apptainer, and a mirror of conda-forge may have none for Arm. On x86-64 a missing one is a failure.
APPTAINER = ["apptainer"] if platform.machine() == "x86_64" or shutil.which("apptainer") else []
_CONDA_PYTHON = ROOT / ".tools" / "python" / "bin" / "python"
CONDA_PYTHON = [str(_CONDA_PYTHON)] if platform.machine() == "x86_64" or _CONDA_PYTHON.exists() else []
ENGINES = ["podman", *APPTAINER]
KINDS = ["docker", "bubblewrap", *ENGINES]

# The kernel gives every network namespace one device for each tunnel module that is loaded.
TUNNELS = "tunl0|gre0|gretap0|erspan0|ip_vti0|ip6_vti0|sit0|ip6tnl0|ip6gre0"


def interfaces(backend):
    """The network interfaces that a command in one of the backend's sandboxes sees."""
    with closing(Sandbox(backend, Limits(), "interfaces")) as sandbox:
        (listing,) = sandbox.build([Stage({}, [["cat", "/proc/net/dev"]])], 20)
    return [name for name in re.findall(r"(\S+):", listing.stdout.decode()) if not re.fullmatch(TUNNELS, name)]


def descendants(pid):
    files = glob.glob(f"/proc/{pid}/task/*/children")  # pathlib's raises if the process ends meanwhile
    children = {int(child) for file in files for child in _read(Path(file)).split()}
    return children.union(*map(descendants, children))


def is_alive(pid):
    return _read(Path(f"/proc/{pid}/stat")).rpartition(") ")[2][:1] not in ("", "Z")


def _read(file):
    with suppress(OSError):  # the process has ended
        return file.read_text()
    return ""


def podman(*arguments):
    return subprocess.run(["podman", *arguments], capture_output=True, text=True, check=True).stdout


def podman_containers(run):
    return podman("ps", "--all", "--quiet", f"--filter=label={RUN_LABEL}={run}").split()


def small_system(root):
    """A base for images that has two programs."""
    programs = ["/bin/sh", "/usr/bin/env"]
    libraries = re.findall(r"(/\S+) \(", subprocess.run(["ldd", *programs], capture_output=True, text=True).stdout)
    for file in {*programs, *libraries}:
        (copy := root / file.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    for folder in ("tmp", "proc", "sys", "dev", "etc"):
        (root / folder).mkdir()
    return root
