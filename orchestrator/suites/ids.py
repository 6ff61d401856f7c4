"""The keys under which other people's files hold a task's id."""

from collections.abc import Mapping
from typing import Any

ID_KEYS = ("task_id", "problem_id", "question_id", "instance_id", "custom_id", "id")
"""In order of precedence: `id` is often only the line's own."""


def id_in(record: Mapping[str, Any]) -> Any:
    """None if it has none. `taskId` and `Task ID` are spellings of `task_id`."""
    keys = {plain(key): key for key, value in reversed(list(record.items())) if value is not None}
    return next((record[keys[name]] for name in map(plain, ID_KEYS) if name in keys), None)


def plain(key: str) -> str:
    return key.lower().replace("_", "").replace("-", "").replace(" ", "")
