"""Only tasks whose judge can tell wrong from right are kept."""

import pytest

from orchestrator.authoring.from_project.asides import Asides
from orchestrator.authoring.from_project.branches import Probe
from orchestrator.authoring.from_project.mutants import mutants
from orchestrator.authoring.from_project.procedures import read_source
from orchestrator.suites.catalog import load_suite
from tests.orchestrator.authoring.from_project.test_make import make, project, reasons, score
from tests.support import CASES, as_json


def test_column(tmp_path):
    made = make(CASES / "projects" / "column", out := tmp_path / "suite", "make test")
    left_out = {one["name"]: one for one in made["left_out"]}
    assert left_out.keys() == {"esat", "interp", "runsum"}
    assert "17.67" in left_out["esat"]["advice"]
    assert left_out["interp"]["advice"] == "Add a test that reaches lines 20, 22 of src/thermo.f90."
    assert left_out["runsum"]["advice"] == "Add a test that reaches line 5 of src/oldsum.f."
    assert made["strength"]["thickness"] == {
        "statements": 1,
        "reached": 1,
        "faults": 4,
        "caught": 4,
        "refuses_nan": True,
    }
    assert made["strength"]["column_sum"]["statements"] == 3  # two are in a parallel region
    prompt = load_suite(str(out)).by_id["check_profile"].task
    assert "`150.0`" in prompt
    assert "'check_profile: too cold'" in prompt
    assert "any(" not in prompt


def test_tests_that_let_nan_through_pass_none_and_check_measures_them_again(tmp_path):
    out = tmp_path / "suite"
    assert make(CASES / "projects" / "nan", out, "make test", "--only", "area")["kept"] == 1
    area = "function area(r) result(a)\nuse ieee_arithmetic\nreal(8), intent(in) :: r\nreal(8) :: a\n{}\nend\n".format
    bodies = ["a = ieee_value(a, ieee_quiet_nan)", "a = (r - r) / (r - r)", "a = sqrt(-r); a = 4 * atan(1d0) * r**2"]
    found = score(out, [(body, "area", area(body)) for body in bodies])
    assert [found[body, "area"][1] for body in bodies] == ["not_finite", "not_finite", None]

    (out / "project" / "test.f90").write_text("use geo\nif (abs(area(1d0) - 3.14d0) > 0.1) error stop\nend\n")
    checked = as_json("suites", "check", out)
    assert checked["strength"]["area"]["caught"] < checked["strength"]["area"]["faults"]
    assert [(one["kind"], "Add a test that fails when" in one["detail"]) for one in checked["findings"]] == [
        ("weak_judge", True)
    ]


def test_a_task_is_left_out_if_nan_passes_elsewhere_and_won_back_by_a_run(tmp_path):
    library = "module lib\ncontains\n!> Half of x.\nreal function half(x)\nhalf = x / 2\nend\nend\n"
    folder = project(tmp_path / "p", **{"lib.f90": library, "check.f90": "use lib\nprint *, half(3.3)\nend\n"})
    build = ["--build", "gfortran lib.f90 check.f90"]
    test = "./a.out | python3 -c 'import sys; sys.exit(abs(float(input()) - 1.65) > 1e-3)'"
    assert reasons(make(folder, tmp_path / "a", test, *build, status=1)) == {"half": "the tests let NaN through"}
    assert make(folder, tmp_path / "b", test, *build, "--run", "./a.out")["strength"]["half"]["refuses_nan"]


SOURCE = """\
subroutine s(x, n)
  if (n < 0) then
    print *, 'bad'
    error stop
  end if
  if (x > 1 .and. &
      n > 2) x = 1.5e-3 * &
    x
  do i = 1, n
    x = x + i
  end do
end
"""


def parsed(text=SOURCE, name="a.f90"):
    source = read_source(name, text.encode())
    return source.procedures[0], source


@pytest.mark.parametrize(
    ("idle", "missed"), [((), []), (("print", "stop"), []), (("1.5e-3", "    x\n"), [6]), (("+ i",), [10])]
)
def test_a_branch_counts_unless_it_halts(idle, missed):
    probe = Probe(*parsed())
    counts = {
        at: int(not any(word in f"{line}\n" for word in idle)) for at, line in enumerate(probe.text.split("\n"), 1)
    }
    assert [one.statement.line for one in probe.reach(counts, Asides()).missed] == missed


def test_reports_timers_and_errors_that_are_passed_on_need_no_test_and_get_no_fault():
    body = """\
call cpu_time(t0)
if (level > 2) call show(x)
if (x < 0) call complain
call solve(x, ierr)
if (ierr /= 0) return
if (x > 9) return
spent = spent - t0
"""
    others = "subroutine show(x)\nprint *, x\nend\nsubroutine complain\nerror stop\nend\n"
    procedure, source = parsed(f"subroutine s(x)\n{body}end\n{others}")
    probe = Probe(procedure, source)
    counts = {at: int(not line.startswith(" ")) for at, line in enumerate(probe.text.split("\n"), 1)}
    reach = probe.reach(counts, Asides([source]))
    assert [one.statement.line for one in reach.missed] == [7]
    assert [one.code for one in reach.telling if "ierr/" not in one.code] == ["callsolve(x,ierr)", "if(x>9)"]


def test_mutants_change_one_line_and_no_exponent():
    procedure, source = parsed()
    found = mutants(procedure, source, procedure.body, 0)
    assert {"x = x - i", "do i = 2, n", "n > 2) x = 1.5e-3 / &", "if (n > 0) then"} <= {one.changed for one in found}
    for one in found:
        assert "1.5e-3" in one.text
        assert sum(a != b for a, b in zip(one.text.split("\n"), procedure.text.split("\n"), strict=True)) == 1
