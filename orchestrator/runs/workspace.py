"""An episode's workspace, as its submitter knows it. The files that count are here, so any worker can take it over."""

import secrets
from collections.abc import Callable

from gauntlet_workers.contract import (
    ChangedFile,
    CommandJob,
    Mishap,
    Observation,
    Opening,
    Result,
    Rules,
    Tests,
    Verdict,
)
from orchestrator.dispatch.dispatcher import Dispatcher, Life
from orchestrator.dispatch.session import JobRequest
from orchestrator.generation import shell
from orchestrator.records.episodes import Effect

_TRIES = 5
_NO_TESTS = Tests()


class UnjudgedError(Exception):
    """An episode cannot go on for now, through no fault of its model's."""

    def __init__(self, result: Result) -> None:
        self.result = result


class RemoteWorkspace:
    """It is opened when it is first needed, and again after any mishap. `tests` hold its project, if it has one."""

    def __init__(
        self, dispatcher: Dispatcher, tests: Tests, rules: Rules, seconds: float, opening: Callable[[], Opening]
    ) -> None:
        self._dispatcher, self._rules, self._seconds, self._opening = dispatcher, rules, seconds, opening
        self._tests = tests if tests.project else _NO_TESTS
        self._changes: dict[str, ChangedFile] = {}
        self._name, self._position = "", 0
        self._too_large = self._has_lost_files = self._has_files = False

    @property
    def changes(self) -> dict[str, ChangedFile] | None:
        """None if they are too large."""
        return None if self._too_large else self._changes

    def apply(self, effect: Effect) -> None:
        """Of commands that were run in another."""
        if effect.too_large is not None:
            self.close()
            self._note(effect)
            self._has_lost_files = True

    def open(self, label: str) -> Life[None]:
        yield from self._observe("", label)

    def run(self, command: str, label: str) -> Life[tuple[str, Effect]]:
        """Gives what the model hears of it. Raises UnjudgedError."""
        seen = yield from self._observe(command, label)
        told = f"{shell.MOVED}\n" * self._has_lost_files + shell.in_words(seen, self._seconds)
        self._has_lost_files, self._has_files = False, not seen.mishap
        effect = Effect(files=seen.files, too_large=seen.too_large)
        self._note(effect)
        return told, effect

    def close(self) -> None:
        if self._name:
            self._dispatcher.close_workspace(self._name)
        self._name, self._position = "", 0

    def _note(self, effect: Effect) -> None:
        self._changes = {path: one for path, one in (self._changes | effect.files).items() if one}
        self._too_large = bool(effect.too_large)

    def _observe(self, command: str, label: str) -> Life[Observation]:
        """A command that ends two sandboxes in a row has done so itself."""
        mishaps: list[Mishap] = []
        while len(mishaps) < _TRIES:
            opening = None if self._name else self._opening().but(changes=self._changes)
            self._name = self._name or secrets.token_hex(8)
            job = CommandJob(
                tests=self._tests.id,
                rules=self._rules,
                toolchain="",
                workspace=self._name,
                position=self._position,
                command=command,
                seconds=self._seconds,
                opening=opening,
            )
            seen: Observation | Result = yield JobRequest(job, self._tests, label)
            if isinstance(seen, Result):
                raise UnjudgedError(seen)
            self._position += 1
            if seen.mishap is None:
                return seen
            self.close()
            is_its_doing = seen.mishap is not Mishap.CRASHED or Mishap.CRASHED in mishaps
            if command and seen.mishap is not Mishap.GONE and is_its_doing:
                return seen
            mishaps.append(seen.mishap)
            self._has_lost_files |= self._has_files
        message = f"Its workspace was lost {_TRIES} times in a row."
        raise UnjudgedError(Result(verdict=Verdict.UNJUDGED, reason="sandbox_fault", message=message))
