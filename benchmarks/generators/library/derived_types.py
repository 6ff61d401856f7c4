"""Modules built around a derived type."""

from fractions import Fraction
from itertools import zip_longest
from random import Random

import numpy as np

from benchmarks.generators.library.cases import Cases, case, integers, reals


def _trimmed(p: list[int]) -> list[int]:
    return _trimmed(p[:-1]) if p and p[-1] == 0 else p


def _product(p: list[int], q: list[int]) -> list[int]:
    return [int(c) for c in np.convolve([*p, 0], [*q, 0])]


def polynomial_type(random: Random) -> Cases:
    pairs: list[tuple[list[int], list[int]]] = [
        ([1, 2, 3], [4, 5]),
        ([], []),
        ([0, 0], [3, 1]),
        ([7], []),
        ([1, -2, 5, 0, 0], [1, -2, 5]),
        ([4, 1, -6, 2], [3, 2, 6, -2]),
        ([1, 2], [1, 2, 3]),
        ([300_000_001, -200_000_003], [5, 0, 100_000_007]),
    ]
    pairs += [(integers(random, n, -99, 99), integers(random, m, -99, 99)) for n, m in ((11, 11), (3, 9), (8, 2))]
    for position, (p, q) in enumerate(pairs):
        s, x = (3, -5, 0, 11)[position % 4], (2, -3, 0, -2)[position % 4]
        columns = list(zip_longest(p, q, fillvalue=0))
        results = [[], [a + b for a, b in columns], [a - b for a, b in columns], _product(p, q), [s * c for c in p]]
        results += [[k * c for k, c in enumerate(p)][1:], q, _product(p, p), p]
        shown = [[len(r) - 1, sum(c * x**k for k, c in enumerate(r)), r, 0] for r in map(_trimmed, results)]
        yield case([(len(p), p), (len(q), q), (s, x)], shown[:7], _trimmed(p) == _trimmed(q), shown[7:])


def _moments(weighted: list[tuple[Fraction, int]]) -> tuple[int, Fraction, Fraction]:
    n = sum(weight for _, weight in weighted)
    mean = Fraction(sum(x * weight for x, weight in weighted), max(n, 1))
    return n, mean, Fraction(sum((x - mean) ** 2 * weight for x, weight in weighted), max(n - 1, 1))


def running_moments(random: Random) -> Cases:
    # The two sizes, the doublings, the power of ten and the offset.
    for n, m, doublings, exponent, offset in [
        (5, 3, 0, 0, 0),
        (0, 0, 1, 0, 0),
        (0, 6, 0, 0, 0),
        (7, 0, 2, 0, 0),
        (1, 1, 0, 0, 0),
        (40, 90, 0, -24, 0),
        (30, 4, 1, 24, 0),
        (9, 12, 38, 0, 0),
        (20, 30, 0, 0, -50),
        (150, 80, 0, 0, 10**8),
    ]:
        parts = [reals(random, size, offset + 1, offset + top, exponent) for size, top in ((n, 4), (m, 6))]
        [last] = reals(random, 1, offset + 1, offset + 4, exponent)
        first, second = ([(Fraction(x), 2**doublings) for x in part] for part in parts)
        states = (first, second, first + second, [*first, *second, (Fraction(last), 1)])
        test = case([doublings, (n, parts[0]), (m, parts[1]), last], map(_moments, states))
        yield test | ({"tolerance": {"relative": 1e-5}} if offset == 10**8 else {})


def _adams(rate: float, t: float, start: list[float], steps: list[float]) -> object:
    y, slopes = np.array(start), []
    for i, h in enumerate(steps):
        slopes.append(np.sin(np.roll(y, -1) + t) - rate * y)
        w = h / steps[i - 1] if i else 0
        y = y + h * ((1 + w / 2) * slopes[i] - w / 2 * slopes[i - 1])
        t += h
    return t, y


def ode_stepper(random: Random) -> Cases:
    for rounds in ([(1, 1)], [(2, 2)], [(3, 20)], [(3, 5), (3, 6)], [(2, 9), (8, 40), (1, 3)], [(4, 0), (5, 30)]):
        a, b = reals(random, 2, 0.2, 2)
        lines: list[object] = [(len(rounds), a, b)]
        values, calls = [], 0
        for n, count in rounds:
            y, steps = reals(random, n, -2, 2), reals(random, count, 0.02, 0.15)
            calls += count
            lines.append((n, y, count, steps))
            values.append((_adams(a, 0.0, y, steps), _adams(b, 1.0, [1.0] * (n + 1), steps[::-1]), calls, calls))
        yield case(lines, values)


GENERATORS = [polynomial_type, running_moments, ode_stepper]
