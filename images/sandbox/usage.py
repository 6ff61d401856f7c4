"""What the sandbox's processes are using, as the kernel tells it."""

from __future__ import annotations

import os
from contextlib import suppress

SCRATCH, SHARED = "/sandbox/scratch", "/dev/shm"
folders = [SCRATCH]
"""Where programs may write. Ranks have SHARED too."""
_TICKS = os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_OOM_FILES = [  # cgroup v2, cgroup v1; bubblewrap has neither
    os.open(path, os.O_RDONLY)  # kept open, since it is read twice for each test
    for path in ("/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control")
    if os.path.exists(path)
]


_HOST_FILES = [os.open("/proc/vmstat", os.O_RDONLY)] if not _OOM_FILES and os.path.exists("/proc/vmstat") else []


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 4096)
    finally:
        os.close(descriptor)


def _stat(folder: str) -> list[bytes]:
    """The fields of `stat` from the state on. The name before it is the program's to choose."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def oom_kills() -> int:
    """How many processes the kernel has killed in this sandbox for want of memory."""
    return _oom_kills(_OOM_FILES)


def host_oom_kills() -> int:
    """The same in the whole host, for a sandbox that has no cgroup. It may be inside one, such as Slurm's."""
    return _oom_kills(_HOST_FILES)


def _oom_kills(files: list[int]) -> int:
    for descriptor in files:
        words = os.pread(descriptor, 16384, 0).split()
        if b"oom_kill" in words:
            return int(words[words.index(b"oom_kill") + 1])
    return 0


class ProcessUsage:
    """Samples of every process but the supervisor, and of the scratch folder, over one command's life."""

    def __init__(self) -> None:
        self.cpu = 0.0
        self.memory = 0
        self.files = 0
        self.tasks = 0
        self.runnable = True
        self._ticks_seen: dict[str, int] = {}

    def sample(self, reaped_cpu: float) -> None:
        used = [os.statvfs(folder) for folder in folders]  # not ".", which a program that owns it can close to us
        self.memory = sum((one.f_blocks - one.f_bfree) * one.f_frsize for one in used)
        self.files = sum(one.f_files - one.f_ffree for one in used)
        self.tasks, self.runnable, ticks = 0, False, 0
        for pid in os.listdir("/proc"):
            if pid.isdigit() and pid != "1":
                with suppress(OSError, IndexError):  # it has just ended
                    ticks += self._add(pid)
        # The first sum misses children that nobody waited for, the second those that lived between two samples.
        self.cpu = max(self.cpu, reaped_cpu + ticks / _TICKS, sum(self._ticks_seen.values()) / _TICKS)

    def _add(self, pid: str) -> int:
        fields = _stat(f"/proc/{pid}")
        own, of_children = int(fields[11]) + int(fields[12]), int(fields[13]) + int(fields[14])
        self._ticks_seen[pid] = own
        threads = [fields]
        if int(fields[17]) > 1:  # the first thread may sleep, or be gone, while others work and hold memory
            threads = [_stat(f"/proc/{pid}/task/{thread}") for thread in os.listdir(f"/proc/{pid}/task")] or threads
        self.tasks += len(threads)
        self.memory += max(int(thread[21]) for thread in threads) * _PAGE
        self.runnable = self.runnable or any(thread[0] == b"R" for thread in threads)
        return own + of_children
