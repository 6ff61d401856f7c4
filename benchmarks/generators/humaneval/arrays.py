"""Recipes for the tasks that read arrays of numbers."""

from itertools import pairwise

from benchmarks.generators.humaneval.recipe import Draw, Recipe, around


def _reals(r: Draw, fewest: int = 1) -> list[float]:
    low, high = r.choice([(-20, 20), (0, 50), (-30, -1)])
    return r.several(lambda: r.real(low, high), fewest, 10)


def _gaps(numbers: list[float]) -> list[float]:
    return sorted(round(high - low, 1) for low, high in pairwise(sorted(numbers)))


def _near_threshold(r: Draw) -> tuple[list[float], float]:
    numbers = _reals(r, 2)
    return numbers, round(abs(_gaps(numbers)[0] + r.choice([-0.05, 0.05])), 2)


def _one_closest_pair(r: Draw) -> list[float]:
    while True:
        numbers = _reals(r, 3)
        if _gaps(numbers)[0] != _gaps(numbers)[1]:
            return numbers


def _not_all_equal(r: Draw) -> list[float]:
    while True:
        numbers = _reals(r, 2)
        if max(numbers) - min(numbers) > 1:
            return numbers


def _monotonic_polynomial(r: Draw) -> list[int]:
    """Its slope is nowhere near 0, so it has one real zero, which single precision can find."""
    odd_part = [r.randint(2, 9), 0, r.randint(1, 4), 0, r.randint(1, 2)][: r.choice([1, 3, 3, 5])]
    if len(odd_part) > 1:
        odd_part[1] = r.randint(-1, 1)
    sign = r.choice((-1, 1))
    return [sign * coefficient for coefficient in (r.randint(-18, 18), *odd_part)]


def _nearly_monotonic(r: Draw) -> list[int]:
    return r.spoiled(sorted(r.ints(-9, 9, 3), reverse=r.random() < 0.5), [-20, 0, 20])


def _near_maximum(r: Draw) -> tuple[list[int], int]:
    numbers = r.mixed()
    return numbers, max(numbers) + r.choice([-1, 0, 1, 1, 9])


def _load(r: Draw) -> tuple[list[int], int]:
    weights = r.mirrored(r.ints(1, 9, 1, 5))
    if r.random() < 0.5:
        weights = r.spoiled(weights, range(1, 10))
    return weights, sum(weights) + r.choice([-1, 0, 0, 1, 10])


def _gpa(r: Draw) -> float:
    """Never a bound such as 3.7, which binary cannot hold."""
    bound = r.choice([0.7, 1.0, 1.3, 1.7, 2.0, 2.3, 2.7, 3.0, 3.3, 3.7])
    return round(bound + r.choice([-0.2, -0.1, -0.01, 0.01, 0.1, 0.2]), 2)


def _rotated(r: Draw) -> list[int]:
    numbers = sorted(r.sample(range(-30, 60), r.randint(3, 10)))
    if r.random() < 0.5:
        i, j = r.sample(range(len(numbers)), 2)
        numbers[i], numbers[j] = numbers[j], numbers[i]
    at = r.randrange(len(numbers))
    return numbers[at:] + numbers[:at]


def _with_count(r: Draw, numbers: list[int]) -> tuple[list[int], int]:
    return numbers, r.randint(1, len(numbers))


def _wells(r: Draw) -> tuple[list[list[int]], int]:
    width = r.randint(1, 8)
    return r.several(lambda: r.ints(0, 1, width, width), 1, 6), r.randint(1, 5)


def _square(r: Draw) -> tuple[list[list[int]], int]:
    size = r.randint(2, 5)
    cells = r.shuffled(range(1, size * size + 1))
    return [cells[start : start + size] for start in range(0, len(cells), size)], r.randint(1, 10)


def _guesses(r: Draw) -> tuple[list[int], list[int]]:
    scores = r.mixed()
    return scores, [score + r.choice([0, r.randint(-20, 20)]) for score in scores]


def _digit_numbers(r: Draw) -> list[int]:
    return r.several(lambda: r.signed(4))


RECIPES = {
    0: Recipe(
        "array number -> value",
        _near_threshold,
        [([1.5], 9.0), ([1.0, 2.0], 1.0), ([2.5, 2.5], 0.25), ([0.0, 9.0, 0.25], 0.5), ([-1.0, 1.0], 1.5)],
    ),
    3: Recipe("array -> value", lambda r: r.ints(-6, 9), [[0], [-1], [1], [5, -5], [5, -6, 9], [2, 2, -5]]),
    4: Recipe("array -> value", _reals, [[3.5], [2.0, 2.0], [-1.0, 1.0]]),
    5: Recipe("array number -> values", lambda r: (r.mixed(), r.signed(2)), [([4], 9), ([1, 2], 0)]),
    8: Recipe("array -> values", lambda r: r.ints(-9, 9, 1, 8), [[0], [-3], [-2, -2], [1000, 2000]]),
    9: Recipe("array -> values", Draw.mixed, [[0], [-7], [-5, -9, -2], [3, 3, 3]]),
    20: Recipe("array -> values", _one_closest_pair, [[2.0, 1.0], [-4.5, 90.0], [3.0, 8.0, 3.0], [1.0, 1.75, 1.25]]),
    21: Recipe("array -> values", _not_all_equal, [[-1.0, 1.0], [5.0, 5.0, 7.0], [0.5, 0.25, 0.75]]),
    26: Recipe("array -> values", Draw.mixed, [[4], [4, 4], [2, 2, 2, 1], [0, 1, -1]]),
    30: Recipe("array -> values", Draw.mixed, [[0], [1], [-1, 0, 1], [2, 2]]),
    32: Recipe("array -> value", _monotonic_polynomial, [[0, 3], [-1, 1], [2.5, -0.5], [-8, 1], [-10, 1, 0, 1]]),
    33: Recipe("array -> values", lambda r: r.mixed(4, 20), [[5], [2, 1], [3, 2, 1], [4, 3, 2, 1]]),
    34: Recipe("array -> values", Draw.mixed, [[0], [6, 6, 6], [3, 2, 1], [-1, 1, -1]]),
    35: Recipe("array -> value", Draw.mixed, [[0], [-8], [-3, -2, -9], [9, 1, 1], [7, 7]]),
    37: Recipe("array -> values", lambda r: r.mixed(3), [[5], [2, 1], [3, 2, 1], [4, 3, 2, 1]]),
    40: Recipe(
        "array -> value",
        lambda r: r.ints(-12, 12, 3, 8),
        [[0], [0, 0], [0, 0, 0], [-2, 1, 5], [1, -2, 5], [5, -2, 1], [4, -4, 9], [1, 2, -3], [50, 1, 2, -3]],
    ),
    42: Recipe("array -> values", Draw.mixed, [[-1], [0], [99, 999]]),
    43: Recipe("array -> value", lambda r: r.sample(range(-12, 13), r.randint(2, 8)), [[0], [3, 3], [3, -3], [0, 1]]),
    47: Recipe("array -> value", _reals, [[1, 2], [-3], [4, 4, 1, 4], [9, 1, 5], [0.25, 0.75], [300, 100, 200]]),
    52: Recipe("array number -> value", _near_maximum, [([0], 0), ([0], 1), ([-5, -3], -4), ([9, 1], 9)]),
    57: Recipe("array -> value", _nearly_monotonic, [[3], [1, 2], [2, 1], [1, 1, 2, 1], [2, 2, 1, 2], [1, 2, 2, 3]]),
    58: Recipe(
        "array array -> values",
        lambda r: (r.ints(-6, 9), r.ints(-6, 9)),
        [([], [1]), ([1], [2]), ([0], [0]), ([2, 2, 1], [1, 2, 2]), ([700, 30], [30, 700])],
    ),
    62: Recipe("array -> values", Draw.mixed, [[0], [4, 7], [1, 0, 0]]),
    68: Recipe("array -> values", lambda r: r.ints(0, r.choice([9, 200])), [[0], [1], [8], [3, 5], [6, 2, 2], [9, 4]]),
    69: Recipe("array -> value", lambda r: r.ints(1, r.randint(2, 8), 1, 20), [[1], [2], [2, 2], [3, 3, 3], [90, 4]]),
    70: Recipe("array -> values", Draw.mixed, [[0], [2, 1], [3, 1, 2]]),
    72: Recipe("array number -> value", _load, [([4], 3), ([1, 1], 2), ([1, 2, 3, 1], 50), ([1, 2, 2, 3], 50)]),
    73: Recipe("array -> value", lambda r: r.ints(0, r.choice([1, 2, 9]), 1, 15), [[7], [7, 7], [1, 2, 1], [-1, 1]]),
    81: Recipe("array -> strings", lambda r: r.several(lambda: _gpa(r)), [[4.0, 3.99], [0.0, 0.01], [1.0, 2.0, 3.0]]),
    85: Recipe("array -> value", Draw.mixed, [[2], [2, 3], [1, -4], [2, 4, 6]]),
    87: Recipe(
        "ragged number -> strings",
        lambda r: (r.several(lambda: r.ints(-1, 3, 0, 6), 1, 6), r.randint(-1, 3)),
        [([[7]], 7), ([[5, 5, 5]], 5), ([[4], [], [4]], 4), ([[12, 1, 21], [1]], 1), ([[0] * 10 + [3]], 3)],
    ),
    88: Recipe("array -> values", lambda r: r.ints(0, r.choice([9, 200])), [[0], [1, 3], [4, 1], [0, 5, 0]]),
    90: Recipe("array -> value", Draw.mixed, [[4], [0, 0, 0], [2, 1], [1, 1, 2], [-1, -2], [0, -3, 5]]),
    94: Recipe(
        "array -> value",
        lambda r: r.shuffled([r.choice([2, 3, 13, 89, 997]), *r.several(lambda: r.sized(4), 1, 15)]),
        [[2], [1, 2, 4], [3, 9], [0, 5, 25, 49], [29, 101], [10007, 10201]],
    ),
    104: Recipe(
        "array -> values",
        lambda r: r.several(lambda: int(r.word("1357913579135792468", 1, 5))),
        [[1], [2], [101, 11], [33, 33, 3], [310, 13]],
    ),
    105: Recipe("array -> strings", lambda r: r.ints(-2, 12), [[0, 10], [9], list(range(11)), [7, 7]]),
    108: Recipe("array -> value", _digit_numbers, [[0], [-10], [-11], [-12], [-101, -102], [10], [-19, -91]]),
    109: Recipe("array -> value", _rotated, [[5], [2, 1], [1, 2, 3], [3, 2, 1], [2, 1, 3], [1, 3, 2]]),
    110: Recipe(
        "array array -> string",
        lambda r: (r.ints(-9, 20, 1, 8), r.ints(-9, 20, 1, 7)),
        [([1], [2]), ([1], [3]), ([2], [3]), ([-1], [5]), ([1, 3], [0]), ([-3], [-2])],
    ),
    114: Recipe("array -> value", Draw.mixed, [[0], [5, 3], [-2, 1, -2], [-2, 3, -2], [4, -1, -1]]),
    115: Recipe("grid number -> value", _wells, [([[0]], 1), ([[1]], 10), ([[1], [1], [1]], 3), ([[1, 1, 1]], 2)]),
    116: Recipe(
        "array -> values", lambda r: r.ints(0, r.choice([16, 1000])), [[0], [7, 8], [255, 256, 0], [3, -3, -4, 1]]
    ),
    120: Recipe("array number -> values", lambda r: _with_count(r, r.mixed()), [([3], 0), ([3], 1), ([2, 9, 9], 2)]),
    121: Recipe("array -> value", Draw.mixed, [[1], [2], [-3], [2, 1], [1, 1, -5]]),
    122: Recipe(
        "array number -> value",
        lambda r: _with_count(r, r.several(lambda: r.signed(3), 2, 12)),
        [([99, 100, 101], 3), ([-9, -10, -99, -100], 4), ([5, 6], 1), ([0], 1)],
    ),
    126: Recipe(
        "array -> value",
        lambda r: r.spoiled(sorted(r.ints(0, 12, 2, 9)), range(13)),
        [[0, 0], [0, 0, 0], [2, 1], [1, 1, 2, 2], [1, 2, 2, 2], [1, 1, 1, 2], [1, 2, 1]],
    ),
    128: Recipe("array -> value", lambda r: r.mixed(1, 8), [[0], [-1], [6], [-2, -3]]),
    129: Recipe("square number -> values", _square, [([[4, 3], [2, 1]], 2), ([[1, 4], [3, 2]], 5)]),
    133: Recipe("array -> value", _reals, [[-0.5], [0.01], [2.0, -2.0], [-1.99, 1.99]]),
    135: Recipe(
        "array -> value",
        lambda r: r.spoiled(sorted(r.sample(range(-20, 40), r.randint(2, 10))), [-30, 50]),
        [[1], [2, 1], [4, 4], [5, 4, 3, 2], [3, 1, 2, 2], [2, 1, 4, 3, 5]],
    ),
    136: Recipe("array -> values", Draw.mixed, [[1], [-1], [0, 0], [-1, 0, 1]]),
    142: Recipe("array -> value", lambda r: r.ints(-30, 30, 1, 26), [[3], [2] * 5, [2] * 13, [-3] * 17]),
    145: Recipe("array -> values", _digit_numbers, [[5], [20, 11, 2], [2, 11, 20], [-10, -1, 0], [-100, 10, -19]]),
    146: Recipe("array -> value", _digit_numbers, [around(10), [11], [-11, -33], [101, 121, 211, 110], [9, 7]]),
    151: Recipe(
        "array -> value",
        lambda r: r.several(lambda: r.choice([r.randint(-9, 30), r.randint(-9, 30), r.randint(-9, 30) + 0.25])),
        [[1], [-1], [0], [2.9, 3.1], [1.5, 3]],
    ),
    152: Recipe("array array -> values", _guesses, [([0], [0]), ([-3], [3]), ([1], [2])]),
}
