"""Tables as text. A driver makes many batches, and folds their results into one."""

import numpy as np

from benchmarks.generators.speed.kernel import Kernel
from benchmarks.generators.speed.stream import Stream


def read_table(stream: Stream, n: int, batches: int) -> object:
    """The driver scales each number by its exponent and its whole digits, which leaves the digits as a fraction."""
    total = np.zeros((4, n))
    for _ in range(batches):
        first, decimals = stream.draw(10**8, 2, 4, n) - 1
        style, whole = np.divmod(first, 10**4)
        before, after = 1 + (style >> 1 & 3), 1 + (style >> 3 & 7)
        digits = whole // 10 ** (4 - before) * 10**after + decimals // 10 ** (8 - after)
        total += np.where(style & 1, -digits, digits) / 10 ** (before + after)
    return stream.summarise(total)


def write_table(stream: Stream, n: int, batches: int) -> int:
    total = 0
    for _ in range(batches):
        ids, classes = stream.draw(10**8 - 1, n), stream.draw(12, 4, n) - 1
        x = stream.fill(4, n) * 2.0 ** (3 * classes - 14)
        x[3, ::64] = (np.trunc(x[3, ::64] * 64) + 0.5) / 64
        rows = zip((ids >> 2 * classes[0]).tolist(), *x.tolist(), strict=True)
        text = "".join(f"{i:8}{a:14.6f}{b:14.6f}{c:14.6f}{d:14.6f}" for i, a, b, c, d in rows)
        total ^= stream.checksum(np.frombuffer(text.encode(), "<i4").astype(np.int64))
    return total


_TESTS = [(3, 1), (1, 1), (2, 5), (64, 2), (131, 3), (3000, 4)]
KERNELS = [
    Kernel(read_table, tests=_TESTS, workloads=[(1900, 26), (731, 59)]),
    Kernel(write_table, tests=_TESTS, workloads=[(1900, 29), (731, 61)]),
]
