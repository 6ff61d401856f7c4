"""The suite's folder. It appears whole or not at all."""

import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from gauntlet_workers.contract import ProjectRun
from orchestrator.files.folders import new_folder
from orchestrator.suites.kinds import ChangeTask, ProjectTask, Task
from orchestrator.suites.model import Suite

_PROJECT = "project"


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Our loader reads 1e5 as a number, where this dumper would see no need for quotes."""
        style = "|" if "\n" in data else None if re.match(r"[A-Za-z]", data) else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def write_suite(suite: Suite, out: Path) -> None:
    project = suite.project
    assert project is not None
    files = {f"{_PROJECT}/{name}": content for name, content in project.files.items()}
    document = {
        "name": suite.name,
        "description": suite.description,
        **suite.model_dump(mode="json", include={"flags", "ranks", "threads", "limits"}, exclude_defaults=True),
        "project": {
            "folder": _PROJECT,
            **project.model_dump(mode="json", exclude={"files", "runs"}, exclude_defaults=True),
            **({"runs": [_written_run(*pair, files) for pair in enumerate(project.runs, 1)]} if project.runs else {}),
        },
        "tasks": [_written(task, files) for task in suite.tasks],
    }
    files["suite.yaml"] = yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120).encode()
    with new_folder(out) as draft:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)


def _written_run(number: int, run: ProjectRun, files: dict[str, bytes]) -> dict[str, Any]:
    """Adds its expected output to `files`, with each line of that on a line of its own."""
    apart = {"texts", "digests", "sizes"}
    expected = run.model_dump(mode="json", include=apart, exclude_defaults=True)
    path, text = f"runs/{number}.json", json.dumps(expected, ensure_ascii=False, indent=0)
    files[path] = re.sub(r"(?<!\],)(?<!\}\,)\n", "", text).encode() + b"\n"
    return {**run.model_dump(mode="json", exclude=apart, exclude_defaults=True), "expected_file": path}


def _written(task: Task, files: dict[str, bytes]) -> dict[str, Any]:
    """Adds the task's reference to `files`."""
    if isinstance(task, ChangeTask):
        own = task.model_dump(mode="json", include={"tags", "editable", "speed", "modernise"}, exclude_defaults=True)
        for key, folder, patch in (("start", "starts", task.start), ("reference", "references", task.reference)):
            if patch:
                own[f"{key}_file"] = f"{folder}/{task.id}.patch"
                files[own[f"{key}_file"]] = patch.encode()
        return {"id": task.id, **own, "shown": list(task.shown or ()), "task": task.task}
    assert isinstance(task, ProjectTask) and task.reference is not None
    name = re.sub(r"[^\w.-]", "_", task.id.partition("/")[0])
    path = f"references/{name}{PurePosixPath(task.replaces.file).suffix}"
    if files.setdefault(path, task.reference.encode()) != task.reference.encode():
        path = f"references/{len(files)}-{path.partition('/')[2]}"
        files[path] = task.reference.encode()
    keys = task.model_dump(mode="json", include={"tags", "form", "replaces"}, exclude_defaults=True)
    return {"id": task.id, **keys, "reference_file": path, "task": task.task}
