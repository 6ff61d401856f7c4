"""A suite.yaml's data, made ready for the `Suite` model: defaults are set, and the files that it names are read in."""

from pathlib import Path
from typing import Any

from gauntlet_workers.contract import Case
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.suites.project import read_project

_IN_FILES = ("reference", "tests", "given", "driver", "checker", "baseline", "workloads", "start")
_OF_A_CHANGE = {"start", "start_file", "editable", "shown", "speed", "modernise"}
_OF_OTHER_KINDS = {"replaces", "driver", "driver_file", "check", "tests", "tests_file"}


def with_files_read(data: Any, path: Path) -> Any:
    """Data of the wrong shape is left for the model to refuse."""
    if isinstance(data, dict):
        data = {"name": path.resolve().parent.name if path.name == "suite.yaml" else inputs.stem(path), **data}
        if "project" in data:
            data["project"] = read_project(data["project"], path)
        if isinstance(data.get("tasks"), list):
            data["tasks"] = [
                _task(task, position, path, "project" in data) for position, task in enumerate(data["tasks"])
            ]
    return data


def _task(task: Any, position: int, path: Path, has_project: bool) -> Any:
    if not isinstance(task, dict):
        return task
    task = {"id": position, **task}
    if type(task["id"]) is int:  # a real is left to be refused: 1.10 would become 1.1
        task["id"] = str(task["id"])
    place = f"{path}: task {task['id']}"
    for key in _IN_FILES:
        if key in task and (file_key := "given_files" if key == "given" else f"{key}_file") in task:
            raise InputError(f"{place} has both `{key}` and `{file_key}`. Keep one.")
    if (has_project and _OF_OTHER_KINDS.isdisjoint(task)) or task.keys() & _OF_A_CHANGE:
        for key in ("start", "reference"):
            if f"{key}_file" in task:  # a patch's line ends are those of its files
                task[key] = inputs.read_text(path.parent / str(task.pop(f"{key}_file")), inputs.MAX_PATCH_CHARS, "")
        task["start"] = task.get("start") or ""
    if "driver_file" in task:
        task["driver_extension"] = Path(str(task["driver_file"])).suffix
    for key in ("reference", "driver", "checker", "baseline"):
        if f"{key}_file" in task:
            task[key] = _source(path.parent / str(task.pop(f"{key}_file")))
    if isinstance(task.get("editable"), str):
        task["editable"] = [task["editable"]]
    if "given_files" in task:
        task["given"] = _given(task.pop("given_files"), path.parent, place)
    has_checker = task.get("checker") is not None
    for key in ("tests", "examples", "workloads"):
        if isinstance(task.get(key), list):
            task[key] = [_test(test, has_checker, f"{place}, {key}.{n}") for n, test in enumerate(task[key])]
        elif f"{key}_file" in task and key in _IN_FILES:
            records = inputs.read_records(path.parent / str(task.pop(f"{key}_file")), whole=True)
            task[key] = [inputs.validate(Case, _test(test, has_checker, where), where) for where, test in records]
    if task.get("tests") in ([], ()) and not task.get("left_out"):
        raise InputError(
            f"{place} has no tests, so every program would pass it. Add one, or leave `tests` out if a driver "
            "checks by itself."
        )
    return task


def _source(path: Path) -> str:
    return inputs.read_text(path, inputs.MAX_PROGRAM_CHARS)


def _given(listed: Any, folder: Path, place: str) -> dict[str, str]:
    paths = [folder / str(one) for one in (listed if isinstance(listed, list) else [listed])]
    if len({path.name for path in paths}) < len(paths):
        raise InputError(f"{place}: two of its `given_files` have the same name. Rename one.")
    return {path.name: _source(path) for path in paths}


def _test(test: Any, has_checker: bool, where: str) -> Any:
    inputs.check_nesting(test, where)
    if not isinstance(test, dict):
        return test
    if not isinstance(test.get("input", ""), str):
        raise InputError(f"{where}: `input` must be text. Put it in quotes.")
    test = {"input": "", **test}
    if isinstance(test.get("args"), list):
        test["args"] = [str(word) if type(word) is int else word for word in test["args"]]
    if "output" not in test and (has_checker or test.get("output_files")):
        return {**test, "output": None, "any_output": True}
    # The line end that `output: |` leaves means nothing, and suites' digests were made without it.
    return {**test, "output": test["output"].rstrip("\r\n")} if isinstance(test.get("output"), str) else test
