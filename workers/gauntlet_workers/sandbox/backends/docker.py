"""Sandboxes as containers of an engine that speaks Docker's protocol: Docker, or Podman behind a socket."""

import socket
import struct
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from typing import Any

from docker import DockerClient
from docker.errors import APIError
from docker.types import LogConfig, Ulimit

from gauntlet_workers.contract import Limits
from gauntlet_workers.errors import InputError, SandboxLostError, SetupError
from gauntlet_workers.host.forks import keep_from_children
from gauntlet_workers.sandbox.backend import (
    MAX_TASKS,
    Backend,
    SandboxKind,
    SandboxSettings,
    scratch_bytes,
    writable_folders,
)
from gauntlet_workers.sandbox.backends import containers
from gauntlet_workers.sandbox.backends.engine import ENGINE_ERRORS, connect, default_recipe, ensure_image
from gauntlet_workers.sandbox.backends.image import Recipe
from gauntlet_workers.sandbox.backends.sweeper import sweeper

_FRAME = struct.Struct(">BxxxL")
_STDOUT = 1


class DockerBackend(Backend):
    _has_cgroup = True

    def __init__(self, image: str, runtime: str | None, cores: int | None) -> None:
        self.name = f"{SandboxKind.DOCKER}/{runtime}" if runtime else str(SandboxKind.DOCKER)
        self.image = image
        self.description = f"the Docker engine answers, and has the image {image[:19]}"
        self.settings = SandboxSettings(process_rlimit=MAX_TASKS if runtime else None)
        self._runtime, self._cores = runtime, cores

    @classmethod
    def open(
        cls, base: str | None, runtime: str | None, compiler: str, notify: Callable[[str], None], projects: bool = False
    ) -> "DockerBackend":
        with closing(connect()) as client:
            try:
                info = client.info()
                is_podman = "BuildahVersion" in info
                if runtime and is_podman:
                    raise InputError("Podman's socket takes no --runtime. Use `--sandbox podman`.")
                if runtime and runtime not in info["Runtimes"]:
                    raise InputError(f"Docker has no runtime {runtime!r}. It has: {', '.join(info['Runtimes'])}.")
                # Without the cpu controller, as under rootless Docker, an engine refuses a quota. `doctor` tells of it.
                cores = info["NCPU"] if info.get("CpuCfsQuota") or (is_podman and _has_cpu_controller(client)) else None
                recipe = Recipe(base, compiler, projects) if base else default_recipe(client, compiler, projects)
                image = ensure_image(client, recipe, notify)
                return PodmanSocketBackend(image, cores, info) if is_podman else cls(image, runtime, cores)
            except ENGINE_ERRORS as error:
                raise SetupError(f"Docker could not provide the sandbox image: {error}") from error

    def remedy(self) -> str:
        return f"If the image is broken, `docker rmi -f {str(self.image)[7:19]}` has it built again."

    def start(self, limits: Limits, client: str) -> "Container":
        container = Container(connect(), self._has_cgroup)
        try:
            container.start(str(self.image), self._host_config(limits), containers.labels_for(client))
        except BaseException as error:
            container.close()
            if isinstance(error, ENGINE_ERRORS):
                cause = error.explanation if isinstance(error, APIError) else error
                raise SandboxLostError(f"Docker could not start a sandbox: {cause}") from error
            raise
        return container

    def sweep(self) -> int:
        swept = 0
        with suppress(SetupError, *ENGINE_ERRORS), closing(connect()) as client:
            for found in client.api.containers(all=True, filters={"label": containers.OWNER_LABEL}):
                if containers.is_abandoned(found["Labels"], found["State"], found["Created"]):
                    with suppress(APIError):  # somebody else was quicker
                        client.api.remove_container(found["Id"], force=True)
                        swept += 1
        return swept

    def guard(self, client: str) -> AbstractContextManager[None]:
        return sweeper(f"{containers.RUN_LABEL}={client}")

    def _host_config(self, limits: Limits) -> dict[str, Any]:
        memory = containers.memory_bytes(limits)
        tmpfs = f"exec,mode=1777,size={scratch_bytes(limits)},nr_inodes={self.max_files}"
        return {
            "auto_remove": True,
            "init": False,
            "runtime": self._runtime,
            "network_mode": "none",
            "read_only": True,
            "ipc_mode": "none",  # no /dev/shm of its own making
            "tmpfs": {
                **dict.fromkeys(writable_folders(limits), tmpfs),
                "/dev/mqueue": "ro,size=4k",  # Docker's own is writable by everyone
            },
            "mem_limit": memory,
            "memswap_limit": memory,
            "nano_cpus": int(min(limits.cpus, self._cores) * 1e9) if self._cores else None,
            "pids_limit": containers.pids_limit(self._runtime),
            "cap_drop": ["ALL"],
            "cap_add": ["SETUID", "SETGID"],
            "security_opt": ["no-new-privileges"],
            "log_config": LogConfig(type="none"),  # or the engine writes every program's output to disk
        }


def _has_cpu_controller(client: DockerClient) -> bool:
    """On cgroup v2, Podman denies it in Docker's protocol, and tells the truth in its own."""
    answer = client.api.get(f"{client.api.base_url}/v4.0.0/libpod/info")
    return answer.ok and "cpu" in (answer.json()["host"].get("cgroupControllers") or ())


class PodmanSocketBackend(DockerBackend):
    """Podman, standing in for Docker."""

    def __init__(self, image: str, cores: int | None, info: dict[str, Any]) -> None:
        self._has_cgroup = not info["Rootless"] or (info.get("CgroupVersion") == "2" and info["MemoryLimit"])
        super().__init__(image, None, cores if self._has_cgroup else None)
        self.name = f"{SandboxKind.DOCKER}/{SandboxKind.PODMAN}"
        self.description = f"Podman answers in Docker's place, and has the image {image[:19]}"
        self.settings = SandboxSettings(process_rlimit=MAX_TASKS)

    def _host_config(self, limits: Limits) -> dict[str, Any]:
        config = super()._host_config(limits)
        tmpfs = f"exec,mode=1777,size={scratch_bytes(limits)}"  # it refuses nr_inodes
        config["tmpfs"] |= dict.fromkeys(writable_folders(limits), tmpfs)
        # It would add writable ones.
        config["tmpfs"] |= dict.fromkeys(("/run", "/var/tmp"), "ro,size=4k")
        config["ulimits"] = [Ulimit(name=name, soft=n, hard=n) for name, n in containers.podman_ulimits().items()]
        if not self._has_cgroup:
            config |= dict.fromkeys(("mem_limit", "memswap_limit", "pids_limit"))
            config["security_opt"].append(containers.HIDE_CGROUPS)
        return config


class Container:
    """One container and its attached stream."""

    def __init__(self, client: DockerClient, capped: bool) -> None:
        self._client, self._capped, self._oom_kills = client, capped, containers.oom_kills()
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
            hostname="sandbox",  # as under the other backends, since a project's output may hold it
            network_disabled=True,  # spares Docker even an empty network, at half the cost. Podman ignores it
            labels=labels,
            host_config=api.create_host_config(**host_config),
            use_config_proxy=False,  # or proxy passwords from the user's Docker config land in the container
        )["Id"]
        # The stream is binary, so no keys may detach from it.
        streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1, "detachKeys": ""}
        self._attached = api.attach_socket(self._id, params=streams)
        self._socket = getattr(self._attached, "_sock", self._attached)
        keep_from_children(self._socket)
        api.start(self._id)

    def write(self, data: bytes) -> None:
        self._oom_kills = containers.oom_kills()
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
        """The container removes itself, so only the engine's events still know.

        Docker can lose its `oom` event, and Podman has none. So it also counts if the container was killed, and the
        kernel has killed for memory since the last request.
        """
        with self._closing, suppress(*ENGINE_ERRORS):
            if self._id and self._capped:
                killed_some = containers.oom_kills() > self._oom_kills
                until = int(time.time()) + (3 if killed_some else 1)
                for event in self._client.api.events(1, until, {"container": self._id}, decode=True):
                    killed = event["Actor"]["Attributes"].get("exitCode") == str(containers.KILLED)
                    if event["Action"] == "oom" or (killed and killed_some):
                        return True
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
