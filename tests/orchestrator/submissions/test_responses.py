import json
from collections import Counter
from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.records.samples import Form, SampleSpool
from orchestrator.submissions.responses import parse_responses, read_responses
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

SUITE = Suite(name="s", tasks=[Task(id=name, task="") for name in ("0", "1", "HumanEval/2")])


def parse(*records):
    placed = ((f"line {number}", record) for number, record in enumerate(records, start=1))
    return list(parse_responses(placed, "file", "default", SUITE, Counter()))


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from([int, str, float]), st.text("aé\n語")), min_size=1))
def test_each_program_reaches_its_task_in_file_order(lines):
    samples = parse(*({"task_id": spell(task), "code": code} for task, spell, code in lines))
    for position, task in enumerate(SUITE.tasks):
        found = [(sample.number, sample.text) for sample in samples if sample.task_id == task.id]
        assert found == list(enumerate(code for wanted, _, code in lines if wanted == position))
    assert list(SampleSpool(samples)) == samples


def test_without_ids_the_position_names_the_task():
    assert [sample.task_id for sample in parse(*[{"code": ""}] * 3)] == ["0", "1", "HumanEval/2"]


@pytest.mark.parametrize(
    ("record", "form", "text"),
    [
        ({"code": None}, Form.PROGRAM, ""),
        ({"solution": "\ufeffp"}, Form.PROGRAM, "p"),
        ({"completion": "a\ud800"}, Form.COMPLETION, "a?"),
        ({"response": "r", "code": "p"}, Form.PROGRAM, "p"),
        ({"response": "r", "code": None}, Form.REPLY, "r"),
    ],
)
def test_content(record, form, text):
    [sample] = parse({"id": 0, "unknown": [], **record})
    assert (sample.form, sample.text) == (form, text)


def test_lines_for_another_suite_are_skipped():
    samples = parse({"id": "x", "code": "a", "only_for": "t"}, {"id": 0, "code": "b", "only_for": "s"})
    assert [sample.text for sample in samples] == ["b"]


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([], "holds no responses"),
        ([{"code": ""}] * 2, "2 responses and s has 3 tasks"),
        ([{"code": ""}] * 5, "5 responses and s has 3 tasks"),
        ([{"code": ""}, {"id": 1, "code": ""}], "line 1: no `task_id`, though line 2"),
        ([{"id": 1, "code": ""}, {"id": None, "code": ""}], "line 2: no `task_id`, though line 1"),
        *(([{"id": wrong, "code": ""}], "line 1: s has no task") for wrong in (3, -1, True, 0.5, [0], "")),
        ([{"id": 0, "code": ["a", "b"]}], "must be text or null"),
        ([{"id": 0, "code": "", "model": {}}], "`model` must be text"),
        ([{"id": 0, "answer": ""}], "needs one of the keys"),
        (["end"], "must be a JSON object"),
    ],
)
def test_refusals(records, cause):
    with pytest.raises(InputError, match=cause):
        parse(*records)


@pytest.mark.parametrize(("key", "limit"), [("code", inputs.MAX_PROGRAM_CHARS), ("response", inputs.MAX_REPLY_CHARS)])
def test_size_limits(key, limit):
    assert len(parse({"id": 0, key: "x" * limit})[0].text) == limit
    with pytest.raises(InputError, match=f"over the limit of {limit:,}"):
        parse({"id": 0, key: "x" * (limit + 1)})


def test_files_of_one_name_stay_two_models(tmp_path):
    paths = [tmp_path / name for name in ("a/out.jsonl", "b/out.jsonl", "b/llama-3.1.jsonl.gz")]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"id": 0, "code": ""}))
    assert [sample.model for sample in read_responses(paths, SUITE)] == ["a/out", "b/out", "llama-3.1"]
    with pytest.raises(InputError, match="given twice"):
        list(read_responses([paths[0], tmp_path / "b/../a/out.jsonl"], SUITE))


@pytest.mark.parametrize("others", [{}, {"entry_point": "f", "test": "t"}, {"tests": 5}])
def test_unknown_keys_are_named_beside_those_wanted(others):
    with pytest.raises(InputError, match=r"`response`, `raw_generation`, and this has `id`, `generation`") as error:
        parse({"id": 0, "generation": "end", **others})
    assert "swapped" not in str(error.value)


def test_lines_without_ids_are_not_counted_without_end():
    with pytest.raises(InputError, match="has over 100003 responses and s has 3 tasks"):
        list(parse_responses(repeat(("line", {"code": ""})), "file", "default", SUITE, Counter()))


@pytest.mark.parametrize("key", ["problem_id", "question_id", "custom_id", "instance_id", "taskId"])
def test_other_names_for_the_id_are_read_before_a_line_s_own(key):
    samples = parse(*({key: task, "id": f"request-{task}", "code": "end"} for task in (1, 2, 0)))
    assert [sample.task_id for sample in samples] == ["1", "HumanEval/2", "0"]


def test_position_is_not_used_against_what_a_line_says():
    assert len(parse(*({"problem": task.id, "code": ""} for task in SUITE.tasks))) == 3
    with pytest.raises(InputError, match="its `problem` is 1"):
        parse(*({"problem": task, "code": ""} for task in (1, 0, 2)))
    with pytest.raises(InputError, match="has no task 'a'"):
        parse(*({"custom_id": task, "code": ""} for task in "abc"))
