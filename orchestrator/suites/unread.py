"""Refusing a task that holds tests which its format does not read."""

import re
from collections.abc import Collection
from typing import Any

from gauntlet_workers.errors import InputError
from orchestrator.files import inputs

# What other benchmarks call their tests: hidden_tests, private_test_cases, challenge_test_list, plus_input.
_TESTS = re.compile(r"(^|_|unit)tests?(_?cases?)?(_list)?(_?\d+|_plus|_extra|_hidden|_private)?$|^inputs?_outputs?$")
_INPUTS = re.compile(r"_inputs?$")


def refuse_unread_tests(record: dict[str, Any], read: Collection[str], where: str, tests_key: str) -> None:
    """A score on a part of a file's tests would pass for a score on all of them."""
    unread = [key for key, value in record.items() if key not in read and _holds_tests(key, value)]
    if tests_key == "input_output" or (tests_key == "test" and "content" in record):
        unread += [key for key in ("inputs", "outputs") if record.get(key)]
    if unread:
        raise InputError(
            f"{where}: the tests under {inputs.listed(unread)} would not be run and scores would be too high, so move "
            f"them into `{tests_key}`, or remove them to score without them."
        )


def _holds_tests(key: str, value: Any) -> bool:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", key).lower()
    if not value or name.startswith(("example", "sample")):  # those are for the prompt
        return False
    if isinstance(value, list | dict):
        return bool(_TESTS.search(name) or _INPUTS.search(name))
    return isinstance(value, str) and bool(_TESTS.search(name))
