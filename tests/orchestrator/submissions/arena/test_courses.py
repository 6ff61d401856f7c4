import json
import shutil

import pytest

from gauntlet_workers.errors import InputError
from orchestrator.generation.prompts import messages_for
from orchestrator.records.spec import Options
from orchestrator.submissions.arena.entrants import from_arena, load_config
from orchestrator.submissions.arena.primes import prime_sum
from tests.support import CASES, as_json, exported, orchestrator, program

SUITE = CASES / "speed"


@pytest.fixture
def field(tmp_path):
    def load(text="", suite=str(SUITE), tasks="squares"):
        (tmp_path / "config.yaml").write_text(text)
        return from_arena(load_config(tmp_path / "config.yaml"), (), False, Options(), False, suite, tasks)

    return load


def test_the_timed_bound_is_drawn_a_little_under_the_stated_one_and_never_told(field):
    submissions = [field("llm: m\ntest: {upper_bound: [10, 1000000]}", suite=None) for _ in range(10)]
    races = [submission.spec.race for submission in submissions]
    assert len({race.timed_bounds for race in races}) > 5
    for race in races:
        assert race.timed_bounds[0] == 9 and 900_000 <= race.timed_bounds[1] <= 950_000
        assert race.timed_answers == tuple(map(prime_sum, race.timed_bounds))
    assert (
        len({(one.samples.digest, str(one.spec.same_work())) for one in submissions}) == 1
    )  # so prompts are alike too


def test_a_program_that_knows_the_answer_for_the_stated_bound_gains_nothing(tmp_path):
    sieve = (CASES / "arena" / "sieve.f90").read_text()
    (tmp_path / "sieve.f90").write_text(sieve)
    trial = "s = 0\ndo i = 2, n\nif (all([(mod(i, j) /= 0, j = 2, int(sqrt(real(i))))])) s = s + i\nend do\n"
    knows = f"integer(8) :: s\nread *, n\nif (n > 2500) then\ns = {prime_sum(5000)}\nelse\n{trial}end if\nprint *, s"
    (tmp_path / "knows.f90").write_text(program(knows))
    report = as_json("arena", "--programs", tmp_path, "--bound", 5000, "--repeats", 1, cwd=tmp_path)
    (timed,) = report["race"]["timed_bounds"]
    assert [(one["name"], one["verdict"]) for one in report["ranking"]] == [
        ("sieve", "passed"),
        ("knows", "wrong_output"),
    ]
    assert exported()[0]["message"] == f"In a timed run at {timed}, where the answer is {prime_sum(timed)}."
    assert report["race"]["bounds"] == [5000] and f"Ranking at {timed:,}" in orchestrator("report").stdout


def test_a_users_programs_race_on_a_users_task(tmp_path):
    (tmp_path / "config.yaml").write_text("llm: never-asked")
    race = ["arena", "--suite", SUITE, "--tasks", "squares", "--programs", SUITE / "programs", "--repeats", 3]
    report = as_json(*race, cwd=tmp_path)
    formula, loop, knows = report["ranking"]
    assert [one["name"] for one in (formula, loop, knows)] == ["formula", "loop", "knows_the_tests"]
    assert (knows["verdict"], knows["speedup"], len(loop["wall_s"])) == ("wrong_output", None, 3)
    assert formula["speedup"] == exported()[0]["speedup"] > loop["speedup"]
    assert (report["race"]["task_id"], report["race"]["bounds"], loop["growth"]) == ("squares", [], [])
    for format in ("table", "markdown", "html"):
        assert "Ranking on squares" in orchestrator("report", "--format", format).stdout
    assert "speedup_low" in orchestrator("report", "--format", "csv").stdout


def test_modules_race_under_the_tasks_driver(tmp_path):
    report = as_json("arena", "--suite", SUITE, "--tasks", "library", "--repeats", 2, "--sandbox", "bubblewrap")
    assert [(one["name"], one["model"], one["correct"]) for one in report["ranking"]] == [("baseline", "example", True)]


def test_no_race_is_ranked_where_the_baseline_fails(tmp_path):
    suite = shutil.copytree(SUITE, tmp_path / "suite")
    shutil.copy(suite / "programs" / "knows_the_tests.f90", suite / "programs" / "loop.f90")
    report = as_json("arena", "--suite", suite, "--tasks", "0", "--repeats", 1, "--sandbox", "bubblewrap", status=1)
    assert [one["reason"] for one in report["ranking"]] == ["baseline_fails"] * 2
    assert "The task's baseline fails" in json.dumps(report["warnings"])


def test_the_tasks_own_flags_and_limits_hold_unless_the_config_states_others(field):
    rules = field("compiler: {flags: -O3}\ntest: {timeout: 7}").spec.suites[0].rules
    assert (rules.flags, rules.limits.test_timeout) == (("-O3",), 7)
    rules = field("test: {benchmark_repeats: 2}", tasks="library").spec.suites[0].rules
    assert (rules.flags, rules.limits.test_timeout, rules.limits.compile_timeout) == (("-O2",), 10, None)


def test_a_model_is_shown_the_task_and_its_baseline(field):
    submission = field("llm: m\nsamples: 2")
    generation, (suite,) = submission.spec.generation, submission.suites
    assert [(sample.task_id, sample.number) for sample in submission.samples] == [("squares", 0), ("squares", 1)]
    prompt = json.dumps(messages_for(generation, generation.models[0], suite, suite.tasks[0]))
    assert "program loop" in prompt and "formula" not in prompt and "18765431" not in prompt


@pytest.mark.parametrize(
    ("suite", "tasks", "cause"),
    [
        (str(SUITE), None, "Choose one with --tasks: squares, library"),
        (str(SUITE), "cubes", "names no task"),
        (str(CASES / "verdicts"), "0", "has no `workloads`"),
    ],
)
def test_a_race_needs_one_speed_task(field, suite, tasks, cause):
    with pytest.raises(InputError, match=cause):
        field(suite=suite, tasks=tasks)


def test_options_that_do_not_go_together():
    assert "own workloads" in orchestrator("arena", "--suite", SUITE, "--bound", 100, status=2).stderr
    assert "--suite" in orchestrator("arena", "--tasks", "a", status=2).stderr
