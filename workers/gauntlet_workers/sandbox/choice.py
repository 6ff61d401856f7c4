"""Which sandbox to use. There is no choice of none."""

import threading
import time
from collections.abc import Callable
from functools import partial

from gauntlet_workers.contract import Frozen
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.sandbox.backend import DEFAULT_COMPILER, MAX_FILES_OF_A_PROJECT, Backend, SandboxKind
from gauntlet_workers.sandbox.backends.bubblewrap import BubblewrapBackend

_PAUSE_SECONDS = 60


class SandboxChoice(Frozen):
    """Made by whoever owns the machine, never by a job."""

    kind: SandboxKind | None = None
    base_image: str | None = None
    runtime: str | None = None


def open_backend(choice: SandboxChoice, notify: Callable[[str], None], compiler: str = DEFAULT_COMPILER) -> Backend:
    """Sandboxes that have `compiler`. Where they need an image, it is built first."""
    backend = _open(choice, notify, compiler)
    backend.has_own_base = choice.base_image is not None

    wider = partial(_open, choice.but(kind=backend.name.partition("/")[0]), notify, compiler, projects=True)
    backend.for_projects = _OnFirstNeed(wider)
    return backend


class _OnFirstNeed:
    """A failure stands for a while, or each waiting job would try the long build again."""

    def __init__(self, open_wider: Callable[[], Backend]) -> None:
        self._open, self._lock = open_wider, threading.Lock()
        self._backend: Backend | None = None
        self._failure, self._next_try = "", 0.0

    def __call__(self) -> Backend:
        with self._lock:
            if self._backend is None and time.monotonic() >= self._next_try:
                try:
                    self._backend = self._open()
                    self._backend.max_files = MAX_FILES_OF_A_PROJECT
                except SetupError as error:
                    self._failure, self._next_try = str(error), time.monotonic() + _PAUSE_SECONDS
        if self._backend is None:
            raise InputError(f"projects and MPI need an image of their own, and {self._failure}")
        return self._backend


def _open(choice: SandboxChoice, notify: Callable[[str], None], compiler: str, projects: bool = False) -> Backend:
    wants_docker = choice.base_image is not None or choice.runtime is not None
    if choice.kind is SandboxKind.BUBBLEWRAP:
        if wants_docker:
            raise InputError("--base-image and --runtime are for containers. Bubblewrap uses the compilers on PATH.")
        return BubblewrapBackend.open(compiler)
    if choice.kind is SandboxKind.PODMAN:
        from gauntlet_workers.sandbox.backends.podman import PodmanBackend

        return PodmanBackend.open(choice.base_image, choice.runtime, compiler, notify, projects)
    if choice.kind is SandboxKind.APPTAINER:
        from gauntlet_workers.sandbox.backends.apptainer import ApptainerBackend

        if choice.runtime is not None:
            raise InputError("--runtime is for Docker and Podman. Apptainer has no OCI runtime.")
        return ApptainerBackend.open(choice.base_image, compiler, notify, projects)

    from gauntlet_workers.sandbox.backends.docker import DockerBackend
    from gauntlet_workers.sandbox.backends.engine import connect

    if choice.kind is None and not wants_docker:
        try:
            connect().close()
        except SetupError as no_docker:
            try:
                backend = BubblewrapBackend.open(compiler)
            except SetupError as no_bubblewrap:
                raise SetupError(
                    f"no sandbox is available: {no_docker}\nAlso, {no_bubblewrap}\n"
                    "If this machine has Podman or Apptainer, name it with `--sandbox`."
                ) from no_docker
            notify(f"Using the bubblewrap sandbox with this machine's gfortran: {str(no_docker).partition('. ')[0]}.")
            return backend
    return DockerBackend.open(choice.base_image, choice.runtime, compiler, notify, projects)
