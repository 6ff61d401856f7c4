import os
import subprocess

import pytest


@pytest.fixture
def build(tmp_path):
    """Compiles a program to a.out in `tmp_path`, and gives the diagnostics, or None if it compiled."""

    def compiled(program, *flags, locale="C", file="main.f90"):
        (tmp_path / file).write_text(program)
        done = subprocess.run(
            ["gfortran", file, *flags],
            cwd=tmp_path,
            env={"PATH": os.environ["PATH"], "LC_ALL": locale},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        return done.stderr if done.returncode else None

    return compiled


@pytest.fixture
def run(tmp_path):
    """Runs what `build` made, and gives its stdout, stderr, signal and exit code."""

    def ran(stdin):
        done = subprocess.run(
            ["./a.out"], cwd=tmp_path, input=stdin, capture_output=True, text=True, errors="replace", timeout=30
        )
        status = done.returncode
        return done.stdout, done.stderr, *((-status, None) if status < 0 else (None, status))

    return ran
