"""Sandboxes made by bubblewrap from the host's own compiler and Python: no daemon, and no need for root."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

from gauntlet_workers.contract import Limits
from gauntlet_workers.errors import SetupError
from gauntlet_workers.host.resources import data_path
from gauntlet_workers.sandbox.backend import (
    DEFAULT_COMPILER,
    MAX_TASKS,
    SCRATCH,
    TOOLS,
    Backend,
    SandboxKind,
    SandboxSettings,
    sandbox_files,
    sandbox_tools,
    scratch_bytes,
    writable_folders,
)
from gauntlet_workers.sandbox.backends.host_files import find_compiler, find_host_files
from gauntlet_workers.sandbox.backends.namespaces import forbidden_namespaces
from gauntlet_workers.sandbox.backends.process import Process, counts_processes_per_namespace

_ALIASES = "/sandbox/bin"  # where `flang-22` is called `flang`, and Debian's `mpiexec.mpich` is called `mpiexec`
_MPI_COMMANDS = ("mpiexec", "mpirun", "mpif90", "mpifort", "mpif77", "mpicc", "mpicxx")
_MPI_PROXY = Path("/usr/bin/hydra_pmi_proxy")  # mpiexec looks for it beside itself
_APPARMOR = (
    "This is how AppArmor stops bubblewrap on Ubuntu 24.04 and later. An administrator can load its profile, which "
    "covers only /usr/bin/bwrap: `sudo apt install bubblewrap apparmor-profiles && sudo cp "
    "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo apparmor_parser -r "
    "/etc/apparmor.d/bwrap-userns-restrict`. Or use `--sandbox docker`."
)
_NO_NAMESPACES = (
    "This host, or the container that this runs in, allows no new namespaces. An administrator can allow them with "
    "the sysctl `user.max_user_namespaces`, and on Debian `kernel.unprivileged_userns_clone`. Or use "
    "`--sandbox docker`."
)
_REMEDIES = {
    r"Failed RTM_NEW(ADDR|LINK)|setting up uid map: Permission denied": _APPARMOR,
    r"new namespace": _NO_NAMESPACES,
}


class BubblewrapBackend(Backend):
    def __init__(self, launcher: str, compiler: Path, python: Path, name: str = DEFAULT_COMPILER) -> None:
        self.name = str(SandboxKind.BUBBLEWRAP)
        self.description = f"bubblewrap is installed, and uses {compiler}"
        self._launcher, self._compiler, self._python = launcher, compiler, python
        # Before bubblewrap 0.7, only the supervisor's sampling of memory bounds the scratch folder.
        self._can_size = b"--size" in subprocess.run([launcher, "--help"], capture_output=True).stdout
        files = find_host_files(compiler, python)
        self._view, self._tools = files.view, sandbox_tools()
        self._aliases = {one: path for one in _MPI_COMMANDS if (path := Path(f"/usr/bin/{one}.mpich")).exists()}
        self._aliases |= {_MPI_PROXY.name: _MPI_PROXY} if self._aliases else {}
        self._aliases |= {} if compiler.name == name else {name: compiler}
        self.settings = SandboxSettings(
            path=f"{_ALIASES}:{files.path}" if self._aliases else files.path,
            environment={"LD_LIBRARY_PATH": files.library_path} if files.library_path else {},
            process_rlimit=MAX_TASKS if os.geteuid() == 0 or counts_processes_per_namespace() else None,
        )

    @classmethod
    def open(cls, name: str = DEFAULT_COMPILER) -> "BubblewrapBackend":
        launcher, compiler = shutil.which("bwrap"), find_compiler(name)
        if launcher is None or compiler is None:
            missing = "bubblewrap (bwrap)" if launcher is None else name
            raise SetupError(
                f"{missing} is not on PATH, and the bubblewrap sandbox needs it. Install it from your system's "
                "packages or from conda-forge, or load its module."
            )
        python = Path(sys._base_executable).resolve()  # type: ignore[attr-defined]
        return cls(launcher, compiler, python, name)

    def remedy(self) -> str:
        """Starts one more sandbox, to see whether it is bubblewrap itself that is stopped."""
        if forbidden := forbidden_namespaces():
            return forbidden
        with closing(self.start(Limits(), "remedy")) as process:
            complaint = process.finish()
        for sign, remedy in _REMEDIES.items():
            if re.search(f"^bwrap: .*({sign})", complaint, re.MULTILINE):
                return remedy
        return (
            f"The sandbox has only the programs and libraries of the system, of {self._compiler} and of "
            f"{self._python}. See that this compiler works with no variable set but LD_LIBRARY_PATH, or use "
            "`--sandbox docker`."
        )

    def start(self, limits: Limits, client: str) -> Process:
        command = [self._launcher, *self._privileges(), *self._file_system(limits), *self._supervisor()]
        return Process(command, {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"})

    def _privileges(self) -> list[str]:
        options = "--unshare-pid --unshare-net --unshare-ipc --unshare-uts --unshare-cgroup-try --hostname sandbox"
        # Root must really become another user, as under Docker: a user namespace would only rename it.
        user = "--cap-drop ALL --cap-add CAP_SETUID --cap-add CAP_SETGID" if os.geteuid() == 0 else "--unshare-user"
        return f"{options} {user} --as-pid-1 --new-session".split()

    def _file_system(self, limits: Limits) -> list[str]:
        options = ["--proc", "/proc", "--dev", "/dev"]
        for folder in self._view.empty:
            options += ["--dir", str(folder)]
        for path in self._view.shown:
            options += ["--ro-bind-try", str(path), str(path)]
        for link, target in self._view.links.items():
            options += ["--symlink", str(target), str(link)]
        for secret in self._hidden():
            options += ["--tmpfs", str(secret), "--remount-ro", str(secret)]
        options += ["--dir", "/sandbox"]
        for file in sandbox_files():
            options += ["--ro-bind", str(file), f"/sandbox/{file.name}"]
        for name, file in self._tools.items():
            options += ["--dir", TOOLS, "--dir", os.path.dirname(f"{TOOLS}/{name}")]
            options += ["--ro-bind", str(file), f"{TOOLS}/{name}"]
        for name, file in self._aliases.items():
            options += ["--dir", _ALIASES, "--symlink", str(file), f"{_ALIASES}/{name}"]
        for writable in writable_folders(limits):
            options += ["--perms", "1777"] if os.geteuid() == 0 else []
            options += ["--size", str(scratch_bytes(limits))] if self._can_size else []
            options += ["--tmpfs", writable]
        if Path("/tmp") not in (*self._view.empty, *self._view.links):
            options += ["--symlink", SCRATCH, "/tmp"]
        return [*options, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]

    def _hidden(self) -> list[Path]:
        """Places with expected outputs in them, wherever they show through a folder that the sandbox needs."""
        places = [Path(sysconfig.get_path("purelib")), data_path("benchmarks")]
        places += [Path(home)] if (home := os.environ.get("ORCHESTRATOR_HOME")) else []
        real = {place.resolve() for place in places if place.is_dir()}
        visible = {place for place in real if any(map(place.is_relative_to, self._view.shown))}
        return [place for place in visible if visible.isdisjoint(place.parents)]

    def _supervisor(self) -> list[str]:
        return [str(self._python), "-ESsB", "/sandbox/supervisor.py"]
