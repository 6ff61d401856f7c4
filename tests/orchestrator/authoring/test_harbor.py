"""Tasks for Harbor, and its jobs. Harbor itself is not run here: its containers need a registry."""

import json
import shutil
import subprocess
import sys
import tarfile
import tomllib

import pytest

from tests.orchestrator.authoring.from_project.test_changes import MODEL, PHYSICS, by_hand, diff, write
from tests.support import as_json, exported, in_process, orchestrator

FAULTY = MODEL | {"physics.f90": PHYSICS.replace("i + 1", "i + 2")}
ATIF = {
    "schema_version": "ATIF-v1.8",
    "steps": [
        {"source": "user", "message": [{"type": "text", "text": "Mend it."}]},
        {
            "source": "agent",
            "message": "I look.",
            "tool_calls": [
                {"tool_call_id": "a", "function_name": "Read", "arguments": {"path": "physics.f90"}},
                {"tool_call_id": "b", "function_name": "Bash", "arguments": {"command": "make"}},
            ],
            "observation": {"results": [{"source_call_id": "a", "content": "module physics"}, {"content": "built"}]},
        },
    ],
}


@pytest.fixture
def task(tmp_path):
    project = {"build": "make", "test": "./model small.in | grep -f right.txt", "hidden": ["right.txt"]}
    keys = {"start": diff(MODEL, physics_f90=FAULTY["physics.f90"]), "reference": diff(FAULTY, physics_f90=PHYSICS)}
    suite = by_hand(tmp_path, MODEL | {"right.txt": "4.1765006\n"}, project, **keys)
    in_process("suites", "export", suite, "--format", "harbor", "-o", tmp_path / "tasks")
    return tmp_path / "tasks" / "own"


def solve(task, folder):
    shutil.copytree(task / "environment" / "app", folder)
    script = (task / "solution" / "solve.sh").read_text().replace("cd /app", f"cd {folder}")
    subprocess.run(["sh", "-c", script, task / "solution" / "solve.sh"], check=True)


def test_the_verifier_stands_apart_and_gives_our_verdicts(task, tmp_path):
    settings = tomllib.loads((task / "task.toml").read_text())
    assert (settings["verifier"]["environment_mode"], settings["agent"]["network_mode"]) == ("separate", "no-network")
    for file in (one for one in [task / "instruction.md", *(task / "environment").rglob("*")] if one.is_file()):
        assert not any(secret in file.read_bytes() for secret in (b"4.1765006", b"(i + 1)"))
    with tarfile.open(task / "tests" / "judge.tar.xz") as judge:
        judge.extractall(tmp_path / "site", filter="data")
    solve(task, tmp_path / "solved")
    for folder, reward in ((tmp_path / "solved", 1), (task / "environment" / "app", 0)):
        command = [
            sys.executable,
            "-m",
            "orchestrator.authoring.export.verifier",
            task / "tests" / "suite.json",
            folder,
            tmp_path,
        ]
        subprocess.run(command, cwd=tmp_path / "site", check=True)
        assert json.loads((tmp_path / "reward.json").read_text()) == {"reward": reward}


def test_a_job_is_judged_again(task, tmp_path):
    used = {"n_input_tokens": 900, "n_cache_tokens": 100, "n_output_tokens": 50, "cost_usd": 0.25}
    faults = {"a": None, "b": "AgentTimeoutError", "c": "ApiRateLimitError", "d": "RewardFileNotFoundError"}
    for name, fault in faults.items():
        result = {
            "task_name": "own",
            "agent_info": {"name": "coder", "model_info": {"name": "m"}},
            "agent_result": used,
        }
        result |= {"exception_info": fault and {"exception_type": fault}, "verifier_result": {"rewards": {"reward": 1}}}
        files = {"result.json": json.dumps(result), "agent/trajectory.json": "{" if name == "d" else json.dumps(ATIF)}
        trial = write(tmp_path / "job" / f"own__{name}", {"config.json": "{}", "trial.log": "", **files})
        solve(task, trial / "artifacts" / "app")
    write(
        tmp_path / "job",
        {"own__e/config.json": "{}", "own__e/trial.log": "", "own__b/artifacts/app/physics.f90": "end"},
    )
    report = as_json("submit", tmp_path / "job", "--suite", tmp_path / "suite", "--sandbox", "bubblewrap")
    assert [(one["model"], one["verdict"], one["ending"], one["steps"]) for one in exported()] == [
        ("m (coder)", "passed", "finished", 2),
        ("m (coder)", "compile_error", "time", 2),
        ("m (coder)", "passed", "finished", None),
    ]
    assert (report["scores"][0]["cost"], report["usage"][0]["prompt_tokens"]) == (0.75, 2700)
    assert "own__c (ApiRateLimitError); own__e (unfinished)" in report["warnings"][1] and len(report["warnings"]) == 2
    shown = in_process("show", "latest", "own", "--sample", 0).stdout
    assert all(words in shown for words in ("Step 1 (Read)", "module physics", "Step 2", "built"))
    assert "has no task 'own'" in orchestrator("submit", tmp_path / "job", "--suite", "fortran-native", status=2).stderr
