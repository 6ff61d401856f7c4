"""McEval's Fortran tasks, as driver tasks.

There a task's `test` is a main program that lacks its end, and the answer is pasted in as internal procedures. Here the
test is a hidden driver, which takes the one procedure from a module made of the answer.
"""

import re
from typing import Any

from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.wrapping import MODULE
from orchestrator.files import inputs
from orchestrator.suites.kinds import DriverTask, Task

KEYS = (
    *("task_id", "prompt", "canonical_solution", "test", "entry_point"),
    *("signature", "docstring", "instruction", "level"),
)
_PROGRAM = re.compile(r"^[ \t]*+program[ \t]++\w++[ \t]*+(?:!.*+)?\r?$", re.IGNORECASE | re.MULTILINE)
_CONTAINS = re.compile(r"^[ \t]*+contains\b", re.IGNORECASE | re.MULTILINE)
_COMPLAINT = re.compile(r"^[ \t]*+(?:print|write)\b.*Assertion failed.*+$", re.IGNORECASE | re.MULTILINE)
# Fortran/7 compares only as many numbers as it is given, so an empty array would pass.
_UNCOUNTED = "nums = find_narcissistic_numbers()\n"


def is_task(record: dict[str, Any]) -> bool:
    test = record.get("test")
    return "entry_point" in record and isinstance(test, str) and bool(_PROGRAM.search(test) and _CONTAINS.search(test))


def task_of(record: dict[str, Any], where: str) -> Task:
    for key in ("task_id", "prompt", "test", "entry_point"):
        if not isinstance(record.get(key), str | int if key == "task_id" else str):
            raise InputError(f"{where}: `{key}` is missing, or is not text. A task of McEval needs it.")
    if not is_task(record):
        raise InputError(f"{where}: `test` is not a Fortran program. Keep only McEval's Fortran tasks in this file.")
    prefix, solution, level = record["prompt"] + "\n", record.get("canonical_solution"), record.get("level")
    fields = {
        "id": str(record["task_id"]),
        "task": _statement(record),
        "prefix": prefix,
        "tags": [level] if level else [],
        "reference": prefix + solution if isinstance(solution, str) else None,
        "driver": _driver(record["test"], record["entry_point"]),
        "procedure": record["entry_point"],
    }
    return inputs.validate(DriverTask, fields, where)


def _statement(record: dict[str, Any]) -> Any:
    """The instruction of Fortran/43 has another task's signature. Its prompt ends with the right one."""
    instruction, signature = record.get("instruction"), record.get("signature")
    if (
        isinstance(instruction, str)
        and isinstance(signature, str)
        and signature
        and record["entry_point"] not in signature
    ):
        return instruction.replace(signature, record["prompt"].rstrip().rpartition("\n")[2].strip())
    return instruction or record["prompt"]


def _driver(test: str, procedure: str) -> str:
    test = _PROGRAM.sub(lambda _: f"program gauntlet_driver\nuse {MODULE}, only: {procedure}", test, count=1)
    test = _COMPLAINT.sub(r"\g<0>\nstop", test)
    test = test.replace(_UNCOUNTED, f"{_UNCOUNTED}call assert(size(nums) == size(expected))\n")
    return f"{test}\nend program\n"
