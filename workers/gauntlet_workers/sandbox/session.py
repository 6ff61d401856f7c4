"""The host's side of the conversation with one supervisor."""

import math
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import chain
from typing import TYPE_CHECKING, Any

from gauntlet_workers.contract import MAX_OUTPUT_BYTES, ChangedFile, Limits, Observation
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.sandbox import ranks
from gauntlet_workers.sandbox.backend import MAX_TASKS, SCRATCH, Backend, program_user

if TYPE_CHECKING:
    import framing
else:
    from fortran_gauntlet_data.images.sandbox import framing

BINARY = "main"
_GRACE_SECONDS = 60
_PIECE_BYTES = 256 << 10
_BATCH_INPUTS, _BATCH_BYTES = 64, 1 << 20
_SHOWN_BYTES, _SHELL_BYTES = 16_000, 256 << 20  # of what an agent's command prints


class Limit(StrEnum):
    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    PROCESSES = "processes"
    STDOUT = "stdout"
    STDERR = "stderr"


class FileFault(StrEnum):
    """Why a file that a program was to leave has no content."""

    MISSING = "missing"
    IRREGULAR = "irregular"  # a link, a pipe, a folder, or unreadable
    TOO_LARGE = "too_large"


@dataclass(frozen=True)
class Invocation:
    """One run of a program. Its files exist only while it runs."""

    stdin: bytes = b""
    args: Sequence[str] = ()
    files: Mapping[str, str | bytes] = field(default_factory=dict)
    collect: Sequence[str] = ()  # the names of files to bring back
    environment: Mapping[str, str] = field(default_factory=dict)
    without: Sequence[str] | None = None  # it starts with the sandbox's project, less these files
    keep: bool = False  # the files stay for the next one, until `Sandbox.wipe`


@dataclass(frozen=True)
class Outcome:
    """How one command ended."""

    exit_code: int | None
    signal: int | None
    limit: Limit | None
    started: bool  # if not, `stderr` says why
    cpu_s: float
    time_s: float  # CPU plus sleep: what is charged to `--timeout`
    wall_s: float
    peak_kib: int
    stdout: bytes
    stderr: bytes
    files: Mapping[str, bytes | FileFault] = field(default_factory=dict)  # those that were to be collected
    stderr_of_ranks: Sequence[bytes] = ()

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and self.limit is None


Steps = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Stage:
    """Part of a build: files to write, then commands to run. A later stage's files do not exist while this one runs,
    which matters because Fortran's `include` reads any file."""

    files: Mapping[str, str | bytes]
    steps: Steps


class SandboxOutOfMemoryError(Exception):
    """A program spread its memory so thinly that the kernel killed the supervisor instead. That is still its doing."""


class KilledError(Exception):
    """A command was ended by a SIGKILL that no limit of ours explains, or failed while the host killed for memory."""


class Sandbox:
    """One running sandbox, on one core if `pinned`.

    `spent` turns true once it must not serve another program, and `clean` false once it must run nothing at all.
    In one that is `without_sigkill`, a program's attempt to send that signal ends it, and raises no KilledError.
    """

    def __init__(
        self, backend: Backend, limits: Limits, client: str, pinned: bool = False, without_sigkill: bool = False
    ) -> None:
        self.spent, self.clean = False, True
        self._limits, self._without_sigkill, self._max_files = limits, without_sigkill, backend.max_files
        self._project: Sequence[bytes] | None = None
        self._channel = backend.start(limits, client)
        self._timeout: float = _GRACE_SECONDS
        environment = {
            "PATH": backend.settings.path,
            "HOME": SCRATCH,
            "TMPDIR": SCRATCH,
            "LC_ALL": "C",
            "OMP_NUM_THREADS": str(limits.threads or min(math.ceil(limits.cpus / (limits.ranks or 1)), MAX_TASKS // 2)),
            "OMP_WAIT_POLICY": "passive",  # a thread that spins while it waits would use up the CPU time
            "KMP_AFFINITY": "disabled",  # flang's OpenMP aborts where it may not pin its threads
            "KMP_WARNINGS": "off",  # about the missing /dev/shm, which it does not need
            "NO_STOP_MESSAGE": "1",  # or flang reports a plain `stop` on stderr, which `upstream` calls a crash
            "OPENBLAS_NUM_THREADS": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            **(ranks.ENVIRONMENT if limits.ranks else {}),
            **backend.settings.environment,
        }
        try:
            self._send(
                "hello",
                environment=environment,
                user=program_user(),
                stack=limits.stack_mib << 20,
                process_rlimit=backend.settings.process_rlimit,
                pinned=pinned,
                without_sigkill=without_sigkill,
                ranks=bool(limits.ranks),
            )
            self.facts: dict[str, Any] = self._receive()[0]
        except BaseException:
            self.close()
            raise

    def build(self, stages: Sequence[Stage], seconds: float, mapped_mib: int = 0) -> list[Outcome]:
        """Run the stages' steps until one fails, and keep the binary that they leave. Gives each step's outcome.

        `mapped_mib` is allowed beyond the limit on memory, for the tools' own files: they count as resident.
        The project that it keeps, if any, is unpacked first, and then no longer kept.
        """
        texts = [_encoded(content) for stage in stages for content in stage.files.values()]
        plan = [{"files": list(stage.files), "steps": stage.steps} for stage in stages]
        limits = self._budget(seconds, seconds)
        limits["memory"] += mapped_mib << 20
        without, self._project = () if self._project else None, None
        self._send("build", texts, stages=plan, binary=BINARY, limits=limits, without=without)
        return self._outcomes(*self._receive())

    def run(self, tests: Sequence[Invocation], cpu: float, left: float, command: Sequence[str] = ()) -> list[Outcome]:
        """Run the binary, or `command`, for the first test and perhaps for more, with `left` seconds of `--timeout`."""
        if command or not (count := self._limits.ranks):
            return self._run(_batch(tests), cpu, left, command)
        test = tests[0]
        launch = replace(test, stdin=b"", args=(), files={**test.files, **ranks.launch_files(test.stdin, test.args)})
        outcomes = self._run([launch], cpu, left, ranks.launcher(count), ranks.BINARY)
        return [
            replace(one, **ranks.ending(count, one.exit_code, one.stdout, one.stderr)._asdict()) for one in outcomes
        ]

    def wipe(self) -> None:
        self._send("wipe")
        self._receive()

    def save(self) -> bytes:
        binary = bytearray()
        while True:
            self._send("save", offset=len(binary), size=_PIECE_BYTES)
            (piece,) = self._receive()[1]
            if not piece:
                return bytes(binary)
            binary += piece

    def load(self, *parts: bytes) -> None:
        self._project = None
        pieces = (part[at : at + _PIECE_BYTES] for part in parts for at in range(0, len(part), _PIECE_BYTES))
        for piece in chain(pieces, [b""]):
            self._send("load", [piece])
            self._receive()

    def keep(self, project: Sequence[bytes]) -> None:
        """Tar archives, in place of a binary. They are sent only if it does not have them already."""
        if self._project is not project:
            self.load(*project)
            self._project = project

    def exchange(self, argv: Sequence[str], line: bytes, cpu: float, left: float) -> bytes | Outcome:
        """Send a line to a command, which the first line starts. Gives its next line, or its outcome if it ended."""
        self._send("exchange", [line + b"\n"], argv=argv, limits=self._budget(cpu, left))
        header, blobs = self._receive()
        if not header["outcomes"]:
            return blobs[0]
        (outcome,) = self._outcomes(header, blobs)
        if not outcome.started:
            raise SandboxLostError(outcome.stderr.decode(errors="replace").strip())
        return outcome

    def stop(self) -> Outcome:
        self._send("stop")
        return self._outcomes(*self._receive())[0]

    def open_workspace(
        self, archive: bytes, folder: str, paths: list[str], patterns: Sequence[str], needed: str
    ) -> None:
        """From now on it keeps its files, and watches these of `folder`. See workspace_files.py in the image."""
        self.load(archive)
        self._send("open_workspace", folder=folder, paths=paths, patterns=patterns, needed=needed)
        self._receive()

    def shell(self, argv: Sequence[str], stdin: bytes, seconds: float) -> Observation:
        """In a workspace. Only stderr is kept. Threads may use the CPU for so many seconds each."""
        cpu = seconds * max(1, min(self._limits.cpus, self._limits.busy_cores))
        self._send("shell", [stdin], argv=argv, limits=self._budget(cpu, cpu) | {"output": _SHELL_BYTES})
        header, (output, *contents) = self._receive()
        outcome, texts = header["outcome"], iter(contents)
        if (over := outcome["printed"] - _SHOWN_BYTES) > 0:
            mark = f"\n[... {over:,} bytes left out ...]\n".encode()
            output = output[: _SHOWN_BYTES // 2] + mark + output[-_SHOWN_BYTES // 2 :]
        return Observation(
            output=output.decode(errors="replace"),
            status=128 + outcome["signal"] if outcome["signal"] else outcome["exit_code"],
            limit=outcome["limit"],
            files={
                path: one and ChangedFile.of(next(texts) if one[0] else None, *one[1:])
                for path, one in header.get("files", {}).items()
            },
            too_large="too_large" in header,
            mishap=header.get("spoilt"),
        )

    def close(self) -> None:
        self.spent = True
        self._channel.close()

    def _run(
        self, tests: Sequence[Invocation], cpu: float, left: float, command: Sequence[str], binary: str | None = None
    ) -> list[Outcome]:
        """`binary` is where the command expects a copy of it."""
        blobs = [blob for test in tests for blob in (test.stdin, *map(_encoded, test.files.values()))]
        told = ("args", "collect", "environment", "without", "keep")
        plan = [{"files": list(test.files), **{name: getattr(test, name) for name in told}} for test in tests]
        self._send("run", blobs, tests=plan, command=command or None, binary=binary, limits=self._budget(cpu, left))
        return self._outcomes(*self._receive())

    def _budget(self, cpu: float, left: float) -> dict[str, float]:
        time = min(cpu + 1, left)
        # Real time is only a backstop, for a program that hides from the count. It allows for a host 30 times too busy.
        wall = 30 * time / min(self._limits.cpus, 1) + 5
        self._timeout = wall + _GRACE_SECONDS
        sizes = {"memory": self._limits.memory_mib << 20, "output": MAX_OUTPUT_BYTES}
        return {
            "cpu": min(cpu, left),
            "time": time,
            "wall": wall,
            "tasks": MAX_TASKS,
            "files": self._max_files,
            **sizes,
        }

    def _outcomes(self, header: dict[str, Any], blobs: list[bytes]) -> list[Outcome]:
        outcomes, parts = [], iter(blobs)
        for facts in header["outcomes"]:
            if facts.pop("killed") | facts.pop("host_short_of_memory"):
                self.spent = True
                raise KilledError("something outside the sandbox killed the program, such as a cap on the job's memory")
            if self._without_sigkill and facts["signal"] == signal.SIGSYS:
                facts["signal"] = signal.SIGKILL.value
            stdout, stderr = next(parts), next(parts)
            faults = zip(facts.pop("files", {}).items(), parts, strict=False)
            files = {name: FileFault(fault) if fault else content for (name, fault), content in faults}
            limit = facts["limit"] and Limit(facts["limit"])
            outcomes.append(Outcome(**{**facts, "limit": limit}, stdout=stdout, stderr=stderr, files=files))
        self.spent = self.spent or any(outcome.limit for outcome in outcomes)
        return outcomes

    def _send(self, op: str, blobs: Sequence[bytes] = (), **fields: object) -> None:
        try:
            self._channel.write(framing.encode({"op": op, **fields}, blobs))
        except OSError as error:
            raise self._lost(error) from error

    def _receive(self) -> tuple[dict[str, Any], list[bytes]]:
        try:
            header, blobs = framing.decode(lambda size: self._channel.read(size, self._timeout))
        except (OSError, EOFError, framing.FramingError) as error:
            raise self._lost(error) from error
        self.clean = header["clean"]
        self.spent = self.spent or not self.clean
        return header, blobs

    def _lost(self, error: Exception) -> Exception:
        self.spent = True
        if self._channel.ran_out_of_memory():
            return SandboxOutOfMemoryError()
        words = self._channel.stderr().strip().splitlines()
        return SandboxLostError(f"the sandbox stopped answering: {words[-1] if words else error}")


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _batch(tests: Sequence[Invocation]) -> list[Invocation]:
    """The first test, and as many more as are cheap to send in vain."""
    batch, size = list(tests[:1]), 0
    for test in tests[1:_BATCH_INPUTS]:
        size += len(test.stdin) + sum(map(len, test.files.values()))
        if size > _BATCH_BYTES:
            break
        batch.append(test)
    return batch
