import pytest

from orchestrator.authoring.lint import lint
from orchestrator.suites.catalog import load_suite
from tests.support import write_lines


def expecting(*outputs, **fields):
    return {"tests": [{"input": f"x{n}\n", "output": output} for n, output in enumerate(outputs)], **fields}


PROFILE = [1.0] * 20
CASES = {
    "args": ({"tests": [{"args": ["1"], "output": 2}, {"args": ["2"], "output": 4}]}, set()),
    "files": ({"tests": [{"files": {"a": f"{n}"}, "output_files": {"b": n}} for n in (1, 2)]}, set()),
    "one file": ({"tests": [{"args": [n], "output_files": {"b": 1}} for n in (1, 2)]}, {"constant_passes"}),
    "two files": ({"tests": [{"args": ["1"], "output_files": {"b": n}} for n in (1, 2)]}, {"contradiction"}),
    "driver": ({"driver": "end", "tests": [{"output": 1}]}, set()),
    "self-checking": ({"driver": "end"}, set()),
    "checker": ({"checker": "", "tests": [{"input": "1\n"}, {"input": "2\n", "output": 1e-20}]}, set()),
    "empty": ({"tests": [{"output": 1}, {"input": "1\n", "output": 2}]}, {"empty_input"}),
    "spacing": (
        {
            "compare": "tokens",
            "tests": [{"input": f"{n}\n", "output": o} for n, o in [(1, " 1 2"), (1, "1\n2"), (2, "")]],
        },
        {"duplicate"},
    ),
    "example": (expecting(1, 2, examples=[{"input": "x0\n", "args": ["-v"], "output": 5}]), set()),
    "wrong example": (
        expecting("1 2", "3", compare="tokens", example="Input: x0 | Output: 1 3"),
        {"example_disagrees"},
    ),
    "energy": (expecting([20.0, 8e-21], [30.0, 0.5], tolerance=1e-4), {"zero_passes"}),
    "by default": (expecting([20.0, 8e-21], [30.0, 0.5]), set()),
    "relative": (expecting([20.0, 8e-21], [30.0, 9e-21], tolerance={"relative": 1e-6}), set()),
    "absolute": (expecting([20.0, 8e-21], [30.0, 9e-21], tolerance={"absolute": 1e-9}), {"zero_passes"}),
    "small once": (expecting([20.0, 1e-17], [30.0, 0.5], tolerance={"absolute": 1e-9}), set()),
    "own tolerance": (
        {"tests": [{"input": f"{n}\n", "output": n * 1e-21, "tolerance": {"relative": 0.01}} for n in (1, 2)]},
        set(),
    ),
    "column": (expecting([1e-21, *PROFILE], [2e-21, 2.0, *PROFILE]), {"zero_passes"}),
    "tail": (expecting([*PROFILE, 1e-9], [*PROFILE, 0.5]), set()),
    "small token": (expecting("1 8.3e-21", "2 0.5", compare="tokens", tolerance=1e-6), {"zero_passes"}),
    "contest": (expecting("0.00001", "0.50000", compare="tokens"), set()),
    "numbers": (expecting("10 16\n0.625 DONE", "1 2\n0.5 DONE"), {"wants_tokens"}),
    "real": (expecting("0.5", "0.25"), {"wants_tokens"}),
    "typed": (expecting("1 2", "3 4", compare="typed"), set()),
    "table": (expecting("  1  2.50", " 10  3.00"), set()),
    "words": (expecting("YES", "12"), set()),
}


@pytest.mark.parametrize("name", CASES)
def test_findings(tmp_path, name):
    task, found = CASES[name]
    write_lines(tmp_path / "mine.json", [{"tasks": [{"task": "", "reference": "end", **task}]}])
    assert {finding.flaw.name.lower() for finding in lint(load_suite(tmp_path / "mine.json"))} == found
