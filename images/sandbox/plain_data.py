"""The only things that pass between a Python program and its checker: values of built-in types, as JSON.

A subclass arrives as its base type, so no `__eq__` of the program's ever meets an expected value.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator, KeysView, ValuesView
from typing import Any


class Opaque:
    """Stands for any other object. It has that object's truth value, and equals nothing."""

    def __init__(self, name: str, truth: bool) -> None:
        self._name, self._truth = str(name), bool(truth)

    def __bool__(self) -> bool:
        return self._truth

    def __repr__(self) -> str:
        return f"<{self._name} object>"


def pack(value: Any) -> Any:
    if value is None or isinstance(value, (bool, float, str)):
        return value
    if isinstance(value, int):
        return value if abs(value) < 1 << 63 else ["int", hex(value)]  # decimal digits are limited, and quadratic
    for kind in (list, tuple, set, frozenset):
        if isinstance(value, kind):
            return [kind.__name__, [pack(item) for item in value]]
    if isinstance(value, dict):
        return ["dict", [pack(pair) for pair in value.items()]]
    if isinstance(value, (bytes, bytearray)):
        return ["bytes", value.hex()]
    if isinstance(value, complex):
        return ["complex", [value.real, value.imag]]
    if isinstance(value, range):
        return ["range", [value.start, value.stop, value.step]]
    if isinstance(value, (Iterator, KeysView, ValuesView)):
        return ["iterator", [pack(item) for item in value]]
    if (type(value).__module__, type(value).__name__) in (("decimal", "Decimal"), ("fractions", "Fraction")):
        return [type(value).__module__, str(value)]
    return ["opaque", [type(value).__name__, bool(value)]]


_COLLECTIONS: dict[str, Callable[[Any], Any]] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
    "iterator": iter,
}
_SCALARS: dict[str, Callable[[Any], Any]] = {
    "int": lambda text: int(text, 16),
    "bytes": bytes.fromhex,
    "complex": lambda parts: complex(*parts),
    "range": lambda parts: range(*parts),
    "decimal": lambda text: __import__("decimal").Decimal(text),
    "fractions": lambda text: __import__("fractions").Fraction(text),
    "opaque": lambda parts: Opaque(*parts),
}


def unpack(data: Any) -> Any:
    if data is None or isinstance(data, (bool, int, float, str)):
        return data
    kind, content = data
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind]([unpack(item) for item in content])
    return _SCALARS[kind](content)


class Line:
    """JSON lines to and from the host. Takes over stdin and stdout: `input()` finds nothing, `print` goes to stderr."""

    def __init__(self) -> None:
        self._in, self._out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def send(self, message: Any) -> None:
        self._out.write(json.dumps(message).encode() + b"\n")
        self._out.flush()

    def receive(self) -> Any:
        line = self._in.readline()
        if not line:
            sys.exit()
        return json.loads(line)
