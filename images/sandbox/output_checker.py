"""Runs a task's `check(input, output, expected)` on each output, in a sandbox that no program enters."""

from __future__ import annotations

import inspect
import site
import traceback
from typing import Any

from plain_data import Line


def _describe(error: BaseException) -> str:
    """Without the checker's source, which is hidden."""
    return traceback.format_exception_only(type(error), error)[-1].strip()[:1000].encode(errors="replace").decode()


def main() -> None:
    site.setquit()
    line = Line()
    names: dict[str, Any] = {"__name__": "checker"}
    try:
        exec(compile(line.receive(), "checker.py", "exec", dont_inherit=True), names)
        if not callable(names.get("check")):
            raise NameError("it defines no check(input, output, expected)")
        inspect.signature(names["check"]).bind("", "", None)
    except BaseException as error:
        line.send({"error": _describe(error)})
    else:
        line.send({})
    while True:
        arguments = line.receive()
        try:
            answer: dict[str, Any] = {"accepted": bool(names["check"](*arguments))}
        except BaseException as error:
            answer = {"accepted": False, "error": _describe(error)}
        line.send(answer)


if __name__ == "__main__":
    main()
