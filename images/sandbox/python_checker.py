"""Runs a task's `check()`, in a sandbox that no program enters. `candidate` is a stand-in that asks the host."""

from __future__ import annotations

import builtins
import random
import reprlib
from typing import Any

from plain_data import Line, pack, unpack

FILE = "check.py"
_brief = reprlib.Repr()
_brief.maxlist = _brief.maxtuple = _brief.maxdict = 40
_brief.maxstring = _brief.maxother = 400


class BadReplyError(BaseException):
    """The program sent something that its runner never would. No `except Exception` in a check may swallow it."""


class ProgramFunction:
    def __init__(self, line: Line, name: str) -> None:
        self._line, self._name = line, name
        self.calls = 0
        self.last_call = self.last_value = ""
        self.raised: tuple[Exception, dict[str, str]] | None = None

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        self.calls += 1
        self.last_call, self.last_value = f"{self._name}({', '.join(map(_brief.repr, arguments))})", ""
        self._line.send({"call": pack((arguments, keywords))})
        return self.answer()

    def answer(self) -> Any:
        try:
            reply = self._line.receive()
            if "value" in reply:
                value = unpack(reply["value"])
                self.last_value = _describe(value)
                return value
            facts = {key: str(reply[key])[:4000] for key in ("error", "stage", "message")}
        except Exception as error:
            raise BadReplyError from error
        self.raised = (_same_kind(facts["error"]), facts)
        raise self.raised[0]


def _describe(value: Any) -> str:
    try:
        return _brief.repr(value)
    except ValueError:  # an integer of more digits than Python will print
        return f"<{type(value).__name__} object>"


def _same_kind(name: str) -> Exception:
    """A check may expect an exception. StopIteration is left out: it would quietly end a `map` over the tests."""
    kind = getattr(builtins, name, None)
    if isinstance(kind, type) and issubclass(kind, Exception) and kind is not StopIteration:
        return kind.__new__(kind)
    return Exception(name)


def _failed_statement(error: BaseException, code: str) -> str:
    import ast

    number, frame = 1, error.__traceback__
    while frame:
        if frame.tb_frame.f_code.co_filename == FILE:
            number = frame.tb_lineno
        frame = frame.tb_next
    spans = [(node.lineno, node.end_lineno or 0) for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Assert)]
    first, last = next((span for span in spans if span[0] <= number <= span[1]), (number, number))
    return "\n".join(code.split("\n")[first - 1 : last]).strip()


def run_check(check: dict[str, str], candidate: ProgramFunction) -> dict[str, Any]:
    """How the check ended. `kind` is ours alone; under "raised" the other fields are the program's own word."""
    names: dict[str, Any] = {"__name__": "check"}
    exec(compile(check["prelude"], "prelude.py", "exec", dont_inherit=True), names)
    names[check["entry_point"]] = candidate  # some checks call the function by its own name
    exec(compile(check["code"], FILE, "exec", dont_inherit=True), names)
    run = names["check"]
    random.seed(0)  # some checks draw their inputs
    try:
        candidate.answer()
        run(candidate)
    except BadReplyError:
        return {"kind": "bad_reply"}
    except Exception as error:
        if candidate.raised and candidate.raised[0] is error:
            return {**candidate.raised[1], "kind": "raised"}
        failed = _failed_statement(error, check["code"])
        return {"kind": "failed", "error": type(error).__name__, "message": failed, "value": candidate.last_value}
    return {"kind": "passed"}


def main() -> None:
    line = Line()
    check = line.receive()
    candidate = ProgramFunction(line, check["entry_point"])
    line.send({"ready": True})
    ending = run_check(check, candidate) | {"calls": candidate.calls, "call": candidate.last_call}
    line.send({"end": {key: str(value).encode(errors="replace").decode() for key, value in ending.items()}})
    line.receive()


if __name__ == "__main__":
    main()
