"""The example estuary conserves what it should, and converges to exact solutions."""

import os
import re
import shutil
import subprocess

import pytest

from tests.support import ROOT

ORDERS = {"seiche": 2, "vortex": 2, "advection": 2, "diffusion": 2, "reactions": 2, "stiff solver": 2, "particles": 4}
ERRORS = {
    **{f"budget of {name}": 1e-13 for name in ("water", "salt", "heat", "sediment", "nitrogen", "carbon")},
    "lake at rest": 1e-13,
    "uniform tracer": 1e-13,
    "tidal amplitudes": 1e-12,
    "tidal phases": 1e-9,
    "period of M2": 1e-5,
    "empirical modes": 1e-13,
    "density of sea water": 1e-5,
    "wave dispersion": 1e-13,
}


def run(folder, *command, threads=2):
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)


def figures(output):
    return {name: float(figure) for name, figure in re.findall(r"^(\S.*?) +(\S+)  from ", output, re.MULTILINE)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = shutil.copytree(ROOT / "benchmarks/examples/projects/estuary", tmp_path_factory.mktemp("estuary") / "copy")
    made = run(folder, "make", "-j2", "estuary", "build/verify")
    assert made.returncode == 0, made.stderr
    return folder


def test_it_conserves_and_converges(built):
    done = run(built, "make", "verify")
    assert done.returncode == 0, done.stdout + done.stderr
    found = figures(done.stdout)
    for name, order in ORDERS.items():
        assert order - 0.2 <= found.pop(f"order of {name}") <= order + 1.2, name
    for name, most in ERRORS.items():
        assert 0 <= found.pop(name) <= most, name
    assert found == {}


def test_threads_do_not_change_its_numbers(built):
    one, three = (run(built, "./estuary", "cases/small.nml", threads=threads).stdout for threads in (1, 3))
    expected, found = ([float(text) for text in re.findall(r"\S+E[-+]\d+", output)] for output in (one, three))
    assert len(expected) > 200
    assert found == pytest.approx(expected, rel=1e-10, abs=0)


def test_a_leak_fails_the_checks(built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "leaky")
    source = folder / "src/sediment.f90"
    source.write_text(source.read_text().replace("c%firm_mud + firmed - freed", "c%firm_mud + firmed"))
    done = run(folder, "make", "verify")
    assert done.returncode != 0
    assert re.findall(r"^(\S.*?)  .*FAILED$", done.stdout, re.MULTILINE) == ["budget of sediment"]
