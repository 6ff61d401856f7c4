"""What a task can ask for, under flang."""

import pytest

from gauntlet_workers.compilers import why_unavailable
from gauntlet_workers.compilers.flang import translate
from gauntlet_workers.contract import Case, Profile, Rules, Tests
from gauntlet_workers.errors import InputError
from gauntlet_workers.judging.self_test import prove, prove_profiles
from gauntlet_workers.sandbox.pool import Client
from orchestrator.records.spec import Options, SuiteUse
from orchestrator.runs.planning import job_for
from orchestrator.suites.catalog import load_suite
from tests.support import exported, program, write_lines
from tests.workers.judging.kinds.test_driver import CHECKING, SELF_CHECKED, driven, module


def test_the_limits_and_profiles_bite(flang):
    assert [proof for proof in (*prove(flang.judge), *prove_profiles(flang.judge)) if not proof.holds] == []


@pytest.mark.parametrize("name", SELF_CHECKED)
def test_drivers_give_the_verdicts_that_they_give_under_gfortran(host_flang, name):
    code, verdict, reason = SELF_CHECKED[name]
    result = host_flang(code, tests=driven(CHECKING))
    assert (result.verdict, result.reason) == (verdict, reason), result
    assert "secret" not in result.message + result.stdout
    assert "f(2)" not in result.message


@pytest.mark.parametrize("task_id", ["band-solve", "parallel-tally", "c-wrapper", "congruence-77", "null-space"])
def test_references_with_lapack_threads_c_fixed_form_and_a_checker(flang, task_id):
    suite = load_suite("fortran-library")
    task = suite.by_id[task_id]
    job = job_for(task.reference, suite, task, SuiteUse.of(suite, Options()))
    job = job.but(rules=job.rules.but(compiler="flang", profile="optimised"))
    result = flang.judge.judge(job, task.tests_in(suite), Client("references"))
    assert result.verdict == "passed", result


@pytest.mark.parametrize(
    ("body", "stdin", "reason"),
    [
        ("read *, i\nread *, j", "1 2\n", "end_of_input"),
        ("character(4) :: s\ns = '1'\nread (s, *) i, j", "", "end_of_string"),
        ("read *, i", "one\n", "bad_read"),
        ("print '(I0)', 1.5", "", "format_mismatch"),
        ("open (10, file='format.txt', status='old')", "", "file_error"),
        ("error stop 'End of file'", "", "stop_code"),
        ("integer, pointer :: q => null()\nq = 1", "", "segmentation_fault"),
    ],
)
def test_crashes(host_flang, body, stdin, reason):
    result = host_flang(f"{body}\nend\n", tests=Tests(cases=[Case(input=stdin, output="")]), scoring="upstream")
    assert (result.verdict, result.reason) == ("runtime_error", reason), result


def test_no_line_of_a_driver_is_shown(host_flang):
    result = host_flang(module("f = 1"), tests=driven("use m\nif (f(1, 2) /= 4) print *, 'Error: secret'\nend\n"))
    assert result.reason == "interface_mismatch"
    assert "Too many actual arguments" in result.message
    assert "secret" not in result.model_dump_json()


def test_a_plain_stop_is_no_crash(host_flang):
    assert host_flang(program("print '(i0)', 5\nstop"), 5, scoring="upstream").verdict == "passed"


def test_timing(flang):
    (runs, _) = flang.time([program("print *, 5")], 5, repeats=1)
    assert [run.result.verdict for run in runs] == ["passed", "passed"]


def test_gfortrans_flags_keep_their_meaning(host_flang):
    flags = ("-Wall", "-ffree-line-length-none", "-std=f2008", "-Og", "-fbacktrace", "-fdefault-real-8")
    assert translate(flags) == ("-std=f2018", "-O1", "-fdefault-real-8")
    assert host_flang(program("print *, kind(1.0)"), 8, flags=flags).verdict == "passed"
    with pytest.raises(InputError, match="even a correct program fails"):
        host_flang(program("print *, 1"), 1, flags=("-fnonsense",))


@pytest.mark.parametrize(
    "rules", [{"profile": Profile.CHECKED}, {"profile": Profile.STANDARD}, {"flags": ("-O2", "-fcheck=bounds")}]
)
def test_a_check_that_flang_lacks_is_never_left_out(host_flang, rules):
    assert why_unavailable(Rules(**rules)) is None
    assert "flang" in why_unavailable(Rules(compiler="flang", **rules))
    with pytest.raises(InputError, match="not available"):
        host_flang(program("print *, 1"), 1, **rules)


def test_a_run_waits_for_a_worker_with_each_compiler(broker, processes, tmp_path):
    task = load_suite("fortran-native").by_id["heat-rod"]
    # Only flang lets a variable have its program's name.
    clashing = f"{task.reference.partition(chr(10))[0]}\ninteger :: {task.reference.split()[1]}\nend\n"
    lines = [{"task_id": task.id, "code": code} for code in (task.reference, clashing)]
    processes.workers(broker)
    submitter = processes.start(
        *("submit", write_lines(tmp_path / "r.jsonl", lines), "--suite", "fortran-native"),
        *("--compiler", "gfortran,flang", "--broker", broker.url),
    )
    submitter.says("has flang. Waiting")
    processes.workers(broker, 1, "--compiler", "flang")
    submitter.finish()
    assert {(line["sample"], line["compiler"]): line["verdict"] for line in exported()} == {
        (0, "gfortran"): "passed",
        (0, "flang"): "passed",
        (1, "gfortran"): "compile_error",
        (1, "flang"): "wrong_output",
    }
