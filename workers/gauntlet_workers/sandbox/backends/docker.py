"""Sandboxes as Docker containers."""

import os
import socket
import struct
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import Any

from docker import DockerClient
from docker.errors import APIError
from docker.types import LogConfig

from gauntlet_workers.contract import Limits
from gauntlet_workers.errors import InputError, SandboxLostError, SetupError
from gauntlet_workers.host.forks import keep_from_children
from gauntlet_workers.sandbox.backend import MAX_FILES, MAX_TASKS, SCRATCH, SandboxKind, Settings, scratch_bytes
from gauntlet_workers.sandbox.backends.engine import ENGINE_ERRORS, connect, default_base, ensure_image
from gauntlet_workers.sandbox.backends.image import Recipe
from gauntlet_workers.sandbox.backends.sweeper import sweeper

OWNER_LABEL = "fortran-gauntlet.owner"
RUN_LABEL = "fortran-gauntlet.run"
SUPERVISOR_MIB = 32
_ABANDONED_SECONDS = 300
_FRAME = struct.Struct(">BxxxL")
_STDOUT = 1


class DockerBackend:
    def __init__(self, image: str, runtime: str | None, cores: int | None) -> None:
        self.name = f"{SandboxKind.DOCKER}/{runtime}" if runtime else str(SandboxKind.DOCKER)
        self.image: str | None = image
        self.environment_id: str | None = f"{self.name} {image}"
        self.description = f"the Docker engine answers, and has the image {image[:19]}"
        self.remedy = f"If the image is broken, `docker rmi -f {image[7:19]}` has it built again."
        # gVisor runs threads of its own in the container's cgroup, and dies when it may not start one.
        self.settings = Settings(process_rlimit=MAX_TASKS if runtime else None)
        self._pids = 16 * MAX_TASKS if runtime else MAX_TASKS
        self._runtime, self._cores = runtime, cores

    @classmethod
    def open(
        cls, base: str | None, runtime: str | None, compiler: str, notify: Callable[[str], None]
    ) -> "DockerBackend":
        with closing(connect()) as client:
            try:
                info = client.info()
                if runtime and runtime not in info["Runtimes"]:
                    raise InputError(f"Docker has no runtime {runtime!r}. It has: {', '.join(info['Runtimes'])}.")
                # Without the cpu controller, as under rootless Docker, an engine refuses a quota. `doctor` tells of it.
                cores = info["NCPU"] if info.get("CpuCfsQuota") else None
                return cls(ensure_image(client, Recipe(base or default_base(client), compiler), notify), runtime, cores)
            except ENGINE_ERRORS as error:
                raise SetupError(f"Docker could not provide the sandbox image: {error}") from error

    def start(self, limits: Limits, client: str) -> "Container":
        container = Container(connect())
        try:
            container.start(str(self.image), self._host_config(limits), {OWNER_LABEL: _owner(), RUN_LABEL: client})
        except BaseException as error:
            container.close()
            if isinstance(error, ENGINE_ERRORS):
                cause = error.explanation if isinstance(error, APIError) else error
                raise SandboxLostError(f"Docker could not start a sandbox: {cause}") from error
            raise
        return container

    def sweep(self) -> int:
        """A running sandbox ends with its stream. This finds those whose owner died before they started."""
        swept = 0
        with suppress(SetupError, *ENGINE_ERRORS), closing(connect()) as client:
            for found in client.api.containers(all=True, filters={"label": OWNER_LABEL}):
                stale = found["State"] != "running" and time.time() - found["Created"] > _ABANDONED_SECONDS
                if stale or _is_dead(found["Labels"][OWNER_LABEL]):
                    with suppress(APIError):  # somebody else was quicker
                        client.api.remove_container(found["Id"], force=True)
                        swept += 1
        return swept

    def guard(self, client: str) -> AbstractContextManager[None]:
        return sweeper(f"{RUN_LABEL}={client}")

    def _host_config(self, limits: Limits) -> dict[str, Any]:
        memory = (limits.memory_mib + SUPERVISOR_MIB) << 20
        return {
            "auto_remove": True,
            "init": False,
            "runtime": self._runtime,
            "read_only": True,
            "ipc_mode": "none",  # no /dev/shm
            "tmpfs": {
                SCRATCH: f"exec,mode=1777,size={scratch_bytes(limits)},nr_inodes={MAX_FILES}",
                "/dev/mqueue": "ro,size=4k",  # Docker's own is writable by everyone
            },
            "mem_limit": memory,
            "memswap_limit": memory,
            "nano_cpus": int(min(limits.cpus, self._cores) * 1e9) if self._cores else None,
            "pids_limit": self._pids,
            "cap_drop": ["ALL"],
            "cap_add": ["SETUID", "SETGID"],
            "security_opt": ["no-new-privileges"],
            "log_config": LogConfig(type="none"),  # or the engine writes every program's output to disk
        }


class Container:
    """One container and its attached stream."""

    def __init__(self, client: DockerClient) -> None:
        self._client = client
        self._id: str | None = None
        self._attached: Any = None
        self._socket: socket.socket
        self._received, self._stdout, self._stderr = bytearray(), bytearray(), bytearray()
        self._closing = threading.Lock()

    def start(self, image: str, host_config: dict[str, Any], labels: dict[str, str]) -> None:
        api = self._client.api
        self._id = api.create_container(
            image,
            stdin_open=True,  # without `detach`, the engine closes stdin when this stream goes
            user="0",
            network_disabled=True,  # half the cost of network_mode="none"
            labels=labels,
            host_config=api.create_host_config(**host_config),
            use_config_proxy=False,  # or proxy passwords from the user's Docker config land in the container
        )["Id"]
        self._attached = api.attach_socket(self._id, params={"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
        self._socket = getattr(self._attached, "_sock", self._attached)
        keep_from_children(self._socket)
        api.start(self._id)

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def read(self, size: int, timeout: float) -> bytes:
        while not self._stdout:
            self._socket.settimeout(timeout)
            data = self._socket.recv(1 << 18)
            if not data:
                break
            self._received += data
            self._split_frames()
        data = bytes(self._stdout[:size])
        del self._stdout[:size]
        return data

    def _split_frames(self) -> None:
        while len(self._received) >= _FRAME.size:
            stream, size = _FRAME.unpack_from(self._received)
            end = _FRAME.size + size
            if len(self._received) < end:
                return
            (self._stdout if stream == _STDOUT else self._stderr).extend(self._received[_FRAME.size : end])
            del self._received[:end]

    def stderr(self) -> str:
        return self._stderr.decode(errors="replace")

    def ran_out_of_memory(self) -> bool:
        # The container removes itself, so only the engine's events still know.
        with self._closing, suppress(*ENGINE_ERRORS):
            if self._id:
                filters = {"container": self._id, "event": "oom"}
                return any(self._client.api.events(since=1, until=int(time.time()) + 1, filters=filters))
        return False

    def close(self) -> None:
        with self._closing:
            container, self._id = self._id, None
            if container and self._attached is not None:
                with suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)  # wakes a thread that is reading
                # Closing only what attach_socket returned would leak the descriptor.
                self._attached._response.close()
                self._socket.close()
            if container:
                with suppress(*ENGINE_ERRORS):  # it may be removing itself already
                    self._client.api.remove_container(container, force=True)
                with suppress(*ENGINE_ERRORS):
                    self._client.api.wait(container, timeout=30, condition="removed")
            self._client.close()


def _pid_space() -> str:
    """Names the set of processes within which this one's id means something."""
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()}/{namespace.stat().st_ino if namespace.exists() else 0}"


def _owner() -> str:
    return f"{_pid_space()}/{os.getpid()}"


def _is_dead(owner: str) -> bool:
    space, _, pid = owner.rpartition("/")
    if space != _pid_space() or not pid.isdigit():
        return False
    try:
        os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
