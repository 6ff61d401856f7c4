"""A task whose answer is a Python function, which the task's `check` calls."""

from typing import TYPE_CHECKING, Any, ClassVar

from gauntlet_workers.contract import Case, Check, Kind, Language
from orchestrator.files.inputs import MAX_TEST_CHARS
from orchestrator.suites.kinds.program import Task
from orchestrator.suites.wanted import Wanted

if TYPE_CHECKING:
    from orchestrator.suites.model import Suite

# A check is code, so whether a lazy function gets past it can be learnt only by trying.
_LAZY = {**dict.fromkeys(("True", "False", "None"), "constant_passes"), "arguments[0]": "echo_passes"}


class FunctionTask(Task):
    kind: ClassVar[Kind] = Kind.FUNCTION
    user_prompt: ClassVar[str] = "Complete this Python function.\n\n```python\n{{ task }}\n```"

    check: Check

    @property
    def cases(self) -> tuple[Case, ...]:
        return ()

    def wanted(self, suite: "Suite") -> Wanted:
        return Wanted(entry_point=self.check.entry_point)

    def system_prompt(self, language: Language) -> str:
        return ""

    def fault(self, suite: "Suite") -> str | None:
        if self.checker is not None:
            return " has a checker, and no `tests` whose output it could check. Add one"
        if len(self.check.code) > MAX_TEST_CHARS:
            return f": its check is over the limit of {MAX_TEST_CHARS:,} characters"
        return None if suite.language is Language.PYTHON and "check" in self.check.code else super().fault(suite)

    def idle_answers(self, suite: "Suite") -> dict[str, str]:
        return {
            f"def {self.check.entry_point}(*arguments, **_):\n    return {value}\n": _LAZY[value] for value in _LAZY
        }

    def _judged_by(self) -> dict[str, Any]:
        return {"check": self.check}
