"""Threaded loops. A driver builds the data from a few numbers, twice, and ends each round with its count of calls."""

from collections.abc import Sequence
from random import Random

import numpy as np

from benchmarks.generators.library.cases import Cases, case


def _tally(n: int, bins: int, seed: int) -> object:
    mixed = np.arange(1, n + 1) * seed
    places, weights = mixed % 1009 % (bins + 3) - 1, mixed % 1_000_003 - 1000
    groups = [weights[places == place] for place in range(1, bins + 1)]
    return [len(group) for group in groups], [group.sum() for group in groups], n, True


def parallel_tally(random: Random) -> Cases:
    for sizes in [
        ((20, 3), (0, 2)),
        ((1, 1), (3, 100)),
        ((1_000_000, 1), (500_001, 2)),
        ((700_003, 4), (100_002, 50)),
        ((999_999, 3), (1_000_000, 7)),
    ]:
        rounds = [(n, bins, random.randint(100, 1000)) for n, bins in sizes]
        yield case(rounds, [_tally(*line) for line in rounds])


def _forces(n: int, seed: int, softening: float) -> object:
    i = np.arange(1, n + 1)[:, None]
    x = (i * i * seed + i) % np.array([1009, 1013, 1019]) / 128
    apart = x[:, None] - x[None, :]
    u = ((apart**2).sum(axis=2) + softening) ** -0.5
    f = (u[:, :, None] ** 3 * apart).sum(axis=1)
    return np.triu(u, 1).sum(), f[:: n // 8 + 1], np.abs(f).sum(), n * (n - 1) // 2, True


def parallel_forces(random: Random) -> Cases:
    for sizes in ((5, 1), (2, 3), (501, 40), (700, 602), (1000, 7), (803, 450)):
        rounds = [(n, random.randint(100, 1000), random.randint(1, 9) / 10) for n in sizes]
        yield case(rounds, [_forces(*line) for line in rounds])


def _filter(n: int, seed: int, below: int) -> Sequence[object]:
    chosen = np.flatnonzero(np.arange(1, n + 1) * seed % 1009 < below) + 1
    return len(chosen), chosen @ np.arange(1, len(chosen) + 1), chosen[:: len(chosen) // 8 + 1], n, True


def parallel_filter(random: Random) -> Cases:
    for sizes in [
        ((20, 500), (0, 500)),
        ((3, 1009), (1, 1009)),
        ((200_001, 0), (1_000_000, 1009)),
        ((999_998, 700), (100_003, 1)),
        ((600_001, 300), (800_000, 900)),
    ]:
        rounds = [(n, random.randint(100, 1000), below) for n, below in sizes]
        yield case(rounds, [_filter(*line) for line in rounds])


GENERATORS = [parallel_tally, parallel_forces, parallel_filter]
