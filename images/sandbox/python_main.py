"""Runs a Python program that reads standard input, with the standard library only. With --check it only compiles it."""

from __future__ import annotations

import site
import sys
import types

FILE = "program.py"


def main() -> None:
    site.setquit()  # `exit()` exists in an ordinary interpreter
    with open(FILE, "rb") as file:
        source = file.read()
    code = compile(source, FILE, "exec", dont_inherit=True)
    if sys.argv[1] == "--run":
        if b"random" in source:
            __import__("random").seed(0)  # so that a verdict repeats
        sys.argv = [FILE, *sys.argv[2:]]
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        vars(module)["__file__"] = FILE
        exec(code, vars(module))


if __name__ == "__main__":
    main()
