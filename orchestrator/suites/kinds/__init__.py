"""The kinds of task. A task's keys choose its kind, whose module knows its job, its prompt and its checks."""

from typing import Annotated, Any

from pydantic import PlainValidator, SerializeAsAny

from orchestrator.suites.kinds.change import ChangeTask
from orchestrator.suites.kinds.driver import DriverTask
from orchestrator.suites.kinds.function import FunctionTask
from orchestrator.suites.kinds.program import Task
from orchestrator.suites.kinds.project import ProjectTask

__all__ = ["AnyTask", "ChangeTask", "DriverTask", "FunctionTask", "ProjectTask", "Task"]

_BY_KEY: dict[str, type[Task]] = {
    "replaces": ProjectTask,
    "driver": DriverTask,
    "check": FunctionTask,
    "start": ChangeTask,
}


def _of_its_kind(data: Any) -> Task:
    if not isinstance(data, dict):
        return Task.model_validate(data)
    keys = [key for key in _BY_KEY if data.get(key) is not None]
    if len(keys) > 1:
        raise ValueError(f"`{keys[0]}` and `{keys[1]}` make different kinds of task. Keep one")
    kind = _BY_KEY[keys[0]] if keys else Task
    if data.get("procedure") is not None and kind is not DriverTask:
        raise ValueError("`procedure` needs a `driver`, and free form")
    foreign = {key for other in _BY_KEY.values() for key in other.model_fields} - kind.model_fields.keys()
    return kind.model_validate({key: value for key, value in data.items() if key not in foreign})


_Written = Task | DriverTask | FunctionTask | ProjectTask | ChangeTask
AnyTask = SerializeAsAny[Annotated[Task, PlainValidator(_of_its_kind, json_schema_input_type=_Written)]]
