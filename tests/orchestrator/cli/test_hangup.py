import os
import pty
import signal
import subprocess
import sys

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
