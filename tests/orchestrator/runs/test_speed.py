"""Speed tasks, from a file of answers to the stored times. No assertion rests on how long a run takes."""

import json

import pytest
import yaml

import orchestrator as api
from gauntlet_workers.contract import Verdict
from orchestrator.runs.timing import BATCH_SIZE, plan_timing
from tests.orchestrator.conftest import TOOLCHAIN, TOOLCHAINS
from tests.servers import ModelServer
from tests.support import CASES, as_json, c_function, exported, in_process, orchestrator, program, query, write_lines

SUITE = CASES / "speed"
LOOP, FORMULA, KNOWS = (
    (SUITE / "programs" / f"{name}.f90").read_text() for name in ("loop", "formula", "knows_the_tests")
)
HIDDEN = ("18765431", "19123457")
ON_WORKLOADS = "if (n /= 10 .and. n /= 20000000) then\n{}\nend if\n  print"
BUBBLEWRAP = ("--sandbox", "bubblewrap")


def when_timed(statements):
    return FORMULA.replace("  print", ON_WORKLOADS.format(statements))


def answers(folder, *codes, task="squares"):
    return write_lines(folder / "answers.jsonl", [{"task_id": task, "code": code} for code in codes])


def batches():
    return [json.loads(body) for (body,) in query("SELECT body FROM batches ORDER BY key")]


def changed_suite(folder, **changes):
    suite = yaml.safe_load((SUITE / "suite.yaml").read_text())
    task = {key: value for key, value in suite["tasks"][0].items() if not key.endswith("_file")}
    suite["tasks"] = [task | {"baseline": LOOP, "reference": FORMULA} | changes]
    (folder / "suite.yaml").write_text(yaml.safe_dump(suite))
    return folder / "suite.yaml"


def test_an_answer_that_skips_the_work_or_knows_the_stated_size_gains_nothing(tmp_path):
    cheats = [
        program("print *, 385"),
        KNOWS,
        when_timed("total = 0"),
        when_timed("write (0, *) n\nprint *, n\nerror stop"),
        when_timed("stop"),
    ]
    (score,) = as_json("submit", answers(tmp_path, *cheats), "--suite", SUITE)["scores"]
    lines = exported()
    assert [line["verdict"] for line in lines] == [*["wrong_output"] * 3, "runtime_error", "wrong_output"]
    assert [line["speedup"] for line in lines] == [None] * 5
    assert (score["pass_at"]["1"], score["speedup"], set(score["speed"]["at_least"].values())) == (0, 1, {0})
    assert ["hidden workload" in line["message"] for line in lines] == [False, True, True, True, True]
    assert not any(number in json.dumps(lines) for number in HIDDEN)
    shown = orchestrator("show", "latest", "squares", "--sample", 3).stdout
    assert "Workload 1 of 2: input" in shown and shown.count(HIDDEN[0]) == 3  # the input, stderr and stdout


def test_a_slow_answer_is_cut_off_and_a_right_one_is_timed_once_for_all_its_copies(tmp_path):
    burns = "block\nreal :: t\nt = 0\ndo while (t < 4)\ncall cpu_time(t)\nend do\nend block"
    file = answers(
        tmp_path, FORMULA.replace("  print", f"if (n == {HIDDEN[0]}) then\n{burns}\nend if\nprint"), FORMULA, FORMULA
    )
    report = as_json("submit", file, "--suite", SUITE)
    slow, fast, copy = exported()
    assert (slow["verdict"], slow["timing"]["cut_off"], slow["speedup"] < 1) == ("passed", True, True)
    assert fast["timing"]["low"] < fast["speedup"] == copy["speedup"] < fast["timing"]["high"]
    assert report["scores"][0]["speedup"] == pytest.approx(max(1, fast["speedup"]) ** (2 / 3))
    assert [one["task_id"] for one in report["references"]] == ["squares"]
    ((_, timed),) = (batch["answers"] for batch in batches())
    assert timed["entries"] == [[1, 0], [2, 0]]
    assert [len(times) >= 3 for times in timed["times"]["wall_s"]] == [True, True]


@pytest.mark.parametrize("sandbox", ["docker", "bubblewrap"])
def test_nothing_passes_from_one_timed_run_to_the_next(tmp_path, sandbox):
    """The answer is wrong as soon as it finds a trace of an earlier run."""
    places = "character(20) :: places(4) = [character(20) :: 'memo', '../memo', '/tmp/memo', '/dev/shm/memo']"
    remembers = FORMULA.replace("  read", f"{c_function('shmget', 3)}{places}\nlogical :: found\ninteger :: k\nread")
    remembers = remembers.replace(
        "  print",
        """do i = 1, 4
        inquire (file=places(i), exist=found)
        if (found) total = -1
        end do
        do i = 1, 4
        open (10, file=places(i), iostat=k)
        if (k == 0) close (10)
        end do
        if (c_shmget(4417_8, 64_8, 0_8) >= 0) total = -1
        k = c_shmget(4417_8, 64_8, 950_8)
        print""",
    )
    suite = changed_suite(tmp_path, baseline=FORMULA, reference=None)
    orchestrator("submit", answers(tmp_path, remembers), "--suite", suite, "--sandbox", sandbox)
    (line,) = exported()
    assert (line["verdict"], line["timing"]["rounds"] >= 3) == ("passed", True)


def test_a_baseline_that_fails_is_the_tasks_fault(tmp_path):
    suite = changed_suite(tmp_path, baseline=KNOWS)
    for command in (["submit", answers(tmp_path, FORMULA, "end"), "--suite", suite, *BUBBLEWRAP], ["resume"]):
        report = as_json(*command, status=1)
        assert [line["reason"] for line in exported()] == ["baseline_fails", "no_output"]
        assert report["scores"][0]["speedup"] is None
        assert any(
            "of task squares, says: The task's baseline fails on workload 1" in warning
            for warning in report["warnings"]
        )
        assert len(batches()) == 1


def test_a_reference_that_fails_costs_only_the_share_of_its_speed(tmp_path):
    suite = changed_suite(tmp_path, baseline=FORMULA, reference=KNOWS)
    report = api.score({"squares": FORMULA}, suite, sandbox="bubblewrap")
    assert report.complete and report.scores[0].speedup >= 1 and report.scores[0].speed.share_of_reference is None
    assert any("the reference, which fails workload 1" in warning for warning in report.document["warnings"])


def test_a_sweep_shows_the_baseline_and_times_modules_and_programs_on_workers(tmp_path, processes, broker):
    def reply(request):
        return "```fortran\n" + request["prompt"].partition("```fortran\n")[2]

    for host in ("one", "other"):
        processes.workers(broker, jobs=1, env={"ORCHESTRATOR_LOCKS": str(tmp_path / host)})
    with ModelServer(reply) as server:
        sweep = {"suites": [str(SUITE)], "models": [{"model": "hosted_vllm/echo", "api_base": server.url}]}
        (tmp_path / "sweep.yaml").write_text(yaml.safe_dump(sweep))
        in_process("submit", tmp_path / "sweep.yaml", "--broker", broker.url)
    assert not any(hidden in json.dumps(server.requests) for hidden in (*HIDDEN, "1234", "program formula"))
    assert [(line["verdict"], line["speedup"] > 0) for line in exported()] == [("passed", True)] * 2
    assert sorted((batch["task_id"], bool(batch["reference"])) for batch in batches()) == [
        ("library", False),
        ("squares", True),
    ]
    assert len({line["timing"]["worker"] for line in exported()}) == 2


def test_many_answers_are_timed_in_batches_and_a_resumed_run_times_only_the_rest(store, make):
    run = make.run({"m": ["P" * (BATCH_SIZE + 2) + "WU", "W", "U"]}, make.speed_suite(3))
    suites = store.suites(run)
    planned = plan_timing(store, run, suites)
    programs = [[answer.text for answer in one.request.job.programs] for one in planned]
    assert [(own[0], len(own), own[-1] == "tuned 0") for own in programs[:2]] == [
        ("slow 0", BATCH_SIZE + 2, True),
        ("slow 0", 3, False),
    ]
    assert programs[2:] == [["slow 1", "tuned 1"]]
    make.time(planned[0], [1.0] * (BATCH_SIZE + 2))
    assert [one.request.job.id for one in plan_timing(store, run, suites)] == [
        one.request.job.id for one in planned[1:]
    ]
    store.set_toolchains(run, dict.fromkeys(TOOLCHAINS, TOOLCHAIN.but(compiler="another")))
    assert store.batches(run) == []


def test_threads_get_a_core_each_when_timed(store, make):
    run = make.run({"m": ["P"]}, make.speed_suite(1, threads=3))
    (timing,) = plan_timing(store, run, store.suites(run))
    assert (timing.request.job.rules.limits.cpus, timing.request.job.rules.limits.threads) == (3, 3)


def test_a_lost_timing_job_leaves_its_answers_unjudged(store, make):
    run = make.run({"m": ["PW"]}, make.speed_suite(1))
    (timing,) = plan_timing(store, run, store.suites(run))
    timing.save(store, make.results["U"])
    assert [row.verdict for row in store.rows(run)] == [Verdict.UNJUDGED, Verdict.WRONG_OUTPUT]


def test_an_answer_that_hangs_on_a_workload_earns_no_reward():
    hangs = when_timed("do\nend do")
    with api.Scorer(test_timeout=1, timeout=3, partial=True) as scorer:
        (result,) = scorer.score([{"code": hangs, "suite": str(SUITE), "task_id": "squares"}])
    assert (result.verdict, result.tests_passed, result.tests, result.expected) == ("timeout", 2, 4, None)
