"""Sandboxes made by Apptainer from the sandbox image: no daemon, and no need for root."""

import os
import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from gauntlet_workers.contract import Limits
from gauntlet_workers.sandbox.backend import MAX_TASKS, Backend, SandboxKind, SandboxSettings
from gauntlet_workers.sandbox.backends.apptainer_image import (
    NOTHING_OF_THE_HOST,
    QUIET,
    ensure_image,
    environment,
    image_id,
    privileges,
)
from gauntlet_workers.sandbox.backends.engine import recipes_for
from gauntlet_workers.sandbox.backends.namespaces import forbidden_namespaces
from gauntlet_workers.sandbox.backends.process import Process, counts_processes_per_namespace, through_entry
from gauntlet_workers.sandbox.backends.tool import find_tool

_ISOLATION = "--no-init --net --network=none --uts --hostname=sandbox --no-mount=sys,devpts"
_NO_NAMESPACES = (
    "For a user other than root the sandbox needs user namespaces, even where Apptainer is setuid. An administrator "
    "can allow them with the sysctl `user.max_user_namespaces`, and on Ubuntu with Apptainer's AppArmor profile."
)


class ApptainerBackend(Backend):
    def __init__(self, apptainer: str, folder: Path) -> None:
        self.name = str(SandboxKind.APPTAINER)
        self.image = image_id(folder)
        self.description = f"Apptainer is installed, and has the image {folder}"
        limited = os.geteuid() == 0 or counts_processes_per_namespace()
        self.settings = SandboxSettings(process_rlimit=MAX_TASKS if limited else None)
        self._apptainer, self._folder = apptainer, folder

    @classmethod
    def open(
        cls, base: str | None, compiler: str, notify: Callable[[str], None], projects: bool = False
    ) -> "ApptainerBackend":
        apptainer = find_tool("apptainer", "Load its module, or install it from conda-forge.")
        base = base and base.removeprefix("docker://")  # as Apptainer's users write an image's name
        return cls(apptainer, ensure_image(apptainer, recipes_for(base, compiler, projects), notify))

    def remedy(self) -> str:
        """Starts one more sandbox, to see whether it is the host that stops it."""
        if forbidden := forbidden_namespaces():
            return forbidden
        with closing(self.start(Limits(), "remedy")) as process:
            if re.search(r"user namespace|^unshare\(|/proc/self/(setgroups|uid_map)", process.finish(), re.MULTILINE):
                return _NO_NAMESPACES
        return f"If the image is broken, remove {self._folder}, and it is made again."

    def start(self, limits: Limits, client: str) -> Process:
        options = [*NOTHING_OF_THE_HOST, *_ISOLATION.split(), *privileges("SYS_ADMIN,SETPCAP,SETUID,SETGID")]
        entry = through_entry(os.geteuid(), limits, self.max_files)
        command = [self._apptainer, *QUIET, "exec", *options, str(self._folder), *entry]
        return Process(command, environment(), folder="/")
