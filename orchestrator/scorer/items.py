"""From a caller's item to the job that judges it."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, RootModel

from gauntlet_workers.contract import Case, Language, Result, Scoring, Verdict
from gauntlet_workers.errors import InputError
from orchestrator.dispatch.session import JobRequest
from orchestrator.extraction import Strategy
from orchestrator.files import inputs
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import Options, SuiteUse
from orchestrator.records.variants import Build
from orchestrator.runs.planning import job_for, no_change, not_available, program_of
from orchestrator.scorer.suites import Suites, UsedSuite
from orchestrator.submissions.responses import task_id_in
from orchestrator.suites.kinds import AnyTask, Task
from orchestrator.suites.model import Suite
from orchestrator.suites.own_format import with_files_read
from orchestrator.suites.patches.applying import PatchError
from orchestrator.suites.validation import checked

_FORMS = {"response": Form.REPLY, "code": Form.PROGRAM}
_MAX_CHARS = {"response": inputs.MAX_REPLY_CHARS, "code": inputs.MAX_PROGRAM_CHARS}
_STATEMENT = re.compile(r"[^\s;][^\n;]*+")
_OF_A_SUITE = ("language", "scoring")


class _SuiteKeys(BaseModel):
    language: Language = Language.FORTRAN
    scoring: Scoring = Scoring.STRICT


class Plan(NamedTuple):
    cases: tuple[Case, ...]  # the tests that are counted one by one
    work: JobRequest | Result  # a result where there is nothing to run


class ItemPlanner:
    """Safe from many threads."""

    def __init__(
        self, options: Options, build: Build, language: Language | None, suites: Suites, max_ranks: int | None
    ) -> None:
        self._options, self._language, self._suites = options, language, suites
        self._build, self._max_ranks = build, max_ranks
        self._strategy = options.extract[0] if options.extract else Strategy.AUTO

    def plan(self, items: Iterable[Mapping[str, Any]], all_tests: bool) -> list[Plan]:
        """Raises InputError for the first item that is malformed."""
        if isinstance(items, Mapping | str | bytes) or not isinstance(items, Iterable):
            raise InputError("`items` must be a list, with a dict for each program.")
        return [self._plan(item, f"item {index}", all_tests) for index, item in enumerate(items)]

    def _plan(self, item: object, where: str, all_tests: bool) -> Plan:
        if not isinstance(item, Mapping) or not all(isinstance(key, str) for key in item):
            raise InputError(f'{where} must have keys and values, such as {{"code": "...", "tests": [...]}}.')
        key, text = _text(item, where)
        # A table of items has every key in every row, with None where it does not apply.
        rest = {name: value for name, value in item.items() if value is not None and name not in _FORMS}
        named = "suite" in rest or "task_id" in rest
        (suite, use), task = self._named(rest, where) if named else self._inline(rest, where)
        if self._max_ranks is not None and (task.ranks or 0) > self._max_ranks:
            raise InputError(f"{where} needs --max-ranks {task.ranks}, and this scorer has {self._max_ranks}.")
        tests = task.tests_in(suite)
        cases = (*(task.cases if suite.language is Language.PYTHON else task.tests), *task.workloads)
        if why := use.why_unavailable(task, self._build):
            return Plan(cases, not_available(why))
        if excess := _excess(text, _MAX_CHARS[key]):
            message = f"`{key}` has {excess}."
            return Plan(cases, Result(verdict=Verdict.NO_CODE, reason="too_large", message=message))
        sample = Sample("", suite.name, task.id, 0, _FORMS[key], inputs.well_formed(text).removeprefix("\ufeff"))
        program = program_of(sample, self._strategy, suite)
        if not program.strip():
            return Plan(cases, Result(verdict=Verdict.NO_CODE, reason="empty", message="The response holds no code."))
        try:
            job = job_for(program, suite, task, use, self._build)
        except PatchError as error:
            return Plan(cases, no_change(error))
        label = f"{suite.name} task {task.id}" if named else "an item with its own tests"
        job = job.but(all_tests=True) if all_tests else job
        _ = job.id  # hashed here, and not on an event loop
        return Plan(cases, JobRequest(job, tests, label))

    def _named(self, keys: dict[str, Any], where: str) -> tuple[UsedSuite, Task]:
        if keys.keys() != {"suite", "task_id"}:
            raise InputError(
                f"{where} has {inputs.listed(keys)}. Give either `suite` and `task_id`, or the keys of a task such as "
                "`tests`."
            )
        try:
            used = self._suites.get(keys["suite"])
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        return used, used.suite.by_id[task_id_in(keys["task_id"], used.suite, where)]

    def _inline(self, keys: dict[str, Any], where: str) -> tuple[UsedSuite, Task]:
        if paths := [key for key in keys if key.endswith(("_file", "_files"))]:
            raise InputError(
                f"{where}: an item reads no files, so it cannot have {inputs.listed(paths)}. Give the text."
            )
        own = {key: keys.pop(key) for key in _OF_A_SUITE if key in keys}
        shared = inputs.validate(_SuiteKeys, {"language": self._language or Language.FORTRAN, **own}, where)
        written = {"id": "inline", "task": "", **{key: _without_gaps(value) for key, value in keys.items()}}
        (ready,) = with_files_read({"tasks": [written]}, Path(where))["tasks"]
        task = inputs.validate(RootModel[AnyTask], ready, where).root
        sources = [task.prefix, task.checker, task.reference, task.baseline, *task.given.values(), ready.get("driver")]
        if excess := _excess("\n".join(filter(None, sources)), inputs.MAX_PROGRAM_CHARS):
            raise InputError(f"{where}: its task's sources have {excess}.")
        suite = checked(Suite(name="inline", language=shared.language, scoring=shared.scoring, tasks=(task,)), where)
        return UsedSuite(suite, SuiteUse.of(suite, self._options)), task


def _excess(text: str, most_chars: int) -> str | None:
    if len(text) > most_chars:
        return f"{len(text):,} characters, over the limit of {most_chars:,}"
    too_many = next(islice(_STATEMENT.finditer(text), inputs.MAX_STATEMENTS, None), None)
    return f"more than the limit of {inputs.MAX_STATEMENTS:,} lines or statements" if too_many else None


def _text(item: Mapping[str, Any], where: str) -> tuple[str, str]:
    keys = [key for key in _FORMS if item.get(key) is not None] or [key for key in _FORMS if key in item][:1]
    if len(keys) != 1:
        raise InputError(
            f"{where} needs either `response` (a raw reply) or `code` (a program), and has {inputs.listed(item)}."
        )
    text = item[keys[0]]
    if not isinstance(text, str | None):
        raise InputError(f"{where}: `{keys[0]}` must be text.")
    return keys[0], text or ""


def _without_gaps(value: Any) -> Any:
    """A list of tests as a suite's file would have it."""
    if not isinstance(value, list | tuple):
        return value
    return [_test_without_gaps(one) if isinstance(one, Mapping) else one for one in value]


def _test_without_gaps(test: Mapping[Any, Any]) -> dict[Any, Any]:
    """None is a value that a test may expect, unless its files decide."""
    kept = () if test.get("output_files") else ("output",)
    return {key: value for key, value in test.items() if value is not None or key in kept}
