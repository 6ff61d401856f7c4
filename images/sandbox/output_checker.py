"""Runs a task's `check(input, output, expected)` on each output, in a sandbox that no program enters.

Where the checker gives no verdict, `own` says whether that looks like its own bug and not like the output's doing.
"""

from __future__ import annotations

import ast
import inspect
import re
import site
import sys
import traceback
import types
from contextlib import suppress
from typing import Any

from plain_data import Line

FILE = "checker.py"
# With these, an output decides the types of values or the number of arguments.
_DYNAMIC = re.compile(r"\b(?:loads?|(?:literal_)?eval|getattr|reduce)\(|[(,]\s*\*\w")


def _describe(error: BaseException) -> str:
    """Without the checker's source, which is hidden."""
    return traceback.format_exception_only(type(error), error)[-1].strip()[:1000].encode(errors="replace").decode()


class Checker:
    def __init__(self, source: str) -> None:
        names: dict[str, Any] = {"__name__": "checker"}
        exec(compile(source, FILE, "exec", dont_inherit=True), names)
        if not callable(names.get("check")):
            raise NameError("it defines no check(input, output, expected)")
        self._check, self._source = names["check"], source
        self._parameters = list(inspect.signature(self._check).bind("", "", None).arguments)
        self._nodes = list(ast.walk(ast.parse(source)))

    def judge(self, arguments: list[Any]) -> dict[str, Any]:
        try:
            verdict = self._check(*arguments)
        except BaseException as error:
            return {"error": _describe(error), "own": self._is_own(error, arguments)}
        if isinstance(verdict, bool):
            return {"accepted": verdict}
        # Falling off its end, or `a and b`, is a common way to refuse.
        returns = any(
            isinstance(node, ast.Lambda) or (isinstance(node, ast.Return) and node.value) for node in self._nodes
        )
        refuses = returns and (verdict is None or (isinstance(verdict, (int, str, list, tuple)) and not verdict))
        return {"error": f"it returned a {type(verdict).__name__}, and not True or False", "own": not refuses}

    def _is_own(self, error: BaseException, arguments: list[Any]) -> bool:
        if isinstance(error, (NameError, ImportError)) and not isinstance(error, UnboundLocalError):
            return "eval" not in self._source
        if isinstance(error, (TypeError, AttributeError)) and not _DYNAMIC.search(self._source):
            lacks_expected = arguments[2] is None and bool(self._lines_with(2))
            # None is what a search finds in a wrong output, and a negative number's root is complex.
            return "complex" not in str(error) and ("NoneType" not in str(error) or lacks_expected)
        return not self._reads_output(arguments)

    def _lines_with(self, parameter: int) -> set[int]:
        """Those of the statements that name a parameter of `check`."""
        names = self._parameters[parameter : parameter + 1]
        return {node.lineno for node in self._nodes if isinstance(node, ast.Name) and node.id in names}

    def _reads_output(self, arguments: list[Any]) -> bool:
        """Runs it again, to see whether it fails before it has looked at the output."""
        seen: set[int] = set()

        def trace(frame: types.FrameType, *_: object) -> Any:
            if frame.f_code is getattr(self._check, "__code__", None):
                seen.add(frame.f_lineno)
                return trace
            return None

        sys.settrace(trace)
        with suppress(BaseException):
            self._check(*arguments)
        sys.settrace(None)
        return not (seen and self._lines_with(1)) or not seen.isdisjoint(self._lines_with(1))


def main() -> None:
    site.setquit()
    line = Line()
    try:
        checker = Checker(line.receive())
    except BaseException as error:
        line.send({"error": _describe(error)})
        line.receive()
        return
    line.send({})
    while True:
        line.send(checker.judge(line.receive()))


if __name__ == "__main__":
    main()
