"""A stored run's replies, judged again under other options."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gauntlet_workers.contract import Case, Language, Scoring
from gauntlet_workers.errors import InputError
from orchestrator.records.spec import Options, SuiteUse
from orchestrator.submissions.rescore import from_run
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from orchestrator.suites.settings import TaskLimits
from tests.orchestrator.runs.test_variants import BUBBLEWRAP, OUT_OF_BOUNDS, RIGHT, TESTS
from tests.servers import ModelServer
from tests.support import as_json, exported, in_process, orchestrator


def test_a_sweep_is_rescored_without_its_model_or_its_files(tmp_path):
    tasks = [{"id": name, "task": f"Double it {name}.", "tests": TESTS} for name in ("well", "luckily")]
    suite, sweep = tmp_path / "suite.yaml", tmp_path / "sweep.yaml"
    suite.write_text(yaml.safe_dump({"tasks": tasks}))
    with ModelServer(lambda asked: OUT_OF_BOUNDS if "luckily" in str(asked) else RIGHT) as server:
        models = [{"model": f"openai/{name}", "name": name, "api_base": server.url} for name in "ab"]
        sweep.write_text(yaml.safe_dump({"suites": "suite.yaml", "models": models, "profile": ["optimised"]}))
        first = as_json("submit", sweep, "--memory", 256, "--name", "first", *BUBBLEWRAP, run=in_process)
        suite.unlink(), sweep.unlink()
        second = as_json("rescore", "first", "--profile", "checked")
        assert len(server.requests) == 4
    assert [line["verdict"] for line in exported("first")] == ["passed"] * 4
    assert (second["settings"]["suites"], second["toolchain"]) == (first["settings"]["suites"], first["toolchain"])
    assert (second["name"], second["settings"]["rescored_from"], second["usage"]) == (
        None,
        first["run"],
        first["usage"],
    )
    compared = as_json("compare", "first", "latest")
    assert len(compared["pairs"]) == 2
    assert [
        (one["model"], [(s["task_id"], s["b_verdict"]) for s in one["samples"]]) for one in compared["changed"]
    ] == [(model, [("luckily", "runtime_error")]) for model in "ab"]
    assert "The profile differs" in orchestrator("compare", "first", "latest").stdout


def maybe(*values):
    return st.sampled_from([None, *values])


OPTIONS = st.builds(
    Options,
    timeout=maybe(5, 120),
    test_timeout=maybe(5, 10, 120),
    compile_timeout=maybe(7),
    memory_mib=maybe(128, 512),
    stack_mib=maybe(8, 64),
    cpus=st.sampled_from([1, 2]),
    flags=maybe((), ("-O1",), ("-O2",)),
    scoring=maybe(*Scoring),
    fresh_containers=st.booleans(),
)


@settings(max_examples=60)
@given(OPTIONS, st.sampled_from(Scoring), st.sampled_from(Language), maybe(TaskLimits(test_timeout=30)))
def test_a_runs_rules_give_back_options_that_make_them_again(options, scoring, language, limits):
    task = Task(id="0", task="", tests=(Case(input="", output=1),), limits=limits)
    suite = Suite(name="s", scoring=scoring, language=language, flags=("-O2",), tasks=(task,))
    use = SuiteUse.of(suite, options)
    assert SuiteUse.of(suite, use.options(suite)) == use


def test_only_what_is_given_changes(store, make):
    had = Options(timeout=50, cpus=2, flags=("-O1",), scoring=Scoring.UPSTREAM, fresh_containers=True)
    run = make.run({"m": {"raw": ["P"], "auto": ["P"]}}, options=had)
    spec = from_run(store, run, Options(timeout=20, compiler="flang", fresh_containers=False)).spec
    assert spec.suites == (SuiteUse.of(make.suite(1), had.but(timeout=20)),)
    assert (spec.extractions, spec.compilers) == (("raw", "auto"), ("flang",))
    assert from_run(store, run, Options(cpus=1)).spec.suites[0].rules.limits.cpus == 1


def test_replies_that_never_came_are_left_out_and_not_asked_for(store, make):
    submission = from_run(store, make.generated(), Options())
    assert [(one.text, one.finish_reason) for one in submission.samples] == [("whole", "stop"), ("cut", "length")]
    assert not submission.spec.generate_only
    assert "no reply for 1 of its samples" in submission.spec.warnings[0]


def test_another_suite_or_some_tasks(store, make):
    run = make.run({"m": ["PP", "W", "P"]})
    other = from_run(store, run, Options(), make.suite(["2", "0"], "mended", scoring=Scoring.UPSTREAM))
    assert [(one.suite, one.task_id) for one in other.samples] == [("mended", task) for task in "002"]
    assert other.spec.suites[0].rules.scoring is Scoring.UPSTREAM
    assert "mended lacks the tasks of 1 of the samples" in other.spec.warnings[0]
    some = from_run(store, run, Options(), tasks="1-2")
    assert ([one.task_id for one in some.samples], some.spec.warnings) == (["1", "2"], ())


def test_what_cannot_be_rescored_is_refused(store, make):
    run, race = make.run({"m": ["P"]}), make.race()
    for arguments, message in [
        ((run, Options(), make.suite(["x"])), "holds no reply to a task of sums"),
        ((run, Options(), make.suite(1, language=Language.PYTHON)), "are in fortran"),
        ((race, Options(), make.suite(1)), "is a race"),
        ((race, Options(profile="all")), "a race takes one profile"),
        ((race, Options(compiler="flang", profile="checked")), "not available"),
    ]:
        with pytest.raises(InputError, match=message):
            from_run(store, *arguments)
