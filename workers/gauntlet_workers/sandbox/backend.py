"""What every kind of sandbox provides: a confined supervisor at the far end of a stream."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from gauntlet_workers.contract import Limits
from gauntlet_workers.host.resources import data_path

SCRATCH = "/sandbox/scratch"
SHARED = "/dev/shm"
TOOLS = "/sandbox/tools"
MAX_TASKS = 64
"""Processes and threads of one program."""
MAX_FILES, MAX_FILES_OF_A_PROJECT = 4096, 200_000
PROGRAM_USERS = range(61184, 65520)
"""The ids that systemd keeps free of accounts. Rootless engines map them."""
DEFAULT_COMPILER = "gfortran"


class SandboxKind(StrEnum):
    DOCKER = "docker"
    PODMAN = "podman"
    BUBBLEWRAP = "bubblewrap"
    APPTAINER = "apptainer"


@dataclass(frozen=True)
class SandboxSettings:
    """What differs between backends inside the sandbox."""

    path: str = "/usr/local/bin:/usr/bin:/bin"
    environment: dict[str, str] = field(default_factory=dict)
    process_rlimit: int | None = None


class Channel(Protocol):
    """The stream to one supervisor. Its methods raise OSError when the stream breaks or times out."""

    def write(self, data: bytes) -> None: ...

    def read(self, size: int, timeout: float) -> bytes: ...

    def stderr(self) -> str:
        """What the supervisor or its launcher wrote to stderr."""

    def ran_out_of_memory(self) -> bool:
        """Whether the kernel ended this sandbox for want of memory."""

    def close(self) -> None:
        """End the sandbox and wait until it is gone. May be called from any thread, and twice."""


class Backend(ABC):
    name: str
    settings: SandboxSettings
    image: str | None = None  # recorded with a run's results. Without one the tools are the host's, and may change
    description: str  # for `doctor`
    has_own_base = False  # its image is on a base that the user has named
    max_files = MAX_FILES
    for_projects: Callable[[], "Backend"]
    """The same with the tools of projects and MPI. Its image is built on the first call."""

    @abstractmethod
    def remedy(self) -> str:
        """What to try, now that a sandbox could not build a program."""

    @abstractmethod
    def start(self, limits: Limits, client: str) -> Channel: ...

    def sweep(self) -> int:
        """Remove the sandboxes that dead processes left behind, and count them. A child process leaves none."""
        return 0

    def guard(self, client: str) -> AbstractContextManager[None]:
        """If this process is killed meanwhile, nothing of the client's sandboxes waits for the next `sweep`."""
        return nullcontext()


def scratch_bytes(limits: Limits) -> int:
    """Scratch files live in memory, and count towards its limit."""
    return (limits.memory_mib << 20) // 2


def writable_folders(limits: Limits) -> list[str]:
    """Each is a tmpfs of `scratch_bytes`. Ranks pass their messages through SHARED."""
    return [SCRATCH, SHARED] if limits.ranks else [SCRATCH]


def program_user() -> int:
    """A user for one sandbox, so that sandboxes share none of the kernel's quotas for each user."""
    return secrets.choice(PROGRAM_USERS)


def sandbox_files() -> list[Path]:
    """The Dockerfile, and the code that runs inside a sandbox."""
    folder = data_path("images", "sandbox")
    return [folder / "Dockerfile", *sorted(folder.glob("*.py"))]


def sandbox_tools() -> dict[str, Path]:
    """The files of fpm, by their names under TOOLS. Debian 12 has no fpm, and an image's build may not reach PyPI."""
    from importlib import metadata

    try:
        files = metadata.files("fpm") or []
    except metadata.PackageNotFoundError:
        return {}
    wanted = [file for file in files if file.parts == ("fpm", "fpm") or file.parts[0] == "fpm.libs"]
    return {str(file): Path(file.locate()) for file in sorted(wanted)}
