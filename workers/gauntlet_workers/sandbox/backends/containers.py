"""What Docker's and Podman's containers have in common: their limits, and the labels that say whose they are."""

import os
import resource
import signal
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from gauntlet_workers.contract import Limits
from gauntlet_workers.sandbox.backend import MAX_TASKS

OWNER_LABEL = "fortran-gauntlet.owner"
RUN_LABEL = "fortran-gauntlet.run"
SUPERVISOR_MIB = 32
KILLED = 128 + signal.SIGKILL
HIDE_CGROUPS = "mask=/sys/fs/cgroup"
"""In a container with no cgroup of its own, a neighbour's kill for memory would count as the program's."""
_ABANDONED_SECONDS = 300


def memory_bytes(limits: Limits) -> int:
    return (limits.memory_mib + SUPERVISOR_MIB) << 20


def pids_limit(runtime: str | None) -> int:
    """gVisor runs threads of its own in the container's cgroup, and dies when it may not start one."""
    return 16 * MAX_TASKS if runtime else MAX_TASKS


def podman_ulimits() -> dict[str, int]:
    """Podman's own are a million of each, and it starts nothing where it may not raise them that far."""
    most = resource.getrlimit(resource.RLIMIT_NPROC)[1]
    return {"nofile": 1024, "nproc": 4096 if most == resource.RLIM_INFINITY else min(most, 4096)}


def oom_kills() -> int:
    """How many processes this kernel has killed for want of memory, in any cgroup.

    Podman keeps no such fact about a container that has removed itself.
    """
    with suppress(OSError, ValueError):  # the engine is in a virtual machine
        words = Path("/proc/vmstat").read_bytes().split()
        return int(words[words.index(b"oom_kill") + 1])
    return 0


def labels_for(client: str) -> dict[str, str]:
    return {OWNER_LABEL: f"{_pid_space()}/{os.getpid()}", RUN_LABEL: client}


def is_abandoned(labels: Mapping[str, str], state: str, created: float) -> bool:
    """A running sandbox ends with its stream. This finds those whose owner died before they started."""
    return (state != "running" and time.time() - created > _ABANDONED_SECONDS) or _is_dead(labels[OWNER_LABEL])


def _pid_space() -> str:
    """Names the set of processes within which this one's id means something."""
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()}/{namespace.stat().st_ino if namespace.exists() else 0}"


def _is_dead(owner: str) -> bool:
    space, _, pid = owner.rpartition("/")
    if space != _pid_space() or not pid.isdigit():
        return False
    try:
        os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
