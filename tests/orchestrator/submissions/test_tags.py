import json

import pytest
import yaml
from click.testing import CliRunner

from gauntlet_workers.errors import InputError
from orchestrator.cli.scoring import arena, submit
from orchestrator.records.spec import Options
from orchestrator.submissions.arena.entrants import from_arena, load_config
from orchestrator.submissions.rescore import from_run
from orchestrator.submissions.submission import from_files, select
from orchestrator.submissions.sweep import from_sweep
from orchestrator.suites.catalog import load_suite

TAGS = [["io", "easy"], ["easy"], ["hard", "a,b.f90"], [], ["2018"]]
TESTS = [{"input": "1", "output": 1}]


def write_suite(path, tags, **fields):
    tasks = [{"id": f"t{n}", "task": "Echo.", "tags": own, "tests": TESTS, **fields} for n, own in enumerate(tags)]
    path.write_text(yaml.safe_dump({"name": path.stem, "tasks": tasks}))
    return path


@pytest.fixture
def suite(tmp_path):
    return write_suite(tmp_path / "first.yaml", TAGS)


def ids(submission):
    return [sample.task_id for sample in submission.samples]


@pytest.mark.parametrize(
    ("tasks", "tags", "chosen"),
    [(None, "easy", "t0 t1"), (None, "hard, io,easy", "t0 t1 t2"), ("1-3", "easy", "t1"), (None, "a,b.f90", "t2")],
)
def test_any_of_the_tags_among_the_chosen_tasks(suite, tasks, tags, chosen):
    assert [task.id for task in select([load_suite(suite)], tasks, tags)["first"]] == chosen.split()


@pytest.mark.parametrize(
    ("tasks", "tags", "told"),
    [
        (None, "easy,Hard", "tag 'Hard'. The tags are: 2018, a,b.f90, easy, hard, io"),
        (None, "", "tag ''"),
        ("t3", "easy", "none of the chosen tasks"),
    ],
)
def test_a_choice_of_nothing_is_refused(suite, tasks, tags, told):
    with pytest.raises(InputError, match=told):
        select([load_suite(suite)], tasks, tags)


def test_files(suite, tmp_path):
    responses = tmp_path / "m.jsonl"
    responses.write_text("".join(json.dumps({"task_id": f"t{n}", "code": f"! {n}"}) + "\n" for n in (0, 1, 3)))
    assert ids(from_files([responses], suite, Options(), tags="io,hard")) == ["t0"]
    with pytest.raises(InputError, match="no response is for the tasks tagged hard"):
        from_files([responses], suite, Options(), tags="hard")


def test_a_sweep_over_suites_with_different_tags(suite, tmp_path, monkeypatch):
    write_suite(tmp_path / "second.yaml", [["other"]])
    sweep = tmp_path / "sweep.yaml"
    sweep.write_text("models: [openai/x]\nsuites: [first.yaml, second.yaml]\ntags: [2018, 'a,b.f90']\n")
    submission = from_sweep(sweep, Options())
    assert ids(submission) == ["t2", "t4"]
    assert any("second" in notice for notice in submission.notices)
    monkeypatch.setenv("ORCHESTRATOR_HOME", str(tmp_path / "home"))
    done = CliRunner().invoke(submit, [str(sweep), "--tags", "other,easy", "--dry-run", "--json"])
    assert json.loads(done.stdout)["models"][0]["samples"] == 3


def test_rescoring(store, make, suite):
    submission = from_run(store, make.run({"m": list("PPPPP")}, load_suite(suite)), Options(), tags="easy")
    assert (ids(submission), submission.spec.warnings) == (["t0", "t1"], ())


def test_a_race(tmp_path):
    path = write_suite(tmp_path / "fast.yaml", TAGS, baseline="end", workloads=TESTS)
    race = from_arena(load_config(None, (), None), (), True, Options(), suite_name=str(path), tags="hard").spec.race
    assert race.problem == "t2"
    assert "Name one with --suite" in CliRunner().invoke(arena, ["--tags", "hard"]).output
