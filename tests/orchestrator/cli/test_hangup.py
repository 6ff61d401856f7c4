import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from gauntlet_workers.errors import SetupError
from orchestrator.store.writer import Store
from tests.support import COMMAND, containers, slow_work, stored, verdicts, wait_for


def hang_up(tmp_path, handling, count, sandbox):
    """Closes the terminal of a run that is under way, and gives the exit status."""
    files, expected = slow_work(tmp_path, count)
    ours, theirs = pty.openpty()
    command = ["env", f"--{handling}-signal=HUP", *COMMAND, "submit", *files, "--sandbox", sandbox, "--jobs", "1"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=theirs, env={**os.environ, "TERM": "xterm"}
    ) as run:
        try:
            os.close(theirs)
            wait_for(lambda: os.read(ours, 1 << 16) and stored()[1])
            os.close(ours)
            run.send_signal(signal.SIGHUP)
            return run.wait(240), expected
        finally:
            run.kill()


def test_a_closed_terminal_ends_a_run_and_leaves_no_container(tmp_path):
    status, _ = hang_up(tmp_path, "default", 30, "docker")
    run, done = stored()
    assert (status, run.state, containers(run.id)) == (1, "incomplete", [])
    assert 0 < done < 30


def test_under_nohup_the_run_goes_on(tmp_path):
    status, expected = hang_up(tmp_path, "ignore", 5, "bubblewrap")
    assert (status, verdicts()) == (0, expected)


def test_a_second_hangup_does_not_interrupt_the_clean_up():
    code = """
from signal import *
from orchestrator.cli.hangup import stop_on_signals
signal(SIGHUP, SIG_DFL)
for first in (SIGHUP, SIGTERM):
    stop_on_signals()
    try:
        raise_signal(first)
    except KeyboardInterrupt:
        raise_signal(SIGHUP)
        print("cleaned")
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "cleaned\n" * 2


WRITER = """
import signal, sys
from orchestrator.cli.hangup import stop_on_signals
from orchestrator.store.writer import Store
signal.signal(signal.SIGTSTP, signal.SIG_DFL)
stop_on_signals()
with Store() as store:
    with store._db.writing():
        print(flush=True)
        input()
    input()
"""


@contextmanager
def writing():
    """A process that is in a transaction until it is sent a line."""
    with subprocess.Popen(
        [sys.executable, "-c", WRITER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as writer:
        try:
            writer.stdout.readline()
            yield writer
        finally:
            writer.kill()


def is_stopped(process):
    return os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WNOHANG) is not None


def test_ctrl_z_waits_for_the_end_of_a_write(monkeypatch):
    monkeypatch.setattr("orchestrator.store.database._WAIT_SECONDS", 1)
    with writing() as writer:
        writer.send_signal(signal.SIGTSTP)
        time.sleep(0.5)
        writer.stdin.write(b"\n")
        wait_for(lambda: is_stopped(writer))
        with Store() as store, store._db.writing() as db:
            assert db.in_transaction
        writer.send_signal(signal.SIGCONT)
        writer.stdin.write(b"\n")
        assert writer.wait(60) == 0


def test_a_stopped_writer_is_named(monkeypatch, caplog):
    monkeypatch.setattr("orchestrator.store.database._WAIT_SECONDS", 3)
    monkeypatch.setattr("orchestrator.store.sharing._QUIET_SECONDS", 0)
    with writing() as writer, Store() as store:
        writer.send_signal(signal.SIGSTOP)
        with pytest.raises(SetupError, match=f"kill -CONT {writer.pid}"), store._db.writing():
            pass
    assert f"Waiting for the store, which process {writer.pid} holds" in caplog.text
