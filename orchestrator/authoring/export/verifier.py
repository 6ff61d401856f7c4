"""The verifier of a Harbor task: `python -m orchestrator.authoring.export.verifier SUITE.json FOLDER LOGS`.

It judges the agent's folder as `submit` does. If that cannot be done, it writes no reward, so Harbor reports an error.
"""

import json
import sys
import tempfile
from pathlib import Path

from gauntlet_workers.contract import Verdict
from gauntlet_workers.sandbox.backend import SandboxKind
from gauntlet_workers.sandbox.choice import SandboxChoice
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import Options, Placement
from orchestrator.reports.render.export import export_records
from orchestrator.runs import lifecycle
from orchestrator.runs.progress import Watcher
from orchestrator.store.writer import Store
from orchestrator.submissions.folders import answer_in_folder
from orchestrator.submissions.submission import from_samples
from orchestrator.suites.model import Suite


def verify(suite_file: Path, folder: Path, logs: Path) -> bool:
    suite = Suite.model_validate_json(suite_file.read_bytes())
    (task,) = suite.tasks
    sample = Sample("agent", suite.name, task.id, 0, Form.PROGRAM, answer_in_folder(folder, task, suite))
    placement = Placement(sandbox=SandboxChoice(kind=SandboxKind.BUBBLEWRAP))
    with tempfile.TemporaryDirectory() as home, Store(Path(home)) as store:
        run = lifecycle.submit(store, from_samples([sample], suite, Options()), None, placement, Watcher(print))
        (result,) = export_records(store, run)
    (logs / "result.json").write_text(json.dumps(result, indent=2), encoding="utf-8")
    if result["verdict"] == Verdict.UNJUDGED:
        return False
    speed = {"speedup": max(1, result["speedup"] or 1)} if task.is_timed else {}
    rewards = {"reward": int(result["verdict"] == Verdict.PASSED), **speed}
    (logs / "reward.json").write_text(json.dumps(rewards), encoding="utf-8")
    return True


if __name__ == "__main__":
    sys.exit(int(not verify(*map(Path, sys.argv[1:]))))
