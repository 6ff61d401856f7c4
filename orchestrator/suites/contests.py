"""Contest problems in JSON: CodeContests as SandboxFusion has it, APPS and TACO. Outputs are compared by tokens."""

import json
import re
from collections.abc import Iterable
from typing import Any

from gauntlet_workers.contract import Case, Compare, Tolerance
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.suites.ids import id_in
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from orchestrator.suites.unread import refuse_unread_tests

_STATEMENTS = ("content", "question", "description", "problem", "statement", "prompt", "task")
_LISTS = ("inputs", "outputs")
_CODE_CONTESTS: dict[str, Any] = {"ignore_case": True, "tolerance": Tolerance(absolute=1e-5)}  # as DeepMind's judge
_WORD = re.compile(r"[^\W\d]++")
_INTERACTIVE = re.compile(
    r"\bthis (?:is an interactive (?:problem|task)|(?:problem|task) is interactive)|^[#* -]*+interaction[* -]*+$",
    re.IGNORECASE | re.MULTILINE,
)
_ANY_OF_SEVERAL = re.compile(
    r"\b(?:multiple|several|many|more than one)\b[^.]{0,150}"
    r"\b(?:print|output)\s++any(?:\s*+[.;,]|\s*+$|\s++(?:of|one|such|valid|answer|solution)\b)"
    r"|\b(?:print|output)\s++any\s++(?:(?:one\s++)?of\s++them|such|valid)\b"
    r"|\bany\s++(?:of\s++them|one)\s++(?:is|will\s++be)\s++accepted",
    re.IGNORECASE | re.MULTILINE,
)


def is_task(record: dict[str, Any]) -> bool:
    return "tests" not in record and bool(_keys_of_tests(record))


def suite_of(name: str, tasks: Iterable[Task]) -> Suite:
    return Suite(name=name, compare=Compare.TOKENS, tasks=tuple(tasks))


def task_of(record: dict[str, Any], position: int, where: str) -> Task:
    keys = _keys_of_tests(record)
    if not keys:
        raise InputError(
            f"{where}: a contest problem needs `input_output`, `inputs` and `outputs`, or `content` and `test`. "
            f"This has {inputs.listed(record)}."
        )
    refuse_unread_tests(record, keys, where, keys[0])
    _refuse_calls(record, where)
    if keys == ("test",):
        tests = _of_streams(_decoded(record, "test", where), where)
    else:
        tests = _of_lists(record if keys == _LISTS else _decoded(record, "input_output", where), where)
    named = position if id_in(record) is None else id_in(record)
    statement = next((record[key] for key in _STATEMENTS if record.get(key)), "")
    fields = {"id": str(named) if type(named) is int else named, "task": statement, "tests": tests}
    task = inputs.validate(Task, fields, where)
    return task.but(left_out=why_unjudgeable(task.task), **(_CODE_CONTESTS if keys == ("test",) else own_rules(tests)))


def why_unjudgeable(statement: str) -> str | None:
    """For a form that says nothing of how a problem is judged, its statement must tell."""
    if _INTERACTIVE.search(statement):
        return "it is interactive"
    return "it allows several outputs, and has no checker" if _ANY_OF_SEVERAL.search(statement) else None


def own_rules(tests: Iterable[Case]) -> dict[str, Any]:
    """For a form that has no judge of its own. Contests take YES for Yes, but elsewhere the case may be the problem."""
    words = {word for case in tests for word in _WORD.findall(str(case.output).lower())}
    return {"ignore_case": True} if words and words <= {"yes", "no"} else {}


def _of_lists(lists: Any, where: str) -> list[Case]:
    if not isinstance(lists, dict) or not all(isinstance(lists.get(key), list) for key in _LISTS):
        raise InputError(f"{where}: the problem has no lists `inputs` and `outputs`. Add its tests, or remove it.")
    _refuse_calls(lists, where)
    refuse_unread_tests(lists, _LISTS, where, "inputs")
    given, wanted = lists["inputs"], lists["outputs"]
    if len(given) != len(wanted):
        raise InputError(f"{where}: {len(given)} `inputs` have {len(wanted)} `outputs`. Give each input one output.")
    return [_test(*pair, f"{where}, test {number}") for number, pair in enumerate(zip(given, wanted, strict=True))]


def _keys_of_tests(record: dict[str, Any]) -> tuple[str, ...]:
    if "input_output" in record:
        return ("input_output",)
    if record.keys() >= set(_LISTS):
        return _LISTS
    return ("test",) if record.keys() >= {"content", "test"} else ()


def _refuse_calls(record: dict[str, Any], where: str) -> None:
    if record.get("fn_name"):
        raise InputError(
            f"{where}: this problem's tests call a function (`fn_name`), and only problems that read standard input "
            "can be judged. Remove the problems that have `fn_name`."
        )


def _decoded(record: dict[str, Any], key: str, where: str) -> Any:
    """These data sets keep their tests as JSON text inside the JSON."""
    value = record[key]
    if not isinstance(value, str) or not value.strip():
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: `{key}` is text that is not JSON: {error}. Mend or remove the problem.") from error


def _of_streams(tests: Any, where: str) -> list[Case]:
    if not isinstance(tests, list):
        raise InputError(f"{where}: `test` must be a list of tests.")
    cases = []
    for number, test in enumerate(tests):
        match test:
            case {"input": {"stdin": given, **more}, "output": {"stdout": wanted, **other}} if not (more or other):
                cases.append(_test(given, wanted, f"{where}, test {number}"))
            case _:
                shape = '{"input": {"stdin": ...}, "output": {"stdout": ...}}'
                raise InputError(f"{where}, test {number}: a test must be {shape}, with no more in either part.")
    return cases


def _test(given: Any, wanted: Any, where: str) -> Case:
    return Case(input=_text(given, where), output=_text(wanted, where))


def _text(value: Any, where: str) -> str:
    """Some problems give a list of lines, or a bare number."""
    if isinstance(value, str):
        return value
    lines = value if isinstance(value, list) else [value]
    if any(type(line) not in (str, int, float) for line in lines):
        raise InputError(f"{where}: an input or an output must be text, or a list of lines. Mend or remove the test.")
    return "".join(str(line).removesuffix("\n") + "\n" for line in lines)
