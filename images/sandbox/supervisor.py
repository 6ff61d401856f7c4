"""Process 1 of a sandbox: runs commands for the host, one request at a time, and cleans up after each.

It knows nothing of languages, expected outputs or verdicts. It says nothing until it is spoken to, since Docker can
lose output that arrives with the attach response, and it ends with its stream, so a killed host leaves no sandbox.
Like all in this folder it uses the standard library only, of Python 3.9 or later.
"""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator

from command import Command
from confinement import confine, stay_on_this_core
from framing import Header, Message, decode, encode
from project_tree import KeptFiles
from scratch import as_program, copy_binary, read_file, write_files
from usage import SCRATCH, SHARED, folders

GUESS_SECONDS = 0.1
_NO_TEST: Header = {"args": [], "environment": {}}


class Supervisor:
    """Each public method serves the request of its name."""

    def __init__(self) -> None:
        self.clean = True
        self._environment: dict[str, str] = {}
        self._binary: int | None = None
        self._peer: Command | None = None
        self._kept = KeptFiles()
        self._news: Callable[[Header], Message] | None = None  # of a workspace's files
        self._scratch_mode = os.stat(SCRATCH).st_mode
        self._also_writable: list[str] = []

    def hello(self, request: Header, blobs: list[bytes]) -> Message:
        os.chdir(SCRATCH)
        if request["pinned"]:
            stay_on_this_core()
        confine(*(request[name] for name in ("user", "stack", "process_rlimit", "without_sigkill", "ranks")))
        if request["ranks"]:
            folders.append(SHARED)
        self._environment = request["environment"]
        # gVisor makes these by itself, whatever it is told.
        writable = [path for path in ("/tmp", "/dev/shm", "/dev/mqueue") if os.access(path, os.W_OK)]
        self._also_writable = [path for path in writable if os.path.realpath(path) not in folders]
        facts = {"machine": os.uname().machine, "libc": os.confstr("CS_GNU_LIBC_VERSION")}
        return {**facts, "python": sys.version.split()[0], "interpreter": sys.executable}, []

    def build(self, request: Header, blobs: list[bytes]) -> Message:
        """Run the stages' steps until one fails, and keep the binary that they leave."""
        self._unpack(request["without"])
        self._drop_binary()
        limits, outcomes, outputs = request["limits"], [], []
        for argv in _steps(request["stages"], iter(blobs)):
            outcome, printed = self._execute(argv, limits, b"")
            outcomes.append(outcome)
            outputs += printed
            if outcome["exit_code"] != 0 or outcome["limit"]:
                break
            limits = {**limits, "cpu": limits["cpu"] - outcome["cpu_s"], "time": limits["time"] - outcome["time_s"]}
        else:
            if os.path.isfile(request["binary"]):
                self._binary = os.open(request["binary"], os.O_RDONLY | os.O_NOFOLLOW)
        self._wipe()
        return {"outcomes": outcomes}, outputs

    def save(self, request: Header, blobs: list[bytes]) -> Message:
        """One piece of the binary. In pieces, because every later child inherits this process's peak memory."""
        assert self._binary is not None
        return {}, [os.pread(self._binary, request["size"], request["offset"])]

    def load(self, request: Header, blobs: list[bytes]) -> Message:
        """One piece of a binary. An empty piece ends it."""
        if self._kept:
            self._wipe()
        self._drop_binary()
        with open("binary", "ab") as binary:
            binary.write(blobs[0])
        if not blobs[0]:
            os.chmod("binary", 0o555)
            self._binary = os.open("binary", os.O_RDONLY)
            os.unlink("binary")
        return {}, []

    def run(self, request: Header, blobs: list[bytes]) -> Message:
        """Run the binary, or `command`, on the first test, and on as many further ones as go quickly and well.

        Only the host can tell whether a test passed. Guessing that it did saves a round trip for each test; a guess
        that takes long is dropped, and the host asks again if it still cares.
        """
        limits, outputs = request["limits"], list[bytes]()
        outcomes: list[Header] = []
        guess = {**limits, "wall": GUESS_SECONDS}
        deadline = time.monotonic() + GUESS_SECONDS
        texts, command = iter(blobs), request["command"]
        needs_binary = not command or request["binary"]
        for test in request["tests"] if self.clean and not (needs_binary and self._binary is None) else ():
            stdin = next(texts)
            self._unpack(test["without"])
            if request["binary"] and self._binary is not None:
                copy_binary(self._binary, request["binary"])
            if test["files"] or test["collect"]:
                write_files(test["files"], texts, test["collect"])
            outcome, printed = self._execute(command, guess if outcomes else limits, stdin, test)
            room = limits["output"]
            for name in test["collect"]:
                fault, content = read_file(name, room)
                outcome.setdefault("files", {})[name] = fault
                printed.append(content)
                room -= len(content)
            if not test["keep"]:
                self._wipe()
            if outcomes and outcome["limit"] == "wall":
                break
            outcomes.append(outcome)
            outputs += printed
            went_well = outcome["exit_code"] == 0 and not outcome["limit"] and self.clean
            if not went_well or time.monotonic() > deadline or sum(map(len, outputs)) > 1 << 20:
                break
        return {"outcomes": outcomes}, outputs

    def exchange(self, request: Header, blobs: list[bytes]) -> Message:
        """Send a line to a command, starting it if need be, and return its next line; or its outcome, if it ends."""
        if self._peer is None:
            self._drop_binary()  # or it would count towards this program's memory
            self._peer = self._start(request["argv"], request["limits"])
        self._peer.feed(blobs[0], until_line=True)
        if self._peer.over:
            return self.stop(request, blobs)
        line = self._peer.stdout.partition(b"\n")[0]
        self._peer.stdout.clear()
        return {"outcomes": []}, [bytes(line)]

    def stop(self, request: Header, blobs: list[bytes]) -> Message:
        peer, self._peer = self._peer, None
        assert peer is not None
        outcome, printed = self._finish(peer)
        self._wipe()
        return {"outcomes": [outcome]}, printed

    def open_workspace(self, request: Header, blobs: list[bytes]) -> Message:
        """Unpack what was loaded. From now on the files stay, and only `shell` is asked for."""
        from workspace_files import WorkspaceFiles  # its imports would slow the start of every sandbox

        self._unpack([])
        self._drop_binary()
        self._kept, self._news = KeptFiles(), WorkspaceFiles(request).news
        return {}, []

    def shell(self, request: Header, blobs: list[bytes]) -> Message:
        """Run a command that prints to stderr, and say which files have changed."""
        assert self._news is not None
        command = self._start(request["argv"], request["limits"])
        command.feed(blobs[0])
        outcome = {**command.finish(), "printed": command.printed}
        news, contents = self._news(request["limits"])
        return {"outcome": outcome, **news}, [bytes(command.stderr), *contents]

    def wipe(self, request: Header, blobs: list[bytes]) -> Message:
        """All but a project's unchanged files."""
        self._wipe(keep=self._kept.sweep())
        return {}, []

    def _start(self, argv: list[str] | None, limits: Header, test: Header = _NO_TEST) -> Command:
        args, environment = test["args"], {**self._environment, **test["environment"]}
        if argv is None:  # the binary has no name left, so it survives every wipe
            return Command(f"/proc/self/fd/{self._binary}", ["./main", *args], environment, limits)
        return Command(shutil.which(argv[0], path=environment["PATH"]) or argv[0], [*argv, *args], environment, limits)

    def _execute(self, argv: list[str] | None, limits: Header, stdin: bytes, test: Header = _NO_TEST) -> Message:
        command = self._start(argv, limits, test)
        command.feed(stdin)
        return self._finish(command)

    @staticmethod
    def _finish(command: Command) -> Message:
        return command.finish(), [bytes(command.stdout), bytes(command.stderr)]

    def _unpack(self, without: list[str] | None) -> None:
        """What was loaded in place of a binary is a project. It stays for the next command, out of programs' reach."""
        if without is not None:
            assert self._binary is not None
            self._kept.unpack(self._binary, without, self._environment)

    def _drop_binary(self) -> None:
        if self._binary is not None:
            os.close(self._binary)
            self._binary = None

    def _wipe(self, keep: bool = False) -> None:
        """Empty the scratch folder. A sandbox in which anything is left after that is not used again."""
        self._kept = self._kept if keep else KeptFiles()
        try:
            for entry in [entry for folder in folders for entry in os.scandir(folder)]:
                if entry.path.removeprefix(f"{SCRATCH}/") in self._kept:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    with as_program():
                        shutil.rmtree(entry.path)
                else:
                    os.unlink(entry.path)
            os.utime(".", (0, 0))
            if os.stat(".").st_mode != self._scratch_mode or any(map(os.listdir, self._also_writable)):
                self.clean = False
        except (OSError, RecursionError):
            self.clean = False


def _steps(stages: list[Header], texts: Iterator[bytes]) -> Iterator[list[str]]:
    """Every step of a build. A stage's files are written only when its first step is due."""
    for stage in stages:
        write_files(stage["files"], texts, [])
        yield from stage["steps"]


def main() -> None:
    supervisor = Supervisor()
    while True:
        try:
            request, blobs = decode(sys.stdin.buffer.read)
        except EOFError:
            return
        reply, blobs = getattr(supervisor, request["op"])(request, blobs)
        sys.stdout.buffer.write(encode({**reply, "clean": supervisor.clean}, blobs))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
