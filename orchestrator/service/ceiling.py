"""An item may lower the server's limits for its program, and never raise them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from gauntlet_workers.contract import Scoring
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.records.spec import Options, SuiteUse
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from orchestrator.suites.settings import TaskLimits

_OPTIONS = {"memory_mib": "--memory", "stack_mib": "--stack", "test_timeout": "--test-timeout", "timeout": "--timeout"}


class _Asked(BaseModel):
    """The keys of an item that bear on its limits. Under `upstream`, one test may take a whole program's time."""

    limits: TaskLimits | None = None
    scoring: Scoring | None = None


class Ceiling:
    """The tasks of the server's own suites are its owner's choice, and keep their limits."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.limits = options.rules_for(Suite(name="", tasks=())).limits
        self._excess = lru_cache(256)(self._find_excess)

    def check(self, items: Sequence[Mapping[str, Any]]) -> None:
        for number, item in enumerate(items):
            if item.get("limits") is not None or item.get("scoring") is not None:
                asked = inputs.validate(_Asked, item, f"item {number}")
                if excess := self._excess(asked.limits or TaskLimits(), asked.scoring or Scoring.STRICT):
                    raise InputError(f"item {number} needs {excess}. Only the server's owner can raise a limit.")

    def _find_excess(self, own: TaskLimits, scoring: Scoring) -> str | None:
        task = Task(id="", task="", limits=own)
        given = SuiteUse.of(Suite(name="", scoring=scoring, tasks=(task,)), self._options).rules_for(task).limits
        # An option outranks a task's limit. Judging under less than was asked for would be a wrong verdict.
        written = {"memory_mib": own.memory, "stack_mib": own.stack, "test_timeout": own.test_timeout}
        for name, option in _OPTIONS.items():
            wanted, most = max(getattr(given, name), written.get(name) or 0), getattr(self.limits, name)
            if wanted > most:
                return f"{option} {wanted:g}, and this server has {most:g}"
        return None
