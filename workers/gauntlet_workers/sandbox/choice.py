"""Which sandbox to use. There is no choice of none."""

from collections.abc import Callable

from gauntlet_workers.contract import Frozen
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.sandbox.backend import DEFAULT_COMPILER, Backend, SandboxKind
from gauntlet_workers.sandbox.backends.bubblewrap import BubblewrapBackend


class SandboxChoice(Frozen):
    """Made by whoever owns the machine, never by a job."""

    kind: SandboxKind | None = None
    base_image: str | None = None
    runtime: str | None = None


def open_backend(choice: SandboxChoice, notify: Callable[[str], None], compiler: str = DEFAULT_COMPILER) -> Backend:
    """Sandboxes that have `compiler`. Where they need an image, it is built first."""
    backend = _open(choice, notify, compiler)
    backend.has_own_base = choice.base_image is not None
    return backend


def _open(choice: SandboxChoice, notify: Callable[[str], None], compiler: str) -> Backend:
    wants_docker = choice.base_image is not None or choice.runtime is not None
    if choice.kind is SandboxKind.BUBBLEWRAP:
        if wants_docker:
            raise InputError("--base-image and --runtime are for containers. Bubblewrap uses the compilers on PATH.")
        return BubblewrapBackend.open(compiler)
    if choice.kind is SandboxKind.PODMAN:
        from gauntlet_workers.sandbox.backends.podman import PodmanBackend

        return PodmanBackend.open(choice.base_image, choice.runtime, compiler, notify)
    if choice.kind is SandboxKind.APPTAINER:
        from gauntlet_workers.sandbox.backends.apptainer import ApptainerBackend

        if choice.runtime is not None:
            raise InputError("--runtime is for Docker and Podman. Apptainer has no OCI runtime.")
        return ApptainerBackend.open(choice.base_image, compiler, notify)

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
    return DockerBackend.open(choice.base_image, choice.runtime, compiler, notify)
