import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.errors import InputError
from orchestrator.records.spec import Options
from orchestrator.submissions.submission import from_files, select_tasks
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite


def selected(ids, selection):
    return [task.id for task in select_tasks(Suite(name="s", tasks=[Task(id=str(i), task="") for i in ids]), selection)]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)).map(sorted), min_size=1))
def test_ranges_include_both_ends(spans):
    wanted = [str(n) for n in range(10) if any(low <= n <= high for low, high in spans)]
    assert selected(range(10), ", ".join(f"{low}-{high}" for low, high in spans)) == wanted


def test_ids_and_positions_mix():
    assert selected(["a", "b", "c-d", "e"], "c-d,0-1") == ["a", "b", "c-d"]
    assert selected([1, 2, 3], "1") == ["1"]


@pytest.mark.parametrize("selection", ["", "3", "2-1", "0,", "-1", "x"])
def test_a_selection_of_nothing_is_refused(selection):
    with pytest.raises(InputError, match="names no task"):
        selected(range(3), selection)


def test_a_range_is_refused_where_ids_count_from_one():
    with pytest.raises(InputError, match="may mean ids or positions"):
        selected([1, 2, 3, 4], "1-3")


@pytest.fixture
def submit(tmp_path):
    (tmp_path / "benchmark.json").write_text(json.dumps([{"tests": [{"input": "", "output": 1}]}] * 3))

    def submit(content, tasks=None, **options):
        (tmp_path / "my model.jsonl").write_bytes(content)
        return from_files([tmp_path / "my model.jsonl"], tmp_path / "benchmark.json", Options(**options), tasks)

    return submit


def test_the_same_work_is_known_by_its_content_and_not_its_spelling(submit):
    def work(*content, **options):
        submission = submit(*content, **options)
        return submission.samples.digest, submission.spec.same_work()

    line = b'{"id": 1, "code": "end"}\n'
    plain = work(line)
    assert work(gzip.compress(b'\xef\xbb\xbf[\r\n{"code": "end", "task_id": "1"}]')) == plain
    assert work(line.replace(b"end", b"END")) != plain
    assert work(line, timeout=5) != plain


def test_tasks_are_chosen_after_lines_are_matched_by_position(submit):
    samples = submit(b'{"code": "a"}\n{"code": "b"}\n{"code": "c"}', "1-2").samples
    assert [(sample.task_id, sample.text) for sample in samples] == [("1", "b"), ("2", "c")]
    with pytest.raises(InputError, match="no response is for the tasks 2"):
        submit(b'{"id": 1, "code": ""}', "2")
