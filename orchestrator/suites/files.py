"""Suites from files: our own format, Fortran HumanEval's `benchmark.json`, and Python HumanEval's JSON Lines."""

import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from gauntlet_workers.contract import Check, Language, Scoring
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.suites.model import Prompt, Suite, Task
from orchestrator.suites.own_format import with_files_read
from orchestrator.suites.validation import checked

_RESPONSE_KEYS = {"code", "solution", "completion", "response"}
_RESPONSE_LABELS = {"task_id", "id", "model", "suite", "sample", "finish_reason", "only_for"}
_BENCHMARK_KEYS = ("task", "signature", "example", "tests", "tolerance")
_PYTHON_KEYS = ("task_id", "prompt", "entry_point", "test", "canonical_solution")
_WANTED = (
    "A Fortran task needs `tests`, each with `input` and `output`; a Python task `task_id`, `prompt`, `entry_point` "
    "and `test`; and a whole suite `tasks`."
)
# What other benchmarks call their tests: hidden_tests, private_test_cases, challenge_test_list, plus_input.
_TESTS = re.compile(r"(^|_|unit)tests?(_?cases?)?(_list)?(_?\d+|_plus|_extra|_hidden|_private)?$")
_INPUTS = re.compile(r"_inputs?$|^inputs?_outputs?$")
_BENCHMARK_MESSAGE = "{{ task }} \n Pseudocode Signature: {{ signature }} \n Example: {{ example }}"


def load_file(path: Path) -> Suite:
    if path.is_dir():
        path = path / "suite.yaml"
    with inputs.within_memory(path):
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
    if "entry_point" in first and ("test" in first or "plus_input" in first):
        tasks = tuple(_python_task(record, where) for where, record in records)
        return checked(Suite(name=inputs.stem(path), language=Language.PYTHON, tasks=tasks), name)
    tasks = tuple(_benchmark_task(record, position, where) for position, (where, record) in enumerate(records))
    system = path.with_name("system_prompt.txt")  # as in that benchmark's own folder
    prompt = Prompt(system=inputs.read_text(system) if system.is_file() else None, user=_BENCHMARK_MESSAGE)
    return checked(Suite(name=inputs.stem(path), scoring=Scoring.UPSTREAM, prompt=prompt, tasks=tasks), name)


def _benchmark_task(record: dict[str, Any], position: int, where: str) -> Task:
    """Fortran HumanEval's harness ignores keys that it does not know, so these files may hold any."""
    if "tests" not in record:
        raise _not_a_task(record, where)
    _refuse_unread_tests(record, _BENCHMARK_KEYS, where)
    fields = {key: record[key] for key in _BENCHMARK_KEYS if record.get(key) is not None}
    if isinstance(fields.get("tests"), list):
        fields["tests"] = [
            _benchmark_test(test, f"{where} (task {position}), test {number}")
            for number, test in enumerate(fields["tests"])
        ]
    return inputs.validate(Task, {"id": str(position), "task": "", **fields}, f"{where} (task {position})")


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


def _refuse_unread_tests(record: dict[str, Any], read: Collection[str], where: str) -> None:
    """A score on a part of a file's tests would pass for a score on all of them."""
    if unread := [key for key, value in record.items() if key not in read and _holds_tests(key, value)]:
        raise InputError(
            f"{where}: the tests under {inputs.listed(unread)} would not be run and scores would be too high, so move "
            f"them into `{'test' if 'test' in read else 'tests'}`, or remove them to score without them."
        )


def _holds_tests(key: str, value: Any) -> bool:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", key).lower()
    if not value or name.startswith(("example", "sample")):  # those are for the prompt
        return False
    if isinstance(value, list | dict):
        return bool(_TESTS.search(name) or _INPUTS.search(name))
    return isinstance(value, str) and bool(_TESTS.search(name))


def _python_task(record: dict[str, Any], where: str) -> Task:
    _refuse_unread_tests(record, _PYTHON_KEYS, where)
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
    return Task(
        id=str(record["task_id"]),
        task=prompt,
        prefix=prompt,
        reference=prompt + solution if isinstance(solution, str) else None,
        check=Check(prelude=prelude, code=record["test"], entry_point=record["entry_point"]),
    )
