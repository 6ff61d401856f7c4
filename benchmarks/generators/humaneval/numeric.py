"""Recipes for the tasks that read only single numbers."""

import math

from benchmarks.generators.humaneval.recipe import Draw, Recipe, around

PRIMES = [n for n in range(2, 200) if all(n % divisor for divisor in range(2, n))]


def _prime_or_not(r: Draw) -> int:
    return r.choice([r.choice(PRIMES), r.choice(PRIMES), r.choice(PRIMES) * r.choice(PRIMES), r.sized(5) | 1])


def _with_common_factor(r: Draw) -> tuple[int, int]:
    factor = r.sized(2)
    return factor * r.randint(1, 60), factor * r.randint(1, 60)


def _triangle(r: Draw) -> tuple[float, ...]:
    """Sides whose area is far enough from a tie at two decimals for single precision to round it rightly."""
    while True:
        a, b, c = (r.choice([r.randint(1, 40), r.real(1, 40)]) for _ in range(3))
        half = (a + b + c) / 2
        slack = half - max(a, b, c)
        if slack < -0.01:
            return a, b, c
        if slack > 0.5 and abs(100 * math.sqrt(half * (half - a) * (half - b) * (half - c)) % 1 - 0.5) > 0.15:
            return a, b, c


def _power(r: Draw) -> tuple[int, int]:
    base = r.randint(2, 12)
    power = base ** r.randint(1, 5)
    return r.choice([power, power, power, power + 1, power - 1, power * r.randint(2, 3)]), base


def _sum_of_two(r: Draw) -> tuple[float, ...]:
    x, y = r.randint(-30, 30), r.randint(-30, 30)
    choices: list[list[float]] = [[x, y, x + y], [x, y, x + y], [x, y, x + y + 1], [x + 0.5, y, x + y + 0.5]]
    return tuple(r.shuffled(r.choice(choices)))


def _right_triangle(r: Draw) -> tuple[int, ...]:
    n = r.randint(1, 6)
    m = n + r.randint(1, 6)
    return tuple(r.shuffled([m * m - n * n, 2 * m * n, m * m + n * n + r.choice([0, 0, 1, -1])]))


def _span(r: Draw) -> tuple[int, int]:
    low = r.randint(4, 900)
    return low, low + r.choice([r.randint(-3, 3), r.randint(0, 300)])


def _short_collatz(r: Draw) -> int:
    """A start whose whole sequence fits in an array of 100."""
    while True:
        start = n = r.randint(1, 150)
        for _ in range(90):
            n = 3 * n + 1 if n % 2 else n // 2
            if n == 1:
                return start


def _intervals(r: Draw) -> tuple[list[int], ...]:
    start = r.randint(-20, 20)
    end = start + r.choice([2, 3, 5, 7, 11, 13, r.randint(0, 16), r.randint(0, 16), 9, 25])
    before, after = start - r.randint(0, 6), end + r.randint(0, 6)
    return tuple(r.shuffled(r.choice([[[before, end], [start, after]], [[before, after], [start, end]]])))


def _comparable(r: Draw) -> tuple[object, object]:
    def spelled(quarters: int) -> object:
        number = quarters / 4 if quarters % 4 else quarters // 4
        return r.choice([number, number, str(number), str(number).replace(".", ",")])

    first = r.choice([r.randint(-40, 60), 4 * r.randint(-12, 12)])
    return spelled(first), spelled(first + r.choice([0, -1, 1, r.randint(-40, 40), r.randint(-40, 40)]))


RECIPES = {
    2: Recipe("number -> value", lambda r: r.real(1, 120, r.randint(1, 3)), [0.25, 0.999, 1.0, 7.0, 99.001]),
    13: Recipe("number number -> value", _with_common_factor, [(1, 1), (1, 9), (12, 12), (0, 7), (7, 0), (89, 55)]),
    15: Recipe("number -> string", None, range(33)),
    24: Recipe("number -> value", lambda r: 1 + r.sized(4), [2, 4, 9, 97, 121, 221, 1024]),
    25: Recipe("number -> values", lambda r: 1 + r.sized(5), [3, 9, 97, 1024, 9409, 30030, 99991]),
    31: Recipe("number -> value", _prime_or_not, [0, 1, 2, 3, 4, 9, 25, 49, 561, 7919, 104729]),
    36: Recipe("number -> value", lambda r: r.sized(5), [0, 1, *around(77, 117, 176, 770, 7777)]),
    39: Recipe("number -> value", None, range(1, 11)),  # the eleventh needs more than 32 bits
    41: Recipe("number -> value", lambda r: r.sized(3), [0, 1]),
    44: Recipe("number number -> string", lambda r: (r.sized(4), r.randint(2, 9)), [(1, 2), (9, 9), (80, 9), (255, 2)]),
    45: Recipe("number number -> value", lambda r: (r.real(1, 40), r.randint(1, 40)), [(1, 1), (3, 7), (0.5, 0.5)]),
    46: Recipe("number -> value", None, range(32)),
    49: Recipe("number number -> value", lambda r: (r.sized(3), 1 + r.sized(3)), [(0, 2), (1, 2), (32, 7), (64, 997)]),
    53: Recipe("number number -> value", lambda r: (r.signed(6), r.signed(6)), [(0, 0), (-4, 4)]),
    55: Recipe("number -> value", None, range(1, 31)),  # plain recursion is a fair answer, and slow beyond
    59: Recipe("number -> value", lambda r: (1 + r.sized(2)) * (1 + r.sized(2)), [4, 6, 9, 49, 1024, 9409, 2 * 4999]),
    60: Recipe("number -> value", lambda r: r.sized(4), [1, 2, 10000]),
    63: Recipe("number -> value", None, range(33)),
    65: Recipe(
        "number number -> string",
        lambda r: (r.sized(7), r.randint(1, 6)),
        [(0, 1), (7, 1), (7, 2), (1230, 1), (1234, 0), (1234, 3), (1234, 4), (1234, 5), (1200, 9)],
    ),
    71: Recipe(
        "number number number -> value",
        _triangle,
        [(30, 40, 50), (50, 120, 130), (2, 3, 5), (5, 2, 3), (3, 5, 2), (9, 1, 1), (1, 9, 1), (1.5, 2, 2.5)],
    ),
    75: Recipe("number -> value", None, range(1, 100)),
    76: Recipe("number number -> value", _power, [(1, 2), (2, 1), (5, 1), (2, 2), (2, 4), (243, 3), (1000, 10)]),
    77: Recipe("number -> value", lambda r: r.randint(-60, 60) ** 3 + r.choice([0, 0, 1, -1]), [8, -8, 4, -9, 125]),
    79: Recipe("number -> string", lambda r: r.sized(5), [1, *around(2, 256)]),
    83: Recipe("number -> value", None, range(1, 8)),  # counting them one by one is a fair answer, and slow beyond
    84: Recipe("number -> string", lambda r: r.sized(4), [0, 1, 2, 9999, 10000]),
    92: Recipe(
        "number number number -> value",
        _sum_of_two,
        [(0, 0, 0), (1, 1, 1), (0.5, 0.5, 1), (2.25, 1, 3), (1, 2.25, 3), (1, 2, 3.25)],
    ),
    96: Recipe("number -> values", lambda r: r.randint(0, 200), [2, 3, 4, 9, 11, 12, 26, 50, 122]),
    97: Recipe("number number -> value", lambda r: (r.signed(4), r.signed(4)), [(9, 9), (-1, -1), (10, 7), (-13, 2)]),
    100: Recipe("number -> values", None, range(1, 33)),
    102: Recipe("number number -> value", _span, [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 3), (9, 8)]),
    103: Recipe("number number -> value", _span, [(1, 1), (1, 2), (2, 1), (2, 3), (3, 4), (4, 5)]),
    106: Recipe("number -> values", None, range(1, 14)),  # 14! needs more than 32 bits
    107: Recipe("number -> values", lambda r: r.sized(3), [2, 1000, *around(11, 22, 101, 202)]),
    123: Recipe("number -> values", _short_collatz, [2, 3, 7, 16]),
    127: Recipe(
        "pair pair -> string",
        _intervals,
        [([0, 2], [5, 9]), ([7, 9], [0, 2]), ([0, 4], [0, 4]), ([3, 3], [3, 3]), ([0, 5], [4, 9])],
    ),
    130: Recipe("number -> values", None, range(33)),
    131: Recipe("number -> value", lambda r: r.sized(9), [1, 2, 10, 11, 2040, 999999999]),
    137: Recipe("json json -> value", _comparable, [(3, 3), ("2,5", 2.5), ("9", "10"), (-1, "-1,5")]),
    138: Recipe("number -> value", lambda r: r.sized(3), [-8, *range(11)]),
    139: Recipe("number -> value", None, range(1, 9)),  # the ninth needs more than 64 bits
    147: Recipe("number -> value", lambda r: r.randint(1, 100), range(1, 10)),
    150: Recipe(
        "number number number -> value",
        lambda r: (_prime_or_not(r), r.signed(3), r.signed(3)),
        [(n, 10, 20) for n in (1, 2, 3, 4, 9, 25)],
    ),
    155: Recipe("number -> values", lambda r: r.signed(9), [1, -1, 10, -100, 2000, 13579]),
    156: Recipe(
        "number -> string",
        lambda r: r.randint(1, 1000),
        [3, 5, 8, 9, 10, 39, 40, 49, 50, 89, 99, 100, 399, 400, 444, 499, 888, 899, 999],
    ),
    157: Recipe("number number number -> value", _right_triangle, [(5, 3, 4), (3, 5, 4), (1, 1, 2), (5, 5, 7)]),
    159: Recipe(
        "number number number -> values",
        lambda r: (r.sized(3), r.sized(3), r.sized(3)),
        [(0, 0, 0), (3, 0, 4), (3, 4, 0), (0, 5, 5), (1000, 1000, 1000)],
    ),
    163: Recipe(
        "number number -> values",
        lambda r: (r.randint(1, 12), r.sized(2)),
        [(1, 1), (2, 2), (8, 8), (3, 3), (9, 10), (10, 14), (8, 1), (4, 6)],
    ),
}
