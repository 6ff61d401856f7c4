"""Suites from files: which format a file has, and the formats of Fortran HumanEval and Python HumanEval."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from gauntlet_workers.contract import Check, Language, Scoring, digest
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.suites import contests, mceval
from orchestrator.suites.contest_folder import load_folder
from orchestrator.suites.ids import id_in
from orchestrator.suites.kinds import FunctionTask, Task
from orchestrator.suites.model import Prompt, Suite
from orchestrator.suites.own_format import with_files_read
from orchestrator.suites.unread import refuse_unread_tests
from orchestrator.suites.validation import checked

_RESPONSE_KEYS = {"code", "solution", "completion", "response", "raw_generation"}
_RESPONSE_LABELS = {"task_id", "id", "model", "suite", "sample", "finish_reason", "only_for"}
_BENCHMARK_KEYS = ("task", "signature", "example", "tests", "tolerance")
_PYTHON_KEYS = ("task_id", "prompt", "entry_point", "test", "canonical_solution")
_WANTED = (
    "A Fortran task needs `tests`, each with `input` and `output`; a Python task `task_id`, `prompt`, `entry_point` "
    "and `test`; a contest problem `inputs` and `outputs`; and a whole suite `tasks`."
)
_PUBLISHED_TESTS = "ab1bbac68e27b1dd3ff22b5992ee942b"
_BENCHMARK_MESSAGE = "{{ task }} \n Pseudocode Signature: {{ signature }} \n Example: {{ example }}"


def load_file(path: Path) -> Suite:
    if os.path.lexists(path / "suite.yaml"):
        path = path / "suite.yaml"
    with inputs.within_memory(path):
        if path != inputs.STDIN and path.is_dir():
            return checked(load_folder(path), str(path))
        if inputs.suffix(path) in (".yaml", ".yml"):
            return checked(
                inputs.read_yaml(path, Suite, lambda data: with_files_read(data, path)), inputs.display(path)
            )
        return _from_json(path)


def is_task(record: dict[str, Any]) -> bool:
    """Whether this is plainly from a suite file."""
    tests = record.get("tests")
    return (
        isinstance(record.get("tasks"), list)
        or (isinstance(tests, list) and any(isinstance(test, dict) and "input" in test for test in tests))
        or {"entry_point", "test"} <= record.keys() <= set(_PYTHON_KEYS)
        or (mceval.is_task(record) and record.keys() <= set(mceval.KEYS))
        or contests.is_task(record)
    )


def _objects(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for where, record in inputs.read_records(path, whole=True):
        if not isinstance(record, dict):
            raise InputError(f"{where}: a task must be a JSON object.")
        inputs.check_nesting(record, where)
        yield where, record


def _from_json(path: Path) -> Suite:
    name, rest = inputs.display(path), _objects(path)
    head = list(islice(rest, 2))
    if not head:
        raise InputError(f"{name} holds no tasks.")
    first, records = head[0][1], chain(head, rest)
    if len(head) == 1 and "tasks" in first:
        return checked(inputs.validate(Suite, with_files_read(first, path), name), name)
    if mceval.is_task(first):
        tasks = tuple(_mceval_task(record, where) for where, record in records)
        return checked(Suite(name=inputs.stem(path), tasks=tasks), name)
    if contests.is_task(first) and "entry_point" not in first:
        problems = (contests.task_of(record, position, where) for position, (where, record) in enumerate(records))
        return checked(contests.suite_of(inputs.stem(path), problems), name)
    if "entry_point" in first and ("test" in first or "plus_input" in first):
        tasks = tuple(_python_task(record, where) for where, record in records)
        return checked(Suite(name=inputs.stem(path), language=Language.PYTHON, tasks=tasks), name)
    tasks = tuple(_benchmark_task(record, position, where) for position, (where, record) in enumerate(records))
    system = path.with_name("system_prompt.txt")  # as in that benchmark's own folder
    prompt = Prompt(system=inputs.read_text(system) if system.is_file() else None, user=_BENCHMARK_MESSAGE)
    scoring = Scoring.UPSTREAM if _is_published(tasks) else Scoring.STRICT
    return checked(Suite(name=inputs.stem(path), scoring=scoring, prompt=prompt, tasks=tasks), name)


def _is_published(tasks: Sequence[Task]) -> bool:
    """Whether these are Fortran HumanEval's own tests, however the file was saved. Only they have scores to match."""
    return (
        digest(json.dumps([[[case.input, case.output] for case in task.tests] for task in tasks])) == _PUBLISHED_TESTS
    )


def _mceval_task(record: dict[str, Any], where: str) -> Task:
    refuse_unread_tests(record, mceval.KEYS, where, "test")
    return mceval.task_of(record, where)


def _benchmark_task(record: dict[str, Any], position: int, where: str) -> Task:
    """Fortran HumanEval's harness ignores keys that it does not know, so these files may hold any."""
    if "tests" not in record:
        raise _not_a_task(record, where)
    refuse_unread_tests(record, _BENCHMARK_KEYS, where, "tests")
    fields = {key: record[key] for key in _BENCHMARK_KEYS if record.get(key) is not None}
    if isinstance(fields.get("tests"), list):
        fields["tests"] = [
            _benchmark_test(test, f"{where} (task {position}), test {number}")
            for number, test in enumerate(fields["tests"])
        ]
    named = id_in({key: value for key, value in record.items() if key not in ("task_id", "id")})  # those are positions
    own = str(named) if type(named) in (str, int) else str(position)
    return inputs.validate(Task, {"id": own, "task": "", **fields}, f"{where} (task {position})")


def _benchmark_test(test: Any, where: str) -> Any:
    if not isinstance(test, dict):
        return test
    if not {"input", "output"} <= test.keys():
        raise InputError(f"{where}: a test needs the keys `input` and `output`, and this has {inputs.listed(test)}.")
    return {"input": test["input"], "output": test["output"]}


def _not_a_task(record: dict[str, Any], where: str) -> InputError:
    keys, advice = f"it has {inputs.listed(record)}. {_WANTED}", "several files of them need `--suite`."
    if not _RESPONSE_KEYS & record.keys():
        return InputError(f"{where}: this is not a task in a known format: {keys}")
    if record.keys() <= _RESPONSE_KEYS | _RESPONSE_LABELS:
        return InputError(
            f"{where}: this is a response, not a task: {keys} Are the files swapped? Responses come first, and {advice}"
        )
    return InputError(f"{where}: this is not a task in a known format: {keys} If these are responses, {advice}")


def _python_task(record: dict[str, Any], where: str) -> Task:
    refuse_unread_tests(record, _PYTHON_KEYS, where, "test")
    keys = f"It has {inputs.listed(record)}. {_WANTED}"
    for key in ("task_id", "prompt", "test", "entry_point"):
        if not isinstance(record.get(key), str | int if key == "task_id" else str):
            raise InputError(f"{where}: `{key}` is missing, or is not text. {keys}")
    if "check" not in record["test"]:
        raise InputError(f"{where}: `test` defines no Python function `check`, so the task has no tests. {keys}")
    if not record["entry_point"].isidentifier():
        raise InputError(f"{where}: `entry_point` must be the name of a function.")
    prompt, solution = record["prompt"], record.get("canonical_solution")
    # A prompt that ends at its `def` line, with no docstring, needs a body before the checker can load its helpers.
    prelude = prompt + "\n    pass\n" if prompt.rstrip().endswith(":") else prompt
    return FunctionTask(
        id=str(record["task_id"]),
        task=prompt,
        prefix=prompt,
        reference=prompt + solution if isinstance(solution, str) else None,
        check=Check(prelude=prelude, code=record["test"], entry_point=record["entry_point"]),
    )
