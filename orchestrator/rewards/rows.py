"""From what a trainer hands over, after Arrow, pandas or JSON have had it, to the items of a scorer."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from gauntlet_workers.contract import Compare
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.suites import contests
from orchestrator.suites.settings import TaskSettings

TEST_COLUMNS = ("tests", "test_cases", "input_output", "inputs", "driver", "check", "task_id")
"""A row is a task if it has one of these."""
_OF_A_TASK = ("suite", "checker", "tolerance", "flags", "given", "procedure", "driver_extension", "prefix")
COLUMNS = (*TEST_COLUMNS, "outputs", "fn_name", *_OF_A_TASK, *TaskSettings.model_fields)
"""Those that bear on a verdict. A data set's other columns, such as its `code` or `id`, are its own."""
_TYPE_KEYS = ("type", "testtype")
_STRUCTURED = (
    *("tests", "test_cases", "input_output", "inputs", "outputs"),
    *("check", "tolerance", "limits", "flags", "libraries", "forbid", "given"),
)


def reply_of(completion: Any, where: str) -> str:
    """A completion is text, or chat messages, of which the assistant's last with any text is the reply."""
    completion = plain(completion)
    if completion is None or isinstance(completion, str):
        return completion or ""
    messages = completion if isinstance(completion, list) else [completion]
    if not all(isinstance(message, dict) and message.keys() & {"role", "content"} for message in messages):
        raise InputError(f"{where} must be text, or a list of chat messages.")
    texts = [_text(one.get("content", "")) for one in messages if one.get("role", "assistant") == "assistant"]
    return next((text for text in reversed(texts) if text.strip()), "")


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part if isinstance(part, str) else part.get("text", "") for part in content)
    return str(content)


def plain(value: Any) -> Any:
    """Python's own types in place of numpy's, and without the keys that Arrow adds to give all rows one shape."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [plain(inner) for inner in value]
    return value


def present(row: Mapping[str, Any]) -> dict[str, Any]:
    """Without its empty cells, which pandas fills with NaN, and CSV with empty text."""
    cells = plain(row).items()
    return {key: cell for key, cell in cells if cell != "" and not (isinstance(cell, float) and math.isnan(cell))}


def row_of(cell: Any, where: str) -> dict[str, Any]:
    """One cell that holds a whole task: its keys, its tests, or its id. Any of them may be JSON text."""
    match _decoded(plain(cell), where):
        case dict() as keys if keys.keys() >= {"input", "output"}:
            return {"tests": keys}
        case dict() as keys if "inputs" in keys or "input_output" in keys:  # a contest's, with notes of its own
            return {key: value for key, value in present(keys).items() if key in COLUMNS}
        case dict() as keys:
            return present(keys)
        case list() as tests:
            return {"tests": tests}
        case name:
            return present({"task_id": name})


def task_of(row: dict[str, Any], suite: str | None, defaults: Mapping[str, Any], where: str) -> dict[str, Any]:
    """An item, but for its reply. `suite` is for a row that has only an id, and `defaults` for one with its tests."""
    task = {key: _decoded(cell, f"{where}: `{key}`") if key in _STRUCTURED else cell for key, cell in row.items()}
    task = _with_tests(task, where)
    task |= {key: int(task[key]) for key in ("task_id", "threads", "ranks") if _is_whole(task.get(key))}
    if "suite" not in task and task.keys() & {"tests", "driver", "check"}:
        task.pop("task_id", None)
        # Expected text in a data set is as some other language laid it out.
        return {"compare": Compare.TOKENS.value, **defaults, **task}
    if "task_id" not in task:
        raise InputError(f"{where} has neither `tests` nor a `task_id`. It has {inputs.listed(row)}.")
    if "suite" not in task and suite is None:
        raise InputError(f"{where} has a `task_id` and no tests. Name its suite with suite=, or in a column `suite`.")
    return {"suite": suite, **task, "task_id": str(task["task_id"])}


def _is_whole(cell: Any) -> bool:
    """pandas makes reals of a column of integers that has an empty cell."""
    return isinstance(cell, float) and cell.is_integer()


def _with_tests(task: dict[str, Any], where: str) -> dict[str, Any]:
    """With the tests as a list under `tests`, from any of the ways in which data sets keep them."""
    keys = [key for key in ("tests", "test_cases", "input_output", "inputs") if key in task]
    if len(keys) > 1:
        raise InputError(f"{where} has tests in both `{keys[0]}` and `{keys[1]}`. Keep one.")
    if not keys:
        return task
    tests: Any
    if keys == ["inputs"]:
        tests = {key: task.pop(key) for key in ("inputs", "outputs", "fn_name") if key in task}
    else:
        tests = task.pop(keys[0])
    if isinstance(tests, dict) and "inputs" in tests:
        cases = contests.task_of({"input_output": tests}, 0, where).tests
        tests = [{"input": case.input, "output": case.output} for case in cases]
    elif isinstance(tests, dict) and all(isinstance(column, list) for column in tests.values()):
        if len({len(column) for column in tests.values()}) > 1:
            raise InputError(f"{where}: the lists {inputs.listed(tests)} of its tests differ in length.")
        tests = [plain(dict(zip(tests, test, strict=True))) for test in zip(*tests.values(), strict=True)]
    elif isinstance(tests, list):
        tests = [_decoded(test, f"{where}, test {number}") for number, test in enumerate(tests)]
    if isinstance(tests, list):
        tests = [_without_type(test, f"{where}, test {number}") for number, test in enumerate(tests)]
    return {**task, "tests": tests}


def _without_type(test: Any, where: str) -> Any:
    """LiveCodeBench and DeepCoder say of each test whether it uses standard input, or calls a function."""
    if not isinstance(test, dict):
        return test
    kinds = {str(test[key]).lower() for key in _TYPE_KEYS if test.get(key)}
    if test.get("fn_name") or not all(kind.startswith("std") for kind in kinds):
        raise InputError(f"{where} calls a function, and only standard input can be judged. Remove its row.")
    return {key: value for key, value in test.items() if key not in (*_TYPE_KEYS, "fn_name", "metadata")}


def _decoded(cell: Any, where: str) -> Any:
    if not (isinstance(cell, str) and cell.lstrip().startswith(("{", "["))):
        return cell
    try:
        return plain(json.loads(cell))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where} is text that is not JSON: {error}.") from None
