"""What the command line and the API make of raw replies, and of replies that come twice."""

import json

import pytest

from orchestrator import score
from tests.support import as_json, orchestrator, write_lines

REPLY = "Here:\n```fortran\nprogram p\nprint *, 1\nend program p\n```\n"
EXPORT = [{"model": "m", "task_id": 0, "response": text} for text in (REPLY, REPLY, "No.")]


@pytest.fixture
def suite(tmp_path):
    return write_lines(tmp_path / "suite.json", [{"task": "t", "tests": [{"input": "", "output": 1}]}])


@pytest.mark.parametrize(("given", "verdict"), [({"extract": "auto"}, "passed"), ({}, "compile_error")])
def test_a_mapping_holds_replies_only_if_extract_is_given(suite, given, verdict):
    report = score({0: [REPLY]}, suite, sandbox="bubblewrap", **given)
    assert [sample["verdict"] for sample in report.samples] == [verdict]


def test_two_exports_of_the_same_replies_get_a_warning(suite, tmp_path):
    files = [write_lines(tmp_path / name, EXPORT) for name in ("a.jsonl", "b.jsonl")]
    assert "Warning" not in orchestrator("submit", files[0], "--suite", suite, "--dry-run").stderr
    done = orchestrator("submit", *files, "--suite", suite, "--sandbox", "bubblewrap")
    assert f"Warning: m: {files[1]} duplicates 3 of the samples in {files[0]}" in done.stderr
    assert as_json("status")["total"] == 6


def test_the_api_warns_too(suite):
    with pytest.warns(UserWarning, match="m: 3 samples in `responses` duplicate earlier ones") as caught:
        report = score(EXPORT + EXPORT, suite, sandbox="bubblewrap")
    assert (report.document["warnings"], len(report.samples)) == ([str(caught[0].message)], 6)
    assert json.loads(orchestrator("report", "--format", "json").stdout)["warnings"] == report.document["warnings"]
