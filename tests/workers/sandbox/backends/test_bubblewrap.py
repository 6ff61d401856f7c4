"""Compilers and Pythons laid out as on clusters, and hosts that stop bubblewrap."""

import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

import pytest

from gauntlet_workers.contract import Limits
from gauntlet_workers.errors import SetupError
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.sandbox.backends.bubblewrap import BubblewrapBackend
from gauntlet_workers.sandbox.session import Sandbox, Stage
from tests.support import COMMAND

GFORTRAN = shutil.which("gfortran")
PYTHON = Path(sys._base_executable).resolve()


def probe(backend=None):
    with closing(Judge(backend or BubblewrapBackend.open(), slots=1)) as judge:
        return judge.probe()


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def build(target, source, *flags):
    target.parent.mkdir(parents=True, exist_ok=True)
    command = [GFORTRAN, "-x", "f95", "-ffree-form", "-ffree-line-length-none", "-", "-o", target, *flags]
    subprocess.run(command, input=source, text=True, check=True)


def library(prefix):
    """A library that is found by RPATH alone, under a name that is a link. Gives the flags that use it."""
    folder, name = prefix / "lib", f"lib{prefix.name}.so"
    build(folder / f"{name}.1.2", "subroutine s\nend\n", "-shared", "-fPIC", f"-Wl,-soname,{name}.1")
    (folder / f"{name}.1").symlink_to(f"{name}.1.2")
    return [f"-L{folder}", "-Wl,--no-as-needed", f"-l:{name}.1", f"-Wl,-rpath,{folder}"]


def stand_in(path, program, *flags):
    """A binary that hands its arguments to `program`."""
    source = f"""character(4096) :: line
        call get_command(line)
        call execute_command_line('{program}' // line(index(line, ' '):), exitstat=i)
        call exit(i)
        end"""
    build(path, source, *flags)
    return path


@pytest.fixture
def put_first(monkeypatch):
    return lambda folder: monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")


def test_a_python_whose_prefix_is_reached_through_a_link(tmp_path, monkeypatch):
    (tmp_path / "cpython").symlink_to(PYTHON.parents[1])
    for name in ("base_prefix", "base_exec_prefix"):
        monkeypatch.setattr(sys, name, str(tmp_path / "cpython"))
    monkeypatch.setattr(sys, "_base_executable", str(tmp_path / "cpython" / "bin" / PYTHON.name))
    assert probe().python == sys.version.split()[0]


def test_a_compiler_behind_a_chain_of_links(tmp_path, put_first):
    script(tmp_path / "disk/gcc/bin/gfortran-14", f'exec {GFORTRAN} "$@"')
    (tmp_path / "home").symlink_to("disk")
    (tmp_path / "disk/view/bin").mkdir(parents=True)
    (tmp_path / "disk/current").symlink_to(tmp_path / "home/gcc")
    (tmp_path / "disk/passed").mkdir()
    (tmp_path / "disk/view/bin/gfortran").symlink_to(tmp_path / "home/passed/../current/bin/gfortran-14")
    put_first(tmp_path / "home/view/bin")
    assert "GNU Fortran" in probe().compiler


def test_a_spack_compiler_gets_its_libraries_and_nothing_beside_them(tmp_path, put_first):
    (tmp_path / "disk").mkdir()
    (spack := tmp_path / "spack").symlink_to("disk")
    real = subprocess.check_output([GFORTRAN, "-print-prog-name=f951"], text=True).strip()
    tools = spack / "gcc/libexec"
    stand_in(tools / "f951", real, *library(spack / "mpfr"))
    (tools / "as").symlink_to(stand_in(spack / "binutils/bin/as", shutil.which("as"), *library(spack / "zstd")))
    stand_in(spack / "gcc/bin/gfortran", f"{GFORTRAN} -B{tools}/", *library(spack / "zlib"))
    (spack / "mpfr/lib/answers.json").touch()
    put_first(spack / "gcc/bin")
    backend = BubblewrapBackend.open()
    assert "GNU Fortran" in probe(backend).compiler
    with closing(Sandbox(backend, Limits(), "look")) as sandbox:
        (listing,) = sandbox.build([Stage({}, [["ls", str(spack / "mpfr/lib")]])], 20)
    assert listing.stdout.split() == [b"libmpfr.so.1", b"libmpfr.so.1.2"]


def test_a_script_that_starts_a_compiler_in_another_prefix(tmp_path, put_first):
    (tmp_path / "gcc/bin").mkdir(parents=True)
    (tmp_path / "gcc/bin/gfortran").symlink_to(GFORTRAN)
    put_first(script(tmp_path / "site/bin/gfortran", f'exec {tmp_path}/gcc/bin/gfortran "$@"').parent)
    assert "GNU Fortran" in probe().compiler


def test_a_script_that_starts_a_binary_with_libraries_of_its_own(tmp_path, put_first):
    inner = stand_in(tmp_path / "tools/driver", GFORTRAN, *library(tmp_path / "gmp")[:-1])
    body = f'LD_LIBRARY_PATH={tmp_path}/gmp/lib exec {inner} "$@"'
    put_first(script(tmp_path / "site/bin/gfortran", body).parent)
    assert "GNU Fortran" in probe().compiler


def test_the_libraries_of_pythons_modules_are_there(tmp_path, monkeypatch):
    module = tmp_path / "python/lib/lib-dynload/_ctypes.so"
    build(module, "subroutine m\nend\n", "-shared", "-fPIC", *library(tmp_path / "ffi"))
    monkeypatch.setattr(sysconfig, "get_path", lambda name, **_: str(tmp_path / "python/lib"))
    with closing(Sandbox(BubblewrapBackend.open(), Limits(), "look")) as sandbox:
        assert sandbox.build([Stage({}, [["test", "-f", str(tmp_path / "ffi/lib/libffi.so.1")]])], 20)[0].ok


def test_a_store_stays_hidden_under_every_name(tmp_path, put_first, monkeypatch):
    script(tmp_path / "disk/bin/gfortran", f'exec {GFORTRAN} "$@"')
    script(tmp_path / "disk/lib/store/answers", "")
    (tmp_path / "home").symlink_to("disk")
    put_first(tmp_path / "home/bin")
    monkeypatch.setenv("ORCHESTRATOR_HOME", str(tmp_path / "home/lib/store"))
    steps = [["ls", str(tmp_path / name / "lib/store")] for name in ("home", "disk")]
    with closing(Sandbox(BubblewrapBackend.open(), Limits(), "look")) as sandbox:
        assert [(step.ok, step.stdout) for step in sandbox.build([Stage({}, steps)], 20)] == [(True, b"")] * 2


@pytest.mark.parametrize(
    ("complaint", "remedy"),
    [
        (
            "loopback: Failed RTM_NEWADDR: Operation not permitted",
            "AppArmor.*apparmor_parser -r .*bwrap-userns-restrict",
        ),
        ("setting up uid map: Permission denied", "AppArmor"),
        ("No permissions to create new namespace, likely because the kernel does not allow", "max_user_namespaces"),
        ("Creating new namespace failed: nesting depth exceeded (ENOSPC)", "max_user_namespaces"),
        ("execvp python: No such file or directory", "only the programs and libraries"),
    ],
)
def test_a_host_that_stops_bubblewrap_gets_the_cause_and_its_remedy(tmp_path, put_first, complaint, remedy):
    put_first(script(tmp_path / "bwrap", f"echo 'bwrap: {complaint}' >&2; exit 1").parent)
    with pytest.raises(SetupError, match=remedy) as raised:
        probe()
    assert complaint in str(raised.value)
    assert ("AppArmor" in str(raised.value)) == ("AppArmor" in remedy)


def test_a_site_without_network_namespaces_is_told_what_to_allow():
    site = [
        "unshare",
        "--user",
        "--map-root-user",
        "sh",
        "-c",
        'echo 0 > /proc/sys/user/max_net_namespaces; exec "$@"',
        "-",
    ]
    done = subprocess.run([*site, *COMMAND, "doctor", "--sandbox", "bubblewrap"], capture_output=True, text=True)
    assert (done.returncode, "`sysctl -w user.max_net_namespaces=" in done.stdout) == (1, True), done
