"""The suite's folder. It appears whole or not at all."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from gauntlet_workers.contract import ProjectRun
from gauntlet_workers.errors import InputError
from orchestrator.suites.kinds import ProjectTask, Task
from orchestrator.suites.model import Suite

_PROJECT = "project"


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Our loader reads 1e5 as a number, where this dumper would see no need for quotes."""
        style = "|" if "\n" in data else None if re.match(r"[A-Za-z]", data) else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def check_destination(out: Path) -> None:
    with _reporting(out):
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise InputError(f"{out} is there already. Remove it, or give another -o.")
        nearest = next(parent for parent in out.resolve().parents if parent.exists())
        tempfile.TemporaryFile(dir=nearest).close()


def write_suite(suite: Suite, out: Path) -> None:
    project, target = suite.project, out.resolve()
    assert project is not None
    files = {f"{_PROJECT}/{name}": content for name, content in project.files.items()}
    document = {
        "name": suite.name,
        "description": suite.description,
        **suite.model_dump(mode="json", include={"flags", "ranks", "limits"}, exclude_defaults=True),
        "project": {
            "folder": _PROJECT,
            **project.model_dump(mode="json", exclude={"files", "runs"}, exclude_defaults=True),
            **({"runs": [_written_run(*pair, files) for pair in enumerate(project.runs, 1)]} if project.runs else {}),
        },
        "tasks": [_written(task, files) for task in suite.tasks],
    }
    files["suite.yaml"] = yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120).encode()
    with _reporting(out):
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft-") as folder:
            draft = Path(folder, "suite")
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            draft.replace(target)


def _written_run(number: int, run: ProjectRun, files: dict[str, bytes]) -> dict[str, Any]:
    """Adds its expected output to `files`, with each line of that on a line of its own."""
    expected = run.model_dump(mode="json", include={"texts", "digests"}, exclude_defaults=True)
    path, text = f"runs/{number}.json", json.dumps(expected, ensure_ascii=False, indent=0)
    files[path] = re.sub(r"(?<!\],)(?<!\}\,)\n", "", text).encode() + b"\n"
    return {**run.model_dump(mode="json", exclude={"texts", "digests"}, exclude_defaults=True), "expected_file": path}


def _written(task: Task, files: dict[str, bytes]) -> dict[str, Any]:
    """Adds the task's reference to `files`."""
    assert isinstance(task, ProjectTask) and task.reference is not None
    name = re.sub(r"[^\w.-]", "_", task.id.partition("/")[0])
    path = f"references/{name}{PurePosixPath(task.replaces.file).suffix}"
    if files.setdefault(path, task.reference.encode()) != task.reference.encode():
        path = f"references/{len(files)}-{path.partition('/')[2]}"
        files[path] = task.reference.encode()
    keys = task.model_dump(mode="json", include={"tags", "form", "replaces"}, exclude_defaults=True)
    return {"id": task.id, **keys, "reference_file": path, "task": task.task}


@contextmanager
def _reporting(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from error
