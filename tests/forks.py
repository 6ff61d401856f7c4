"""The real command, in a process that is forked from one which has done its imports. With LiteLLM they take seconds."""

import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from orchestrator.cli import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.preloaded"])


def start(arguments, env, streams, cwd=None):
    """`streams` are the files of stdin, stdout and stderr."""
    process = _FORKS.Process(target=_command, args=(arguments, env, cwd or os.getcwd(), streams))
    process.start()
    return process


def run(arguments, env, cwd=None, input="", timeout=800):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        streams[0].write_text(input)
        process = start(arguments, env, streams, cwd)
        try:
            process.join(timeout)
        finally:
            process.kill()
            process.join()
        return subprocess.CompletedProcess(arguments, process.exitcode, *(one.read_text() for one in streams[1:]))


def _command(arguments, env, cwd, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    signal.signal(
        signal.SIGINT, signal.default_int_handler
    )  # a shell's background jobs ignore it, and these may be one
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND if number else os.O_RDONLY), number)
    sys.stdin, sys.argv = open(0), ["orchestrator", *arguments]  # noqa: SIM115
    main()
