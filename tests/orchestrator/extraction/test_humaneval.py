"""Python HumanEval, and the extraction study, on real replies in the real sandbox."""

import gzip
import json
from collections import Counter

import pytest

from tests.support import exported, orchestrator, read_lines, write_lines

FIXED = ("raw", "prompt+body", "first_fence", "all_fences", "smart")


def test_canonical_solutions_pass_as_completions_and_as_solutions(data, fetched, tmp_path):
    with gzip.open(data / "humaneval" / "HumanEval.jsonl.gz") as file:
        tasks = [json.loads(line) for line in file]
    lines = [{"task_id": task["task_id"], "completion": task["canonical_solution"]} for task in tasks]
    lines += [{"task_id": one["task_id"], "solution": one["prompt"] + one["canonical_solution"]} for one in tasks[::8]]
    orchestrator("submit", write_lines(tmp_path / "canonical.jsonl", lines), "--suite", "humaneval")
    assert Counter(line["verdict"] for line in exported()) == {"passed": 164 + 21}


@pytest.mark.parametrize(
    ("model", "bar"), [("Llama-2-70b-chat-hf", 170), ("WizardCoder-15B-V1.0", 272), ("SmolLM2-360M-Instruct", 12)]
)
def test_auto_reaches_the_publishers_own_extraction(data, fetched, tmp_path, model, bar):
    """The replies that no other strategy passes could only add to the count, and are left out."""
    hopeful = [line for line in read_lines(data / "humaneval-replies" / f"{model}.jsonl") if line["passes_under"]]
    replies = write_lines(tmp_path / "some.jsonl", hopeful)
    orchestrator("submit", replies, "--suite", "humaneval", "--test-timeout", 2, "--sandbox", "bubblewrap")
    assert sum(line["verdict"] == "passed" for line in exported()) >= bar


def test_the_fixed_strategies_agree_with_the_recorded_verdicts(data, fetched, tmp_path):
    """On every sixteenth reply. docs/scoring.md gives the command for all of them."""
    replies = [line for file in sorted((data / "humaneval-replies").glob("*.jsonl")) for line in read_lines(file)][::16]
    file = write_lines(tmp_path / "some.jsonl", replies)
    options = ["--test-timeout", 2, "--extract", ",".join(FIXED), "--sandbox", "bubblewrap"]
    orchestrator("submit", file, "--suite", "humaneval", *options)
    found = exported()
    recorded = [reply for reply in replies for _ in FIXED]
    agree = [
        (line["verdict"] == "passed") == (line["extraction"] in reply["passes_under"])
        for line, reply in zip(found, recorded, strict=True)
    ]
    assert sum(agree) >= 0.995 * len(agree)
