"""Loads a Python program as a module that is not `__main__`, and calls its function whenever the checker asks."""

from __future__ import annotations

import site
import sys
import types
from typing import Any

from plain_data import Line, pack, unpack

FILE = "program.py"


def failure(error: BaseException, source: str, stage: str) -> dict[str, Any]:
    import linecache
    import traceback

    linecache.cache[FILE] = (len(source), None, source.splitlines(keepends=True), FILE)
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    text = "".join(traceback.format_exception(type(error), error, frames, limit=-8))
    return {"error": type(error).__name__, "stage": stage, "message": text[-4000:]}


def main() -> None:
    site.setquit()  # `exit()` exists in an ordinary interpreter
    line = Line()
    request = line.receive()
    source, stage = request["source"], "compile"
    module = sys.modules["program"] = types.ModuleType("program")
    if "random" in source:
        __import__("random").seed(0)  # so that a verdict repeats
    try:
        code = compile(source, FILE, "exec", dont_inherit=True)
        stage = "load"
        exec(code, vars(module))
        stage = "find"
        function = getattr(module, request["entry_point"])
    except BaseException as error:
        line.send(failure(error, source, stage))
    else:
        line.send({"value": None})
    while True:
        arguments, keywords = unpack(line.receive()["call"])
        try:
            line.send({"value": pack(function(*arguments, **keywords))})
        except BaseException as error:
            line.send(failure(error, source, "call"))


if __name__ == "__main__":
    main()
