from collections import Counter

import pytest

from gauntlet_workers.errors import InputError
from orchestrator.records.samples import Form
from orchestrator.submissions.responses import parse_responses
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite


def samples(replies):
    suite = Suite(name="s", tasks=(Task(id="Fortran/1", task=""),))
    record = {"task_id": "Fortran/1", "test": "program p", "entry_point": "f", "raw_generation": replies}
    return list(parse_responses([("line 1", record)], "file", "m", suite, Counter()))


@pytest.mark.parametrize(("replies", "texts"), [(["a", None, "b"], ["a", "", "b"]), ("a", ["a"]), ([], [""])])
def test_each_reply_is_a_sample(replies, texts):
    found = [(sample.number, sample.form, sample.text) for sample in samples(replies)]
    assert found == [(number, Form.REPLY, text) for number, text in enumerate(texts)]


def test_a_reply_must_be_text():
    with pytest.raises(InputError, match="`raw_generation` must be text"):
        samples([["a"]])
