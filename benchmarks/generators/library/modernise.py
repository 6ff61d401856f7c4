"""FORTRAN 77 to rewrite. The values say in Python what the listings do."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random

from benchmarks.generators.library.cases import Cases, case, integers, reals

_MODULUS = 10**6


def _lagged(seed: int) -> Iterator[int]:
    k, history = abs(seed) or 1802, list[int]()
    for _ in range(17):
        k = (171 * k + 11) % 30269
        history.insert(0, 33 * k)
    while True:
        history.append((history[-17] - history[-5]) % _MODULUS)
        yield history[-1]


def _draw(stream: Iterator[int], mode: int, n: int) -> int:
    if mode == 2:
        return next(k for k in stream if k < _MODULUS // n * n) % n + 1
    k = next(stream)
    return k if mode == 1 else int(Fraction(k - _MODULUS // 2 if mode == 3 else -k, n))


def modernise_random(random: Random) -> Cases:
    for seeds, modes in [
        ([12345], [1]),
        ([0, 1802], [1, 3]),
        ([-77, 77], [2]),
        ([2_000_000_000], [-1, 0, 4, 5]),
        ([-1_999_999_999, 30269, 5], [0, 1, 2, 3, 4]),
    ]:
        lines: list[object] = [len(seeds)]
        values = []
        for seed in seeds:
            draws = [(random.choice(modes), random.choice([1, 6, 97, 1000, 500_001, _MODULUS])) for _ in range(45)]
            stream = _lagged(seed)
            lines.append((seed, len(draws), draws))
            values.append([_draw(stream, mode, n) for mode, n in draws])
        yield case(lines, values)


def modernise_sort(random: Random) -> Cases:
    for flag, n, bound in [
        (2, 6, 9),
        (2, 0, 9),
        (1, 1, 9),
        (-2, 2, 1000),
        (0, 9, 9),
        (1, 20, 5),
        (-1, 23, 5),
        (-2, 41, 8),
        (3, 100, 20),
        (-3, 77, 1000),
    ]:
        keys, tags = integers(random, n, -bound, bound), list(range(1, n + 1))
        items, gap, swaps = list(zip(keys, tags, strict=True)), n, 0
        while flag and gap > 1:
            gap = (gap + 1) // 3
            # A pass sorts each chain stably, with one swap for each pair that is out of order.
            for start in range(gap):
                chain = items[start::gap]
                ranks = [flag * abs(key) for key, _ in chain]
                swaps += sum(earlier > rank for i, rank in enumerate(ranks) for earlier in ranks[:i])
                items[start::gap] = [chain[i] for i in sorted(range(len(chain)), key=ranks.__getitem__)]
        moved = [tag for _, tag in items] if abs(flag) > 1 else tags
        yield case([(flag, n, keys)], swaps, [key for key, _ in items], moved)


def _smooth(passes: int, w: float, a: list[float]) -> object:
    columns = [[Fraction(x) for x in a[start : start + 4]] for start in range(0, 24, 4)]
    for _ in range(max(1, passes)):
        edge = columns[0].copy()
        for column, following in zip(columns, [*columns[1:], edge], strict=True):
            for i in (1, 2, 3):
                column[i] += Fraction(w) * ((column[i - 1] + following[i]) / 2 - column[i])
    assert all(abs(column[3] - round(column[3])) > 1e-6 for column in columns)
    return columns, edge[1] + sum(j // 2 * int(column[3]) for j, column in enumerate(columns, 1))


def modernise_smoother(random: Random) -> Cases:
    for counts in ((1, 2), (0, 3), (8, -1), (5, 1), (2, 4)):
        rounds = [(passes, random.randint(5, 95) / 100, reals(random, 24, -100, 100)) for passes in counts]
        yield case(rounds, [_smooth(*line) for line in rounds])


GENERATORS = [modernise_random, modernise_sort, modernise_smoother]
