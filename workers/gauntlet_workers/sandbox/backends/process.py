"""A sandbox that is a child process, and the pipes to it."""

import os
import re
import select
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from gauntlet_workers.contract import Limits
from gauntlet_workers.host.forks import keep_from_children
from gauntlet_workers.sandbox.backend import scratch_bytes, writable_folders


class Process:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str], folder: str | None = None) -> None:
        self._closing = threading.Lock()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the process
        # Its own session, so that Ctrl-C reaches only us, and we decide what becomes of the job in hand.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=environment,
            cwd=folder,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._stdin, self._stdout = self._process.stdin, self._process.stdout
        keep_from_children(self._stdin)
        keep_from_children(self._stdout)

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

    def finish(self) -> str:
        """Let it end, and give all that it wrote to stderr."""
        self._wait()
        return self.stderr()

    def close(self) -> None:
        with self._closing:
            self._wait()
            self._stdout.close()
            self._stderr.close()

    def _wait(self) -> int:
        """End its input, and give its status once it has ended."""
        with suppress(OSError):
            self._stdin.close()
        try:
            return self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            return self._process.wait()


def counts_processes_per_namespace() -> bool:
    """Before Linux 5.14, RLIMIT_NPROC counts all of a user's processes on the host, and would fail honest ones."""
    return [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 14]


def through_entry(user: int, limits: Limits, max_files: int) -> list[str]:
    """A command for the sandbox image: entry.py, which becomes the supervisor, as `user`."""
    python = ["/usr/bin/python3", "-ESsB"]
    entry = Path(__file__).with_name("entry.py").read_text(encoding="utf-8")
    tmpfs = f"mode=1777,size={scratch_bytes(limits)},nr_inodes={max_files}"
    return [
        *python,
        "-c",
        entry,
        str(user),
        ":".join(writable_folders(limits)),
        tmpfs,
        *python,
        "/sandbox/supervisor.py",
    ]
