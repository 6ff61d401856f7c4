import json

from gauntlet_workers.contract import Check, Language, Result, Verdict
from orchestrator.records.samples import Form, Sample
from orchestrator.reports.render.export import export_records, reply_records, upstream_document
from orchestrator.submissions.responses import read_responses
from orchestrator.suites.kinds import FunctionTask
from orchestrator.suites.model import Suite


def lines_of(records, store, run):
    return map(json.dumps, records(store, run))


def test_a_line_for_each_sample_and_extraction_in_order(store, make):
    lines = [
        json.loads(line) for line in lines_of(export_records, store, make.run({"m": {"raw": ["C."], "auto": ["P."]}}))
    ]
    assert [(line["sample"], line["extraction"], line["verdict"], line["reason"]) for line in lines] == [
        (0, "raw", "compile_error", "other"),
        (0, "auto", "passed", None),
        (1, "raw", "unjudged", "pending"),
        (1, "auto", "unjudged", "pending"),
    ]
    assert (lines[0]["model"], lines[0]["suite"], lines[0]["task_id"]) == ("m", "sums", "0")
    assert "sample 0" in lines[0]["code"]
    assert "IMPLICIT" in lines[0]["message"]


def test_a_program_that_fails_only_when_timed_is_exported_as_failed(store, make):
    line = json.loads(list(lines_of(export_records, store, make.race()))[3])
    assert (line["task_id"], line["verdict"]) == ("overflow", "wrong_output")
    assert "454396537" in line["message"]


def test_replies_read_back_as_the_same_samples(store, make, tmp_path):
    suites = [make.suite(2, "one"), make.suite(2, "two")]
    samples = [
        Sample("a", "one", "1", 0, Form.REPLY, "é\u2028\x1b\n```", "length"),
        Sample("a", "one", "1", 1, Form.PROGRAM, ""),
        Sample("b", "two", "0", 0, Form.COMPLETION, "  return 1", "stop"),
    ]
    run = make.create(suites, [*samples, Sample("b", "two", "1", 0, Form.REPLY, None, None, "request")])
    file = tmp_path / "replies.jsonl"
    file.write_text("\n".join(lines_of(reply_records, store, run)))
    assert [sample for suite in suites for sample in read_responses([file], suite)] == samples


def test_replies_to_one_suite_may_be_scored_on_another(store, make):
    assert "only_for" not in json.loads(next(lines_of(reply_records, store, make.run({"m": ["P"]}))))


def test_upstream_file(store, make):
    run = make.run({"m": ["P", "", *"WCRTMONU"]}, make.suite("abcdefghij"))
    found = upstream_document(store, run)
    counts = {"ok": 1, "ineq": 1, "runtime_err": 4, "compile_err": 2, "exception": 1}
    assert found["summary"] == counts | {"ids": [2, 3, 4, 5, 6, 7, 8, 9]}
    logs = found["detailed_logs"]
    assert {outcome: len(log) for outcome, log in logs.items()} == counts
    assert (logs["ok"], logs["ineq"]) == (["All tests passed"], [["41", [42, True]]])
    assert all(logs["compile_err"])


def test_upstream_file_for_python_gives_the_assertion_as_what_was_expected(store, make):
    task = FunctionTask(id="HumanEval/0", task="", check=Check(prelude="", code="", entry_point="f"))
    wrong = Result(verdict=Verdict.WRONG_OUTPUT, message="assert f(1) == 2", stdout="3", test=4)
    run = make.run({"m": ["W"]}, Suite(name="py", language=Language.PYTHON, tasks=(task,)), results={"W": wrong})
    assert upstream_document(store, run)["detailed_logs"]["ineq"] == [["3", "assert f(1) == 2"]]
