"""Random numbers and their layout. Nothing here calls the maths library, whose last digits differ between machines."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

Inputs = Iterator[str]
Generator = Callable[[Random], Inputs]
Matrix = list[list[float]]


def lines(*rows: Iterable[object]) -> str:
    """An input with one line for each row."""
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def real(rng: Random, low: float = -9, high: float = 9) -> float:
    """A number with two decimals, which single precision seldom holds exactly."""
    return rng.randint(round(low * 100), round(high * 100)) / 100


def reals(rng: Random, count: int, low: float = -9, high: float = 9) -> list[float]:
    return [real(rng, low, high) for _ in range(count)]


def integers(rng: Random, count: int, low: int, high: int) -> list[int]:
    return [rng.randint(low, high) for _ in range(count)]


def matrix(rng: Random, rows: int, columns: int, low: float = -9, high: float = 9) -> Matrix:
    return [reals(rng, columns, low, high) for _ in range(rows)]


def dominant(rng: Random, others: Iterable[float]) -> float:
    """A positive number that outweighs all of `others` together."""
    return (sum(round(abs(other) * 100) for other in others) + rng.randint(50, 400)) / 100


def shuffled(rng: Random, count: int) -> list[int]:
    """The numbers 1 to `count` in a random order."""
    return rng.sample(range(1, count + 1), count)
