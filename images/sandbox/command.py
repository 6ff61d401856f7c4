"""One command under limits, from its start until nothing of it is left. Limits go in and facts come out."""

from __future__ import annotations

import os
import select
import signal
import time
from contextlib import suppress

from confinement import signal_all
from framing import Header
from usage import ProcessUsage, host_oom_kills, oom_kills

SAMPLE_SECONDS = 0.02
KEPT_STDERR = 64 << 10
KEPT_OF_A_FLOOD = 4 << 10
_HOST = 0

# SIGCHLD on a pipe, because pidfd_open is missing from the kernels of many clusters.
_child_ended, _wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
signal.signal(signal.SIGCHLD, lambda *_: None)
signal.set_wakeup_fd(_wake, warn_on_full_buffer=False)


class Command:
    """`limits` holds `cpu`, `time` (CPU plus sleep) and `wall` in seconds; `memory` and `output` in bytes;
    `tasks` and `files`. `time` leaves out waiting for a core, so a busy host does not use it up."""

    def __init__(self, path: str, argv: list[str], environment: dict[str, str], limits: Header) -> None:
        self.limits = limits
        self.stdout, self.stderr = bytearray(), bytearray()
        self.limit: str | None = None
        self.status: int | None = None
        self._usage = ProcessUsage()
        self._reaped_cpu = self._asleep = self._wall = 0.0
        self._peak = 0
        self._oom_kills, self._host_oom_kills = oom_kills(), host_oom_kills()
        self._paused = False

        (their_in, self._in), (self._out, their_out), (err, their_err) = os.pipe(), os.pipe(), os.pipe()
        self._printed = {self._out: 0, err: 0}
        # Their ends of the outputs stay open here too, or the end of each would wake us once more.
        self._open = {self._in, self._out, err, their_out, their_err}
        theirs = (their_in, their_out, their_err)
        for ours in (self._in, self._out, err):
            os.set_blocking(ours, False)
        self._poll = select.poll()
        self._poll.register(_HOST, 0)  # reports only a hang-up
        for stream in (_child_ended, self._out, err):
            self._poll.register(stream, select.POLLIN)
        for end in theirs:
            with suppress(OSError):  # gVisor refuses, and checks no mode either
                os.fchmod(end, 0o666)  # or another user could not open /dev/stdin
        self._clock = self._sampled = time.monotonic()
        try:
            self._pid = os.posix_spawn(
                path,
                argv,
                environment,
                file_actions=[(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(theirs)],
                resetids=True,
                setpgroup=0,  # conda-forge's Pythons lack `setsid`
                setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores both
            )
        except OSError as error:
            self._pid, self.status = 0, 127 << 8
            self.stderr += f"cannot start {argv[0]}: {error.strerror}\n".encode()
        finally:
            os.close(their_in)

    @property
    def over(self) -> bool:
        return self.status is not None or self.limit is not None

    @property
    def printed(self) -> int:
        return sum(self._printed.values())

    def feed(self, data: bytes, until_line: bool = False) -> None:
        """Write `data` to the command and watch it until it is over or, with `until_line`, has printed a line."""
        if self._paused:
            self._paused = False
            self._clock = self._sampled = time.monotonic()
            signal_all(signal.SIGCONT)
        unsent, searched = memoryview(data), 0
        while not self.over:
            unsent = self._write(unsent)
            if not unsent and not until_line:
                self._close(self._in)
            self._wait(writing=bool(unsent))
            if until_line and not unsent and not self.over:
                if self.stdout.find(b"\n", searched) >= 0:
                    self._paused = True
                    signal_all(signal.SIGSTOP)  # nobody watches it between turns
                    return
                searched = len(self.stdout)

    def finish(self) -> Header:
        """Kill whatever still runs, and say what happened."""
        killed = self.status is not None and os.WIFSIGNALED(self.status) and os.WTERMSIG(self.status) == signal.SIGKILL
        while True:
            signal_all(signal.SIGKILL)
            if not self._reap(0):
                break
        for stream, _ in self._poll.poll(0):
            while stream in self._printed and self._read(stream):
                pass
        for stream in self._open:
            os.close(stream)
        cpu = max(self._usage.cpu, self._reaped_cpu)
        if oom_kills() > self._oom_kills or self._peak > self.limits["memory"]:
            self.limit = "memory"
        self._check_time(cpu)
        status = self.status or 0
        return {
            "exit_code": os.WEXITSTATUS(status) if os.WIFEXITED(status) else None,
            "signal": os.WTERMSIG(status) if os.WIFSIGNALED(status) else None,
            "limit": self.limit,
            "killed": self.limit is None and killed,
            "host_short_of_memory": self.limit is None and status != 0 and host_oom_kills() > self._host_oom_kills,
            "started": self._pid != 0,
            "cpu_s": cpu,
            "time_s": cpu + self._asleep,
            "wall_s": self._wall,
            "peak_kib": self._peak >> 10,
        }

    def _wait(self, writing: bool) -> None:
        if writing:
            self._poll.register(self._in, select.POLLOUT)
        ready = self._poll.poll(max(0.0, self._sampled + SAMPLE_SECONDS - time.monotonic()) * 1000)
        if writing:
            self._poll.unregister(self._in)
        now = time.monotonic()
        self._wall += now - self._clock
        self._clock = now
        for stream, _ in ready:
            if stream == _HOST:
                os._exit(0)  # the host is gone, and the kernel ends the namespace with us
            elif stream == _child_ended:
                os.read(_child_ended, 4096)
                while self._reap(os.WNOHANG):
                    pass
            elif stream in self._printed:
                self._read(stream)
        if now - self._sampled >= SAMPLE_SECONDS and not self.over:
            self._sample(now)

    def _sample(self, now: float) -> None:
        usage, cpu_before = self._usage, self._usage.cpu
        usage.sample(self._reaped_cpu)
        if not usage.runnable:
            # A long gap means that the whole sandbox was frozen or starved, not that the program slept.
            self._asleep += max(0.0, min(now - self._sampled, 5 * SAMPLE_SECONDS) - (usage.cpu - cpu_before))
        self._sampled = now
        if usage.memory > self.limits["memory"] or usage.files > self.limits["files"]:
            self.limit = "memory"
        elif usage.tasks > self.limits["tasks"]:
            self.limit = "processes"
        self._check_time(usage.cpu)

    def _check_time(self, cpu: float) -> None:
        if self.limit is None and cpu > self.limits["cpu"]:
            self.limit = "cpu"
        elif self.limit is None and (cpu + self._asleep > self.limits["time"] or self._wall > self.limits["wall"]):
            self.limit = "wall"

    def _reap(self, options: int) -> bool:
        try:
            pid, status, used = os.wait4(-1, options | 0x40000000)  # __WALL: whatever its exit signal
        except ChildProcessError:
            return False
        if pid:
            self._reaped_cpu += used.ru_utime + used.ru_stime
            self._peak = max(self._peak, used.ru_maxrss << 10)
            if pid == self._pid:
                self.status = status
        return pid != 0

    def _write(self, data: memoryview) -> memoryview:
        try:
            return data[os.write(self._in, data) :] if data else data
        except BlockingIOError:
            return data
        except BrokenPipeError:
            return data[:0]

    def _read(self, stream: int) -> bool:
        try:
            data = os.read(stream, 1 << 16)
        except BlockingIOError:
            return False
        self._printed[stream] += len(data)
        if self._printed[stream] > self.limits["output"]:
            self.limit = self.limit or ("stdout" if stream == self._out else "stderr")
            del self.stdout[KEPT_OF_A_FLOOD:]  # it is not graded, and each thread that read it all would keep 16 MiB
        elif stream == self._out:
            self.stdout += data
        else:
            self.stderr += data
            del self.stderr[KEPT_STDERR // 2 : -KEPT_STDERR // 2]  # a compiler's error comes first, a crash last
        return True

    def _close(self, stream: int) -> None:
        if stream in self._open:
            self._open.remove(stream)
            os.close(stream)
