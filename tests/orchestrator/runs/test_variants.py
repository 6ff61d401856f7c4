"""One run under several compilers and profiles, with real compilers."""

import json

import pytest
import yaml

import orchestrator as api
from gauntlet_workers.contract import Compiler, Profile, Verdict
from gauntlet_workers.errors import InputError
from orchestrator.records.runs import Planned
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import Options, RunSpec
from orchestrator.records.variants import Build
from orchestrator.runs.planning import compilers_needed
from orchestrator.runs.timing import plan_timing
from orchestrator.scores.speedups import Speeds
from tests.orchestrator.conftest import RESULTS, TOOLCHAIN
from tests.support import as_json, exported, orchestrator, program, query, write_lines

BUBBLEWRAP = ("--sandbox", "bubblewrap")
TESTS = [{"input": "3\n", "output": 6}, {"input": "4\n", "output": 8}]
RIGHT = program("integer :: n\nread *, n\nprint *, 2 * n")
OUT_OF_BOUNDS = program("integer :: n, a(2)\nread *, n\na = 0\nprint *, 2 * n + min(0, abs(a(n) / 2))")
EXTENSION = program("integer*4 :: n\nread *, n\nprint *, 2 * n")
ONLY_GFORTRAN = program(
    "use iso_fortran_env\nread *, n\nprint *, merge(2 * n, 0, index(compiler_version(), 'GCC') > 0)"
)
BOTH = {Compiler.GFORTRAN: TOOLCHAIN, Compiler.FLANG: TOOLCHAIN.but(compiler="flang 19")}


@pytest.fixture
def suite(tmp_path):
    task = {"id": "double", "task": "Double it.", "tests": TESTS, "reference": EXTENSION}
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump({"name": "double", "tasks": [task]}))
    return tmp_path / "suite.yaml"


def submit(suite, *codes):
    file = write_lines(suite.with_name("m.jsonl"), [{"task_id": "double", "code": code} for code in codes])
    return "submit", file, "--suite", suite, *BUBBLEWRAP


def failures():
    return {(one["sample"], one["compiler"], one["profile"]): one["verdict"] for one in exported() if one["reason"]}


def test_each_profile_gives_its_own_verdict_and_none_comes_from_another_profiles_cache(suite):
    command = submit(suite, RIGHT, OUT_OF_BOUNDS, EXTENSION)
    assert as_json(*command)["scores"][0]["pass_at"]["1"] == 1
    report = as_json(*command, "--profile", "all")
    assert failures() == {(1, "gfortran", "checked"): "runtime_error", (2, "gfortran", "standard"): "compile_error"}
    assert [score["profile"] for score in report["scores"]] == list(Profile)
    assert report["build_study"][0]["passes_everywhere"] == pytest.approx(1 / 3)
    assert query("SELECT count(*) FROM results") == [(12,)]


def test_flang_judges_beside_gfortran_and_what_it_lacks_leaves_the_run_complete(suite):
    report = as_json(
        *submit(suite, RIGHT, ONLY_GFORTRAN), "--compiler", "gfortran,flang", "--profile", "default,checked"
    )
    unavailable = {(sample, "flang", "checked"): "unjudged" for sample in (0, 1)}
    assert failures() == {(1, "flang", "default"): "wrong_output", **unavailable}
    assert (report["complete"], [score["available"] for score in report["scores"]]) == (True, [True] * 3 + [False])
    assert report["build_study"][0]["passes_everywhere"] == 0.5
    assert "flang" in report["toolchains"]["flang"]["compiler"] and "GNU" in report["toolchain"]["compiler"]


def test_a_run_with_nothing_available_starts_no_compiler(suite):
    done = orchestrator(
        *submit(suite, RIGHT), "--compiler", "flang", "--profile", "checked", "-o", suite.with_name("d.json")
    )
    assert "not available" in done.stdout and "Sandbox" not in done.stderr
    assert json.loads(suite.with_name("d.json").read_text())["summary"]["ids"] == []


def test_a_python_task_is_judged_once(tmp_path):
    task = {"id": "0", "task": "Double it.", "tests": TESTS}
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump({"language": "python", "tasks": [task]}))
    answer = {"0": "print(2 * int(input()))"}
    run = api.score(
        answer, tmp_path / "suite.yaml", compiler="all", profile=["default", "standard"], sandbox="bubblewrap"
    )
    assert run.complete and list(run.document["toolchains"]) == ["gfortran"]
    assert [line["reason"] for line in run.samples] == [None, *["not_available"] * 3]


def test_a_project_is_not_available_under_flang(tmp_path):
    code = "integer function twice(n)\ntwice = n + n\nend function\n"
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "lib.f90").write_text(code)
    (tmp_path / "code" / "check.f90").write_text("integer twice\nif (twice(4) /= 8) error stop\nend\n")
    place = {"procedure": "twice", "file": "lib.f90", "first_line": 1, "last_line": 3}
    project = {"folder": "code", "test": "gfortran lib.f90 check.f90 -o check && ./check"}
    tasks = [{"id": "twice", "task": "", "replaces": place}]
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump({"project": project, "tasks": tasks}))
    run = api.score({"twice": code}, tmp_path, compiler="all", sandbox="bubblewrap")
    assert [(score.available, score.pass_at) for score in run.scores] == [(True, {1: 1}), (False, {})]
    assert run.complete and run.document["build_study"][0]["passes_everywhere"] == 1


def test_a_run_waits_for_a_worker_of_each_compiler(suite, broker, processes):
    processes.workers(broker, jobs=1)
    submitter = processes.start(*submit(suite, RIGHT, ONLY_GFORTRAN), "--compiler", "all", "--broker", broker.url)
    submitter.says("has flang")
    processes.workers(broker, 1, "--compiler", "flang", jobs=1)
    submitter.finish()
    assert failures() == {(1, "flang", "default"): "wrong_output"}
    nothing_available = ("--compiler", "flang", "--profile", "checked")
    assert as_json("rescore", "latest", *nothing_available, "--broker", broker.url)["complete"]


def test_suites_check_tries_the_references_under_each_build(suite):
    found = as_json("suites", "check", suite, "--profile", "default,standard", *BUBBLEWRAP, status=1)["findings"]
    assert [(one["kind"], one["detail"][:38]) for one in found] == [
        ("reference_fails", "under gfortran standard, compile_error")
    ]


def test_a_scorer_and_a_race_take_one_build():
    with api.Scorer(profile="checked", sandbox="bubblewrap", jobs=1) as scorer:
        results = scorer.score([{"code": code, "tests": TESTS} for code in (RIGHT, OUT_OF_BOUNDS)])
    assert [result.reward for result in results] == [1, 0]
    with pytest.raises(InputError, match="takes one compiler"):
        api.Scorer(compiler="gfortran,flang")
    with pytest.raises(InputError, match="flang checked is not available"):
        api.Scorer(compiler="flang", profile="checked")
    assert "a race takes one profile" in orchestrator("arena", "--examples", "--profile", "all", status=2).stderr


def test_a_wrong_name_is_refused_with_the_right_ones(suite):
    refused = orchestrator(*submit(suite, RIGHT), "--profile", "default,optimized", status=2).stderr
    assert "no profile 'optimized'" in refused and "optimised" in refused


def test_a_compiler_is_needed_only_for_the_tasks_that_it_can_build(make):
    suite = make.suite(1)

    def needed(**options):
        return compilers_needed(RunSpec.of([suite], Options(compiler="flang,gfortran", **options)), {"sums": suite})

    assert (needed(), needed(profile="checked")) == (["flang", "gfortran"], ["gfortran"])


def test_each_compiler_is_timed_and_judged_again_apart_from_the_other(store, make):
    suite = make.speed_suite(1)
    run = make.create([suite], [Sample("m", "sums", "0", 0, Form.PROGRAM, "fast")], compilers=tuple(BOTH))
    store.set_toolchains(run, BOTH)
    store.plan(run, [Planned(0, variant, "fast", variant.compiler, None) for variant in run.spec.variants])
    store.save_results(run, dict.fromkeys(BOTH, RESULTS["P"]))
    timings = plan_timing(store, run, {"sums": suite})
    assert [one.request.job.rules.compiler for one in timings] == list(BOTH)
    for timing, seconds in zip(timings, ([8, 4, 1], [6, 1, 2]), strict=True):
        make.time(timing, seconds)
    speeds = Speeds(run, store.batches(run))
    scores = [speeds.score([row]) for row in store.rows(run)]
    assert [round(x, 6) for one in scores for x in (one.speedup, one.reference_speedup)] == [2, 8, 6, 3]

    replaced = store.set_toolchains(store.run(run.id), BOTH | {Compiler.FLANG: TOOLCHAIN.but(compiler="flang 20")})
    assert replaced == [BOTH[Compiler.FLANG]]
    assert [row.verdict for row in store.rows(run)] == [Verdict.PASSED, Verdict.UNJUDGED]
    assert [batch.build for batch in store.batches(run)] == [Build()]
