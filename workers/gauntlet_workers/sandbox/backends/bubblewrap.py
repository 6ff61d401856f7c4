"""Sandboxes made by bubblewrap from the host's own gfortran and Python: no daemon, and no need for root."""

import os
import re
import select
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from gauntlet_workers.contract import Limits
from gauntlet_workers.errors import SetupError
from gauntlet_workers.host.resources import data_path
from gauntlet_workers.sandbox.backend import MAX_TASKS, SCRATCH, SandboxKind, Settings, sandbox_files, scratch_bytes

_PROGRAM_FOLDERS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "*-linux-gnu")
_LOADER_FILES = ("/etc/ld.so.cache", "/etc/alternatives")


class BubblewrapBackend:
    def __init__(self, launcher: str, compiler: Path, python: Path) -> None:
        self.name = str(SandboxKind.BUBBLEWRAP)
        self.image: str | None = None
        self.environment_id: str | None = None
        self.description = f"bubblewrap is installed, and uses {compiler}"
        self.remedy = "Run `orchestrator doctor`."
        self._launcher, self._python = launcher, python
        # Before bubblewrap 0.7, only the supervisor's sampling of memory bounds the scratch folder.
        self._can_size = b"--size" in subprocess.run([launcher, "--help"], capture_output=True).stdout
        prefixes = {Path("/"), Path("/usr"), Path(sys.base_prefix), compiler.parents[1], compiler.resolve().parents[1]}
        # Environment modules put a compiler's libraries on this path.
        libraries = [Path(part) for part in os.environ.get("LD_LIBRARY_PATH", "").split(":") if part.startswith("/")]
        self._folders = sorted(
            {folder for prefix in prefixes for name in _PROGRAM_FOLDERS for folder in prefix.glob(name)}
            | {folder for folder in libraries if folder.is_dir() and folder.name in _PROGRAM_FOLDERS}
        )
        visible = ":".join(str(folder) for folder in libraries if folder in self._folders)
        self.settings = Settings(
            path=f"{compiler.parent}:/usr/bin:/bin",
            environment={"LD_LIBRARY_PATH": visible} if visible else {},
            process_rlimit=MAX_TASKS if os.geteuid() == 0 or _counts_processes_per_namespace() else None,
        )

    @classmethod
    def open(cls) -> "BubblewrapBackend":
        launcher, compiler = shutil.which("bwrap"), shutil.which("gfortran")
        if launcher is None or compiler is None:
            missing = "bubblewrap (bwrap)" if launcher is None else "gfortran"
            raise SetupError(
                f"{missing} is not on PATH, and the bubblewrap sandbox needs it. Install it from your system's "
                "packages or from conda-forge, or load its module."
            )
        return cls(launcher, Path(compiler).absolute(), Path(sys._base_executable).resolve())  # type: ignore[attr-defined]

    def start(self, limits: Limits, client: str) -> "BubblewrapProcess":
        return BubblewrapProcess([self._launcher, *self._privileges(), *self._file_system(limits), *self._supervisor()])

    def sweep(self) -> int:
        return 0  # its sandbox is a child process, and ends with its stream

    def _privileges(self) -> list[str]:
        options = "--unshare-pid --unshare-net --unshare-ipc --unshare-uts --unshare-cgroup-try --hostname sandbox"
        # Root must really become another user, as under Docker: a user namespace would only rename it.
        user = "--cap-drop ALL --cap-add CAP_SETUID --cap-add CAP_SETGID" if os.geteuid() == 0 else "--unshare-user"
        return f"{options} {user} --as-pid-1 --new-session".split()

    def _file_system(self, limits: Limits) -> list[str]:
        options = ["--proc", "/proc", "--dev", "/dev"]
        for folder in (*self._folders, *map(Path, _LOADER_FILES)):
            options += ["--dir", str(folder.parent), "--ro-bind-try", str(folder), str(folder)]
        for secret in self._hidden():
            options += ["--tmpfs", str(secret), "--remount-ro", str(secret)]
        options += ["--dir", "/sandbox"]
        for file in sandbox_files():
            options += ["--ro-bind", str(file), f"/sandbox/{file.name}"]
        options += ["--perms", "1777"] if os.geteuid() == 0 else []
        options += ["--size", str(scratch_bytes(limits))] if self._can_size else []
        options += ["--tmpfs", SCRATCH]
        if not any(folder.is_relative_to("/tmp") for folder in self._folders):
            options += ["--symlink", SCRATCH, "/tmp"]
        return [*options, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]

    def _hidden(self) -> list[Path]:
        """Places with expected outputs in them, wherever they show through a folder that the sandbox needs."""
        places = [Path(sysconfig.get_path("purelib")), data_path("benchmarks")]
        places += [Path(home)] if (home := os.environ.get("ORCHESTRATOR_HOME")) else []
        views = {
            folder / place.resolve().relative_to(folder.resolve())
            for place in places
            for folder in self._folders
            if place.is_dir() and place.resolve().is_relative_to(folder.resolve())
        }
        return [view for view in views if not views.intersection(view.parents)]

    def _supervisor(self) -> list[str]:
        return [str(self._python), "-ESsB", "/sandbox/supervisor.py"]


class BubblewrapProcess:
    """One bubblewrap process and its pipes."""

    def __init__(self, command: list[str]) -> None:
        self._closing = threading.Lock()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the process
        environment = {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"}
        # Its own session, so that Ctrl-C reaches only us, and we decide what becomes of the job in hand.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=environment,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._stdin, self._stdout = self._process.stdin, self._process.stdout

    def write(self, data: bytes) -> None:
        try:
            self._stdin.write(data)
            self._stdin.flush()
        except ValueError as error:  # closed by another thread
            raise BrokenPipeError from error

    def read(self, size: int, timeout: float) -> bytes:
        if self._stdout.closed:
            return b""
        poll = select.poll()
        poll.register(self._stdout, select.POLLIN)
        if not poll.poll(min(timeout * 1000, 2**31 - 1)):
            raise TimeoutError("no answer in time")
        return os.read(self._stdout.fileno(), min(size, 1 << 16))

    def stderr(self) -> str:
        with self._closing:
            return "" if self._stderr.closed else os.pread(self._stderr.fileno(), 1 << 16, 0).decode(errors="replace")

    def ran_out_of_memory(self) -> bool:
        return False

    def close(self) -> None:
        with self._closing:
            with suppress(OSError):
                self._stdin.close()
            try:
                self._process.wait(10)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
            self._stdout.close()
            self._stderr.close()


def _counts_processes_per_namespace() -> bool:
    """Before Linux 5.14, RLIMIT_NPROC counts all of a user's processes on the host, and would fail honest ones."""
    return [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 14]
