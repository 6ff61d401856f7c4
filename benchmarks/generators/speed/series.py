"""Statistics of series."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal, stats  # type: ignore[import-untyped]

from benchmarks.generators.speed.kernel import Kernel
from benchmarks.generators.speed.stream import Stream


def autocovariance(stream: Stream, n: int, lags: int) -> object:
    x = stream.fill(n)
    x -= x.mean()
    return stream.summarise(signal.correlate(x, x)[n : n + lags] / (n - np.arange(1, lags + 1)))


def fourier_sums(stream: Stream, n: int, m: int) -> object:
    t, y = 3 * stream.fill(n), stream.fill(n)
    sums = np.array([(y * np.exp(1j * (k * t))).sum() for k in range(1, m + 1)])
    return stream.summarise(np.concatenate([sums.real, sums.imag]))


def running_median(stream: Stream, n: int, width: int) -> object:
    return stream.summarise(np.median(sliding_window_view(stream.fill(n), width), axis=1))


def rank_correlation(stream: Stream, n: int, m: int, levels: int) -> Iterator[int]:
    """Tau-b is S over the geometric mean of the two columns' numbers of untied pairs."""
    columns = stream.draw(levels, n, m).T
    untied = [(n * n - int((np.bincount(column) ** 2).sum())) // 2 for column in columns]
    for a, b in combinations(range(m), 2):
        scale = (untied[a] * untied[b]) ** 0.5
        yield round(stats.kendalltau(columns[a], columns[b]).statistic * scale) if scale else 0


KERNELS = [
    Kernel(
        autocovariance,
        tests=[(10, 3), (2, 1), (3, 2), (64, 16), (67, 66), (1000, 25), (4099, 4000), (30001, 131)],
        workloads=[(171003, 1430), (90210, 2750)],
    ),
    Kernel(
        fourier_sums,
        tests=[(5, 3), (1, 1), (1, 3000), (2, 2), (64, 16), (67, 1), (131, 258), (2051, 67)],
        workloads=[(6100, 1730), (14003, 810)],
    ),
    Kernel(
        running_median,
        tests=[(10, 3), (1, 1), (9, 1), (11, 2), (7, 7), (8, 8), (1030, 64), (2001, 200), (20011, 37)],
        workloads=[(135003, 43), (100500, 54)],
    ),
    Kernel(
        rank_correlation,
        tests=[
            (9, 3, 4),
            (1, 2, 5),
            (2, 4, 100),
            (12, 2, 1),
            (64, 5, 2),
            (131, 7, 5000),
            (1025, 6, 64),
            (3000, 3, 77),
        ],
        workloads=[(1410, 22, 310), (1703, 19, 1100)],
    ),
]
