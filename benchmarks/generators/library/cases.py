"""Turns nested values into a test's input and expected output."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

Case = dict[str, Any]
Cases = Iterator[Case]


def flat(value: object) -> Iterator[object]:
    """The scalars of a value, as plain Python. Arrays go row by row."""
    if isinstance(value, np.ndarray | np.generic):
        yield from flat(value.tolist())
    elif isinstance(value, Iterable) and not isinstance(value, str):
        for item in value:
            yield from flat(item)
    else:
        yield value


def expected(*values: object) -> list[object]:
    """Digits past the thirteenth are rounding noise, and adding 0.0 drops the sign of a zero."""
    return [float(f"{float(v):.13g}") + 0.0 if isinstance(v, float | Fraction) else v for v in flat(values)]


def text(lines: Iterable[object]) -> str:
    """One line for each item, with logicals as Fortran prints them."""
    return "".join(" ".join("FT"[v] if isinstance(v, bool) else str(v) for v in flat(line)) + "\n" for line in lines)


def case(lines: Iterable[object], *values: object) -> Case:
    return {"input": text(lines), "output": expected(values)}


def reals(random: Random, count: int, low: float, high: float, exponent: int = 0) -> list[float]:
    """Short decimals between `low` and `high`, times a power of ten."""
    return [float(f"{random.uniform(low, high):.3f}e{exponent}") for _ in range(count)]


def integers(random: Random, count: int, low: int, high: int) -> list[int]:
    return [random.randint(low, high) for _ in range(count)]
