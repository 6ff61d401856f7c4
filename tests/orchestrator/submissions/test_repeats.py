import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.records.samples import Form, Sample
from orchestrator.submissions.repeats import Repeats


def warnings(*files, models="mmm"):
    """In a file, a word is a task and each of its letters a sample. `_` is an empty reply."""
    repeats = Repeats()
    for number, (file, model) in enumerate(zip(files, models, strict=False)):
        samples = [
            Sample(model, "s", str(task), 0, Form.REPLY, letter.strip("_"))
            for task, word in enumerate(file.split(" "))
            for letter in word
        ]
        assert list(repeats.watch(f"file{number}", samples)) == samples
    return repeats.warnings()


@given(st.lists(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=4), st.data())
def test_a_copy_is_noticed_in_any_order_and_among_more_samples(words, data):
    later = ["".join(data.draw(st.permutations(word + data.draw(st.text("abx", max_size=2))))) for word in words]
    [warning] = warnings(" ".join(words), " ".join(later))
    assert f"m: file1 duplicates {len(''.join(words))} of the samples in file0" in warning


@pytest.mark.parametrize(
    ("files", "told"),
    [
        (["abc def", "xyz uvw", "abc def"], "file2 duplicates 6 of the samples in file0"),
        (["ab cd ef", "  ef gh ij"], "file1 duplicates 2 of"),
        (["abcabc aaaaaa"], "8 samples in file0 duplicate earlier ones"),
    ],
)
def test_copies(files, told):
    [warning] = warnings(*files)
    assert told in warning


@pytest.mark.parametrize("files", [["aaa bbb"], ["aabb"], ["abab cdce"], ["abc def", "axy duv"], ["__ a", "__ b"]])
def test_a_model_may_repeat_itself(files):
    assert warnings(*files) == []


def test_two_models_may_agree():
    assert warnings("abc", "abc", models="mn") == []
