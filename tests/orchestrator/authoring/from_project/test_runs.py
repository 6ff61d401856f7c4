"""Suites that a project's runs judge."""

import gzip
import json
import math

import pytest

from orchestrator.suites.catalog import load_suite
from tests.orchestrator.authoring.from_project.test_make import content, make, project, score
from tests.support import CASES, exported, orchestrator

MEAN = "real(8) function mean(x)\nreal(8), intent(in) :: x(:)\n{}\nend\n".format
PHYSICS = f"module phys\ncontains\n!> The mean of x.\n{MEAN('mean = sum(x) / size(x)')}end\n"
MODEL = """\
use phys
use netcdf
character(40) :: input, host, day
real(8), allocatable :: x(:)
integer :: began(8)
call cpu_time(t0)
call date_and_time(values=began)
call hostnm(host)
call fdate(day)
call get_command_argument(1, input)
open (10, file=input)
read (10, *) n
x = [(sin(dble(i)), i=1, n)]
print *, 'started ', trim(day), ' on ', trim(host), began
print *, 'mean', mean(x)
if (n > 100) x = x * mean(x(:n / 2))
i = nf90_create('out.nc', 0, id) + nf90_def_dim(id, 'x', n, nx) + nf90_put_att(id, 0, 'history', day)
i = nf90_def_var(id, 'field', nf90_double, [nx], iv) + nf90_enddef(id)
i = nf90_put_var(id, iv, x) + nf90_close(id)
open (11, file='restart.bin', form='unformatted')
write (11) mean(x)
call cpu_time(t1)
print '(a, f8.2)', 'seconds', t1 - t0
call execute_command_line('cat built')
end
"""
BUILD = "test ! -e large.nml && date > built && gfortran phys.f90 model.f90 $(nf-config --fflags --flibs) -o model"


def simulation(folder, model, **more):
    return project(folder, **{"lib.f90": "", "check.f90": "", "phys.f90": PHYSICS, "model.f90": model, **more})


@pytest.mark.parametrize("through", ["celery", "bubblewrap"])
def test_golden(tmp_path, request, through):
    where = ["--sandbox", through]
    if through == "celery":
        request.getfixturevalue("processes").workers(broker := request.getfixturevalue("broker"))
        where = ["--broker", broker.url]
    make(CASES / "projects" / "golden", out := tmp_path / "suite", None, "--build", "make", "--run", "./model", *where)
    bodies = {
        "mean = sum(x / size(x))": None,
        "mean = sum(x(size(x):1:-1)) * (1d0 / size(x))": None,
        "mean = sum(real(x)) / size(x)": "run_differs",
        "mean = sqrt(-1 - x(1)**2)": "not_finite",
        "stop": "early_stop",
    }
    found = score(out, [(body, "mean", MEAN(body)) for body in bodies], *where)
    assert {body: found[body, "mean"][1] for body in bodies} == bodies


def test_clocks_netcdf_and_a_hidden_run(tmp_path):
    files = {"small.nml": "50\n", "large.nml": "30001\n", "secret.txt": "", "build.sh": BUILD}
    folder = simulation(tmp_path / "p", MODEL, **files)
    mean = sum(math.sin(i) for i in range(1, 30002)) / 30001
    (folder / "notes.md").write_text(f"The large case gives {mean:.9e}.\n")
    (folder / "phys.f90").write_text(PHYSICS.replace("of x.", f"of x: {mean:.10e} for ./model large.nml"))
    before, runs = content(folder), ["--run", "./model small.nml", "--run", "./model large.nml"]
    made = make(folder, out := tmp_path / "suite", None, "--build", "sh build.sh", *runs, "--hide", "secret.*")
    assert content(folder) == before
    assert made["hidden"] == ["large.nml", "notes.md", "secret.txt"]
    assert [(run["files"], list(run["left_out"])) for run in made["runs"]] == [(["out.nc"], ["restart.bin"])] * 2
    assert "The mean of x: \N{HORIZONTAL ELLIPSIS} for \N{HORIZONTAL ELLIPSIS}\n" in load_suite(str(out)).tasks[
        0
    ].task.replace(": -", ": ")

    bodies = {
        "slow": "call sleep(1)\nmean = sum(x / size(x))",
        "wrong when large": "mean = sum(x) / size(x)\nif (size(x) == 15000) mean = mean * (1 + 1d-7)",
        "reads": "open (12, file='notes.md')\nmean = sum(x) / size(x)",
    }
    found = score(out, [(name, "mean", MEAN(body)) for name, body in bodies.items()])
    assert [found[name, "mean"][1] for name in bodies] == [None, "run_differs", "forbidden_access"]
    (message,) = [line["message"] for line in exported() if line["model"] == "wrong when large"]
    assert message.startswith("Run 2 (`./model large.nml`), out.nc, line ")
    assert "field from value" in message

    orchestrator("export", "latest", "--bundle", bundle := tmp_path / "run.bundle")
    assert b'"lines"' not in gzip.decompress(bundle.read_bytes())
    orchestrator("import", bundle)

    expected = json.loads((out / "runs" / "1.json").read_text())
    expected["texts"][""]["lines"][1][0] = " mean 7.5"
    (out / "runs" / "1.json").write_text(json.dumps(expected))
    (answers := tmp_path / "one.jsonl").write_text(json.dumps({"task_id": "mean", "code": MEAN("mean = 0")}))
    assert "do not give the suite's numbers" in orchestrator("submit", answers, "--suite", out, status=2).stderr


CHAOS = "real(8) :: x = 0.3d0\ndo i = 1, 500\nx = 3.9d0 * mean([x]) * (1 - x)\nend do\nprint *, 500, 0.1d0, x"


@pytest.mark.parametrize(
    ("model", "more", "words"),
    [
        (CHAOS, [], "too unstable. Rounding alone moves"),
        ("call system_clock(i)\nprint *, mean([sin(dble(i))])", [], "differs from one run to the next"),
        ("x = mean([1d0])", [], "prints nothing"),
        ("open (9, file='absent', status='old')", [], "Cannot open file 'absent'"),
        ("", ["--ignore", "("], "no regular expression"),
        ("", ["--hide", "absent"], "--hide absent matches no file"),
        ("", ["--hide", "model.f90"], "Give --hide '!model.f90'"),
    ],
)
def test_a_run_that_cannot_judge_is_refused_with_the_cause(tmp_path, model, more, words):
    folder = simulation(tmp_path / "p", f"use phys\n{model}\nend\n")
    options = ["-o", tmp_path / "s", "--build", "gfortran phys.f90 model.f90", "--run", "./a.out", *more]
    assert words in orchestrator("suites", "make", folder, *options, status=2).stderr
    assert not (tmp_path / "s").exists()
