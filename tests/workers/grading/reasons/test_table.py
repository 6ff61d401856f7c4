import re
from pathlib import Path

from gauntlet_workers.contract import Verdict
from gauntlet_workers.grading.reasons import REASONS, describe, exception_reason

DOC = Path(__file__).parents[4] / "docs" / "reasons.md"


def test_the_manual_shows_the_table():
    rows = [f"| `{reason.name}` | {', '.join(reason.verdicts)} | {reason.description} |" for reason in REASONS]
    assert [line for line in DOC.read_text().splitlines() if line.startswith("| `")] == rows


def test_names_are_distinct_and_every_failing_verdict_has_one():
    names = [reason.name for reason in REASONS]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch("[a-z]+(_[a-z]+)*", name) for name in names)
    assert {verdict for reason in REASONS for verdict in reason.verdicts} == set(Verdict) - {Verdict.PASSED}


def test_describe():
    assert describe("line_too_long").startswith("A line is longer")
    assert describe("StopIteration") == "Python raised StopIteration."
    assert describe("no_such_reason") == describe("") == describe("<B>") == ""


def test_no_exception_is_named_like_a_reason():
    ours = {reason.name for reason in REASONS}
    for name in (*ours, "error", "_Private", "raised_x", "KeyError"):
        assert exception_reason(name) not in ours
        assert describe(exception_reason(name)) == f"Python raised {name}."
    assert exception_reason("KeyError") == "KeyError"
    assert exception_reason("<b>") == exception_reason("") == exception_reason("E" * 61) == "other"
