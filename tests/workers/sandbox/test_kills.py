"""A SIGKILL from outside is the host's doing, and one from inside the program's."""

import os
import signal
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support import c_function, program
from tests.workers.conftest import asker
from tests.workers.sandbox.engines import descendants

SLOW = program(c_function("usleep", 1) + "i = c_usleep(700000_8)\nprint *, 1")


@pytest.fixture(scope="module")
def bubblewrap():
    yield from asker("bubblewrap")


@contextmanager
def killing(most):
    """Kills programs of this process's sandboxes that sleep, as a cap on memory would."""
    killed, done = set(), threading.Event()

    def watch():
        while not done.wait(0.02) and len(killed) < most:
            for pid in descendants(os.getpid()) - killed:
                with suppress(OSError):
                    if (
                        Path(f"/proc/{pid}/cmdline").read_bytes() == b"./main\0"
                        and b") S " in Path(f"/proc/{pid}/stat").read_bytes()
                    ):
                        os.kill(pid, signal.SIGKILL)
                        killed.add(pid)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield killed
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize(("kills", "verdict"), [(1, "passed"), (99, "unjudged")])
def test_a_kill_from_outside_is_never_the_program_s_verdict(bubblewrap, kills, verdict):
    assert bubblewrap("print *, 1\nend\n", 1).verdict == "passed"
    with killing(kills) as killed:
        assert bubblewrap(SLOW, 1).verdict == verdict
    assert killed


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("call kill(getpid(), 9)", "killed"),
        (c_function("raise", 1) + "i = c_raise(9_8)", "killed"),
        ("call execute_command_line('kill -9 -1; sleep 1')\ncall kill(getpid(), 9)", "killed"),
        (
            c_function("setrlimit", 2) + "integer(8) :: one(2) = 1\ni = c_setrlimit(0_8, loc(one))\ndo\nend do",
            "cpu_time",
        ),
    ],
)
def test_a_program_that_kills_itself_has_a_verdict(bubblewrap, body, reason):
    assert bubblewrap(program(body), 1).reason == reason
