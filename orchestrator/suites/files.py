"""Suites from files: our own format, Fortran HumanEval's `benchmark.json`, and Python HumanEval's JSON Lines."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from gauntlet_workers.contract import Case, Check, Language, Scoring
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.suites.model import Prompt, Suite, Task

_RESPONSE_KEYS = {"code", "solution", "completion", "response"}
_BENCHMARK_MESSAGE = "{{ task }} \n Pseudocode Signature: {{ signature }} \n Example: {{ example }}"


def load_file(path: Path) -> Suite:
    if path.is_dir():
        path = path / "suite.yaml"
    name = inputs.display(path)
    if inputs.suffix(path) in (".yaml", ".yml"):
        return _checked(inputs.read_yaml(path, Suite, lambda data: _whole(data, path)), name)
    records = list(inputs.read_records(path))
    if not records:
        raise InputError(f"{name} holds no tasks.")
    for where, record in records:
        if not isinstance(record, dict):
            raise InputError(f"{where}: a task must be a JSON object.")
        inputs.check_nesting(record, where)
    first = records[0][1]
    if len(records) == 1 and "tasks" in first:
        return _checked(inputs.validate(Suite, _whole(first, path), name), name)
    if "entry_point" in first and "test" in first:
        tasks = tuple(_python_task(record, where) for where, record in records)
        return _checked(Suite(name=inputs.stem(path), language=Language.PYTHON, tasks=tasks), name)
    if "tests" not in first and _RESPONSE_KEYS & first.keys():
        raise InputError(
            f"{records[0][0]}: this is a response, not a task. Are the files swapped? Responses come first, and "
            "several files of them need `--suite`."
        )
    tasks = tuple(_benchmark_task(record, position, where) for position, (where, record) in enumerate(records))
    system = path.with_name("system_prompt.txt")  # as in that benchmark's own folder
    prompt = Prompt(system=inputs.read_text(system) if system.is_file() else None, user=_BENCHMARK_MESSAGE)
    return _checked(Suite(name=inputs.stem(path), scoring=Scoring.UPSTREAM, prompt=prompt, tasks=tasks), name)


def _benchmark_task(record: dict[str, Any], position: int, where: str) -> Task:
    """Fortran HumanEval's harness ignores keys that it does not know, so these files may hold any."""
    known = ("task", "signature", "example", "tests", "tolerance")
    fields = {key: record[key] for key in known if record.get(key) is not None}
    if isinstance(fields.get("tests"), list):
        fields["tests"] = [
            {key: test[key] for key in ("input", "output") if key in test} if isinstance(test, dict) else test
            for test in fields["tests"]
        ]
    return inputs.validate(Task, {"id": str(position), "task": "", **fields}, f"{where} (task {position})")


def _python_task(record: dict[str, Any], where: str) -> Task:
    for key in ("task_id", "prompt", "test", "entry_point"):
        if not isinstance(record.get(key), str | int if key == "task_id" else str):
            raise InputError(f"{where}: `{key}` is missing, or is not text.")
    if not record["entry_point"].isidentifier():
        raise InputError(f"{where}: `entry_point` must be the name of a function.")
    prompt, solution = record["prompt"], record.get("canonical_solution")
    # A prompt that ends at its `def` line, with no docstring, needs a body before the checker can load its helpers.
    prelude = prompt + "\n    pass\n" if prompt.rstrip().endswith(":") else prompt
    return Task(
        id=str(record["task_id"]),
        task=prompt,
        prefix=prompt,
        reference=prompt + solution if isinstance(solution, str) else None,
        check=Check(prelude=prelude, code=record["test"], entry_point=record["entry_point"]),
    )


def _whole(data: Any, path: Path) -> Any:
    """A suite of our own format, with its defaults set and its files read in."""
    if isinstance(data, dict):
        data = {"name": path.resolve().parent.name if path.name == "suite.yaml" else inputs.stem(path), **data}
        if isinstance(data.get("tasks"), list):
            data["tasks"] = [_inlined(task, position, path) for position, task in enumerate(data["tasks"])]
    return data


def _inlined(task: Any, position: int, path: Path) -> Any:
    """The task with the files that it names read in."""
    if not isinstance(task, dict):
        return task
    task = {"id": position, **task}
    if type(task["id"]) is int:  # a real is left to be refused: 1.10 would become 1.1
        task["id"] = str(task["id"])
    for key in ("reference", "tests"):
        if key in task and f"{key}_file" in task:
            raise InputError(f"{path}: task {task['id']} has both `{key}` and `{key}_file`. Keep one.")
    if "reference_file" in task:
        task["reference"] = inputs.read_text(path.parent / str(task.pop("reference_file")), inputs.MAX_PROGRAM_CHARS)
    for key in ("tests", "examples"):
        if isinstance(task.get(key), list):
            task[key] = [_test(test, f"{path}: task {task['id']}, {key}.{n}") for n, test in enumerate(task[key])]
    if "tests_file" in task:
        records = inputs.read_records(path.parent / str(task.pop("tests_file")))
        task["tests"] = [inputs.validate(Case, _test(test, where), where) for where, test in records]
    return task


def _test(test: Any, where: str) -> Any:
    inputs.check_nesting(test, where)
    if not isinstance(test, dict):
        return test
    if not isinstance(test.get("input", ""), str):
        raise InputError(f"{where}: `input` must be text. Put it in quotes.")
    # A program's output is stripped before it is compared, so the line end that `output: |` leaves could never match.
    return {**test, "output": test["output"].rstrip("\r\n")} if isinstance(test.get("output"), str) else test


def _checked(suite: Suite, name: str) -> Suite:
    if not suite.tasks:
        raise InputError(f"{name} holds no tasks.")
    task_id, count = Counter(task.id for task in suite.tasks).most_common(1)[0]
    if count > 1:
        raise InputError(f"{name}: {count} tasks have the id {task_id!r}. Give each its own.")
    for task in suite.tasks:
        _check_task(task, suite.language, f"{name}: task {task.id}")
    try:
        _ = suite.digest
    except ValueError as error:
        raise InputError(f"{name} holds half of a surrogate pair (\\ud800 to \\udfff), which is not text.") from error
    return suite


def _check_task(task: Task, language: Language, where: str) -> None:
    if not (task.check and "check" in task.check.code if language is Language.PYTHON else task.tests):
        raise InputError(f"{where} has no tests, so every program would pass it. Add one, or remove the task.")
    for number, case in enumerate(task.tests):
        sizes = (len(part if isinstance(part, str) else json.dumps(part)) for part in (case.input, case.output))
        if max(sizes) > inputs.MAX_TEST_CHARS:
            raise InputError(f"{where}, test {number}, is over the limit of {inputs.MAX_TEST_CHARS:,} characters.")
    if task.check and len(task.check.code) > inputs.MAX_TEST_CHARS:
        raise InputError(f"{where}: its check is over the limit of {inputs.MAX_TEST_CHARS:,} characters.")
