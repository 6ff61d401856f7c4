import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator import InputError
from orchestrator.rewards import rows

TESTS = [{"input": "1 2\n", "output": "3\n"}, {"input": "2 2\n", "output": "4\n"}]
LISTS = {"inputs": ["1 2\n", "2 2\n"], "outputs": ["3\n", "4\n"]}


def task(cell, suite=None, **defaults):
    return rows.task_of(rows.row_of(cell, "it"), suite, defaults, "it")


@pytest.mark.parametrize(
    "cell",
    [
        TESTS,
        json.dumps(TESTS),
        [test | {"type": "stdin_stdout", "fn_name": None} for test in TESTS],
        json.dumps([test | {"testtype": "stdin", "metadata": {"func_name": None}} for test in TESTS]),
        [json.dumps(test) for test in TESTS],
        np.array([test | {"args": None, "files": None} for test in TESTS]),
        {"tests": json.dumps(TESTS), "driver": "", "checker": None, "tolerance": float("nan"), "task_id": np.int64(7)},
    ],
)
def test_tests_of_our_own_shape(cell):
    assert task(cell, "ignored") == {"tests": TESTS, "compare": "tokens"}


@pytest.mark.parametrize(
    "cell",
    [
        LISTS,
        json.dumps(LISTS | {"fn_name": None, "source": "taco"}),
        {key: np.array(texts) for key, texts in LISTS.items()},
        {"inputs": [["1 2"], ["2 2"]], "outputs": [3, [4]]},
        {"input_output": json.dumps(LISTS)},
        {"input": LISTS["inputs"], "output": LISTS["outputs"]},
        {"test_cases": TESTS},
    ],
)
def test_contest_tests_are_compared_by_tokens(cell):
    assert task(cell) == {"tests": TESTS, "compare": "tokens"}
    assert task(cell, compare="exact")["compare"] == "exact"


@pytest.mark.parametrize("cell", ["0", 0, np.int64(0), 0.0, {"task_id": 0, "tests": None}, '{"task_id": 0}'])
def test_a_task_of_a_suite(cell):
    assert task(cell, "sums", compare="exact") == {"suite": "sums", "task_id": "0"}


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        (None, "neither"),
        ("add", "Name its suite"),
        ('{"inputs": [', "not JSON"),
        (LISTS | {"fn_name": "add"}, "call a function"),
        (LISTS | {"outputs": ["3"]}, "2 `inputs` have 1 `outputs`"),
        ({"input": ["1", "2"], "output": ["1"]}, "differ in length"),
        ({"tests": TESTS, "test_cases": TESTS}, "Keep one"),
    ],
)
def test_what_cannot_be_judged_is_refused(cell, said):
    with pytest.raises(InputError, match=said):
        task(cell)


FILES = st.dictionaries(st.sampled_from("abc"), st.text(max_size=3), min_size=1)
TEST = st.fixed_dictionaries({"input": st.text(max_size=3)}, optional={"output": st.integers(), "files": FILES})


@given(st.lists(TEST, min_size=1, max_size=4), st.booleans())
def test_arrow_and_json_change_nothing(tests, as_text):
    filled = [
        {"output": None, **test, "files": dict.fromkeys("abc") | test["files"] if "files" in test else None}
        for test in tests
    ]
    assert task(json.dumps(filled) if as_text else np.array(filled)) == {"tests": tests, "compare": "tokens"}


@pytest.mark.parametrize(
    "completion",
    [
        "it",
        np.str_("it"),
        [{"role": "assistant", "content": "it", "reasoning_content": "no"}],
        [{"role": "assistant", "content": [{"type": "text", "text": "i"}, {"type": "text", "text": "t"}]}],
        [
            {"role": "assistant", "content": "no"},
            {"role": "assistant", "content": "it"},
            {"role": "assistant", "content": None, "tool_calls": []},
            {"role": "tool", "content": "no"},
        ],
    ],
)
def test_the_reply_in_a_completion(completion):
    assert rows.reply_of(completion, "it") == "it"


def test_token_ids_are_no_reply():
    with pytest.raises(InputError, match="must be text"):
        rows.reply_of([101, 102], "it")


@pytest.mark.parametrize("kind", [{"type": "function_call", "fn_name": "f"}, {"testtype": "functional"}])
def test_a_test_that_calls_a_function_is_refused(kind):
    with pytest.raises(InputError, match="calls a function"):
        task([TESTS[0] | kind])
