"""Sandboxes as Podman containers, each under a `podman run` of its own: no daemon, and no need for root."""

import json
import os
import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from gauntlet_workers.contract import Limits
from gauntlet_workers.errors import SetupError
from gauntlet_workers.sandbox.backend import (
    MAX_TASKS,
    PROGRAM_USERS,
    SCRATCH,
    Backend,
    SandboxKind,
    SandboxSettings,
    scratch_bytes,
    writable_folders,
)
from gauntlet_workers.sandbox.backends import containers
from gauntlet_workers.sandbox.backends.engine import recipes_for
from gauntlet_workers.sandbox.backends.namespaces import forbidden_namespaces
from gauntlet_workers.sandbox.backends.podman_image import ensure_image, ulimit_options
from gauntlet_workers.sandbox.backends.process import Process, counts_processes_per_namespace, through_entry
from gauntlet_workers.sandbox.backends.tool import find_tool, run_tool

# Each is spelt out, because a site's containers.conf often shares the host's namespaces.
_ISOLATION = (
    "--network=none --ipc=none --pid=private --uts=private --hostname=sandbox --no-hosts --init=false --systemd=false "
    "--read-only --read-only-tmpfs=false --tmpfs=/dev/mqueue:ro,size=4k --image-volume=ignore --http-proxy=false "
    "--security-opt=no-new-privileges --cap-drop=ALL --userns=host --user=0"
)
# The stream is binary, so no keys may detach from it. A log would put every program's output on disk.
_STREAM = "--rm --interactive --pull=never --detach-keys= --sig-proxy=false --log-driver=none"
_OWN_MOUNTS = re.compile(
    rf"/|{SCRATCH}|/(proc|sys|dev)(/.*)?|/etc/(hosts|hostname|resolv.conf|passwd|group|localtime)"
    r"|/run/(.containerenv|secrets)"  # Red Hat's hosts always mount the second
)
_OVERLAY = 'Set `driver = "overlay"` in storage.conf, or install fuse-overlayfs.'
_CONTROLLERS = ("memory", "pids", "cpu")


class PodmanBackend(Backend):
    def __init__(self, podman: list[str], image: str, runtime: str | None, host: dict[str, Any]) -> None:
        self.name = f"{SandboxKind.PODMAN}/{runtime}" if runtime else str(SandboxKind.PODMAN)
        self.image = image
        self.description = f"Podman runs{' rootless' * host['security']['rootless']}, and has the image {image[:19]}"
        self._podman, self._runtime, self._cores = podman, runtime, host["cpus"]
        self._controllers = set(host["cgroupControllers"] or ()).intersection(_CONTROLLERS)
        self._has_users = all(map(_covers_program_users, host["idMappings"].values()))
        limited = self._has_users or counts_processes_per_namespace()
        self.settings = SandboxSettings(process_rlimit=MAX_TASKS if limited else None)

    @classmethod
    def open(
        cls, base: str | None, runtime: str | None, compiler: str, notify: Callable[[str], None], projects: bool = False
    ) -> "PodmanBackend":
        podman = [find_tool("podman", "Install it from your system's packages, or load its module.")]
        podman += [f"--runtime={runtime}"] if runtime else []
        info = json.loads(run_tool([*podman, "info", "--format=json"]))
        if info["store"]["graphDriverName"] == "vfs":
            notify(f"Podman's storage driver is vfs, which copies the whole image for each sandbox. {_OVERLAY}")
        image = ensure_image(podman, recipes_for(base, compiler, projects), notify)
        backend = cls(podman, image, runtime, info["host"])
        if foreign := [path for path in backend._trial() if not _OWN_MOUNTS.fullmatch(path)]:
            raise SetupError(
                f"Podman mounts {', '.join(foreign)} in every container, where programs could read it. Point "
                "CONTAINERS_CONF at a containers.conf that sets no `volumes` or `mounts`, and check mounts.conf."
            )
        return backend

    def remedy(self) -> str:
        return f"If the image is broken, `podman rmi -f {str(self.image)[7:19]}` has it built again."

    def start(self, limits: Limits, client: str) -> "PodmanProcess":
        name = f"fortran-gauntlet-{secrets.token_hex(8)}"
        command = [*self._run(limits, client), f"--name={name}"]
        if self._has_users:
            command += [str(self.image)]
        else:  # there is no other id for programs, so the supervisor shares theirs, as under bubblewrap
            command += ["--entrypoint=", str(self.image), *through_entry(PROGRAM_USERS.start, limits, self.max_files)]
        return PodmanProcess(command, self._remove(name), capped="memory" in self._controllers)

    def sweep(self) -> int:
        swept = 0
        with suppress(SetupError):
            listed = run_tool([*self._podman, "ps", "-a", "--format=json", f"--filter=label={containers.OWNER_LABEL}"])
            for found in json.loads(listed):
                if containers.is_abandoned(found["Labels"], found["State"], found["Created"]):
                    with suppress(SetupError):  # somebody else was quicker
                        run_tool(self._remove(found["Id"]))
                        swept += 1
        return swept

    def _trial(self) -> list[str]:
        """Start one container, and give the places at which it has mounts."""
        command = ["--entrypoint=cat", str(self.image), "/proc/self/mounts"]
        try:
            mounts = run_tool([*self._run(Limits(), "trial"), *command])
        except SetupError as error:
            # In a batch job, Podman lists controllers that only the scheduler may use. `doctor` tells of the loss.
            if not self._controllers or not re.search("cgroup|controller|sd-bus|dbus", str(error), re.IGNORECASE):
                raise SetupError(
                    f"the podman sandbox does not work: {error}\n{forbidden_namespaces() or ''}".strip()
                ) from error
            self._controllers = set()
            return self._trial()
        return [line.split()[1] for line in mounts.splitlines()]

    def _run(self, limits: Limits, client: str) -> list[str]:
        options = [*_STREAM.split(), *_ISOLATION.split(), *ulimit_options(), *self._cgroup(limits)]
        # A process needs SETFCAP to give root another id in a user namespace.
        options += ["--cap-add=SETUID,SETGID" if self._has_users else "--cap-add=SETFCAP"]
        options += [f"--tmpfs={path}:exec,mode=1777,size={scratch_bytes(limits)}" for path in writable_folders(limits)]
        options += [f"--label={name}={value}" for name, value in containers.labels_for(client).items()]
        return [*self._podman, "run", *options]

    def _cgroup(self, limits: Limits) -> list[str]:
        memory = containers.memory_bytes(limits)
        given = {
            "memory": [f"--memory={memory}", f"--memory-swap={memory}"],
            "pids": [f"--pids-limit={containers.pids_limit(self._runtime)}"],
            "cpu": [f"--cpus={min(limits.cpus, self._cores)}"],
        }
        lacking = {"memory": [f"--security-opt={containers.HIDE_CGROUPS}"], "pids": ["--pids-limit=0"], "cpu": []}
        return [option for name in _CONTROLLERS for option in (given if name in self._controllers else lacking)[name]]

    def _remove(self, container: str) -> list[str]:
        return [*self._podman, "rm", "--force", "--time=0", container]


class PodmanProcess(Process):
    """`podman run` is only a client of its container, which may outlive it."""

    def __init__(self, command: Sequence[str], remove: Sequence[str], capped: bool) -> None:
        self._remove, self._capped, self._oom_kills = remove, capped, containers.oom_kills()
        # Podman's monitor drops a file named `oom` into the working folder, so that is one which takes no files.
        super().__init__(command, os.environ, folder="/proc")

    def write(self, data: bytes) -> None:
        self._oom_kills = containers.oom_kills()
        super().write(data)

    def ran_out_of_memory(self) -> bool:
        """It was killed, and the kernel has killed for memory since the last request."""
        return self._capped and containers.oom_kills() > self._oom_kills and self._wait() == containers.KILLED

    def close(self) -> None:
        super().close()
        if self._wait() != 0:
            with suppress(SetupError):  # it has removed itself
                run_tool(self._remove)


def _covers_program_users(ranges: list[dict[str, int]] | None) -> bool:
    """Root has no ranges, and every id."""
    return ranges is None or sum(one["size"] for one in ranges) >= PROGRAM_USERS.stop
