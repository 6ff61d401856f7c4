import gzip
import json
import shlex
import signal
import subprocess
import sys

import pytest

from orchestrator.cli import main

TASK = '{"task": "t", "tests": [{"input": "", "output": 1}]}'
FILES = {
    "benchmark.json": f"[{TASK},\n{TASK}]",
    "untested.json": f'[{TASK},\n{{"task": "t", "tests": []}}]',
    "good.jsonl": '{"code": "end"}\n{"code": null}\n',
    "broken.jsonl": '{"code": ""}\n\n{"code": "en',
    "short.jsonl": '{"code": ""}',
    "unknown.jsonl": '{"id": 0, "code": ""}\n{"id": 2, "code": ""}',
    "mixed.jsonl": '{"id": 0, "code": ""}\n{"code": ""}',
    "latin.jsonl": '{"code": ""}\n{"code": "! café"}',
    "empty.jsonl": "",
    "sweep.yaml": "models: [m]\nsuites: benchmark.json\nsample: 2",
    "keys.yaml": "llm: {model: m, zzz: 1}",
    "arena.yaml": "test:\n  upper_bound: many",
}
GOOD = "submit good.jsonl benchmark.json"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("ORCHESTRATOR_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="latin-1")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("submit broken.jsonl benchmark.json", "broken.jsonl, line 3, column 10: broken JSON"),
        ("submit short.jsonl benchmark.json", "short.jsonl has 1 responses and benchmark has 2 tasks"),
        ("submit unknown.jsonl benchmark.json", "unknown.jsonl, line 2: benchmark has no task 2"),
        ("submit mixed.jsonl benchmark.json", "mixed.jsonl, line 2: no `task_id`"),
        ("submit latin.jsonl benchmark.json", "latin.jsonl, line 2: not UTF-8"),
        ("submit empty.jsonl benchmark.json", "empty.jsonl holds no responses"),
        ("submit benchmark.json good.jsonl", "benchmark.json, line 1: this is a task, not a response"),
        ("submit good.jsonl short.jsonl", "short.jsonl, line 1: this is a response, not a task"),
        ("submit good.jsonl untested.json", "untested.json: task 1 has no tests"),
        ("submit gone.jsonl benchmark.json", "cannot read gone.jsonl: No such file"),
        (f"submit {'x' * 300} benchmark.json", "File name too long"),
        ("submit .", ". is a folder, and holds no folder of a task of benchmark"),
        ("submit - -", "only once"),
        ("submit good.jsonl --suite fortran", "The named suites are"),
        ("submit good.jsonl fortran-native", "fortran-native has"),
        ("submit good.jsonl -o benchmark.json", "would overwrite an input"),
        ("submit sweep.yaml", "sweep.yaml, line 3: unknown key `sample` (did you mean `samples`?)"),
        ("submit sweep.yaml good.jsonl", "a sweep file comes alone"),
        (f"{GOOD} -o gone/out.json", "cannot write gone/out.json"),
        (f"{GOOD} --timeout 0", "--timeout"),
        (f"{GOOD} --timeout nan", "`timeout`"),
        (f"{GOOD} --memory 1k", "such as 512"),
        (f"{GOOD} --jobs 0", "--jobs"),
        (f"{GOOD} --flags '\"'", "No closing quotation"),
        (f"{GOOD} --name \udcff", "--name"),
        (f"{GOOD} --extract best", "no extraction strategy 'best'"),
        (f"{GOOD} --tasks 2", "names no task"),
        (f"{GOOD} --generate-only", "is for a sweep file"),
        ("arena arena.yaml", "arena.yaml, line 2: `test.upper_bound"),
        ("arena keys.yaml", "unknown key `llm.0.zzz` (the keys here are `model`, `name`"),
        ("arena --bound 1e11", "overflows 64 bits"),
        ("arena --programs .", "not a folder with .f90 files"),
    ],
    ids=lambda text: ascii(text[:45]),
)
def test_bad_input_gets_one_message_and_status_2(command, message, monkeypatch, capfd):
    monkeypatch.setattr(sys, "argv", ["orchestrator", *shlex.split(command), "--dry-run"])
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # `main` would change pytest's own handler
    with pytest.raises(SystemExit) as ending:  # any other exception would be a traceback
        main()
    out, err = capfd.readouterr()
    assert (ending.value.code, out, err.count("Error: ")) == (2, "", 1)
    assert message in err


def piped(content):
    command = [sys.executable, "-c", "from orchestrator.cli import main; main()", "submit", "-", "benchmark.json"]
    return subprocess.run([*command, "--dry-run", "--json"], input=content, capture_output=True, check=False)


def test_standard_input():
    [model] = json.loads(piped(gzip.compress(FILES["good.jsonl"].encode("utf-8-sig"))).stdout)["models"]
    assert (model["model"], model["samples"]) == ("stdin", 2)
    broken = piped(FILES["broken.jsonl"].encode())
    assert broken.returncode == 2
    assert broken.stderr.startswith(b"Error: standard input, line 3")
