"""Dense and sparse matrices."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array, csgraph, csr_array  # type: ignore[import-untyped]

from benchmarks.generators.speed.kernel import Kernel
from benchmarks.generators.speed.stream import Stream


def shortest_paths(stream: Stream, n: int) -> object:
    lengths = np.ascontiguousarray(abs(stream.fill(n, n)) + 0.001)
    return stream.summarise(csgraph.floyd_warshall(lengths))


def cholesky(stream: Stream, n: int, matrices: int) -> Iterator[object]:
    for _ in range(matrices):
        upper = np.zeros((n, n))
        upper[np.triu_indices(n)] = stream.fill(n * (n + 1) // 2)
        yield stream.summarise(np.linalg.cholesky(upper.T + (1.5 * n**0.5 + 1) * np.eye(n)))


def _compressed_rows(stream: Stream, n: int, longest: int) -> csr_array:
    starts = np.cumsum([0, *(stream.draw(longest + 1, n) - 1)])
    columns = stream.draw(n, int(starts[-1])) - 1
    return csr_array((stream.fill(len(columns)), columns, starts), shape=(n, n))


def sparse_product(stream: Stream, n: int, longest: int, products: int) -> Iterator[object]:
    for _ in range(products):
        c = _compressed_rows(stream, n, longest) @ _compressed_rows(stream, n, longest)
        c.sort_indices()
        yield stream.checksum(c.indptr + 1), stream.checksum(c.indices + 1), stream.summarise(c.data)


def sparse_steps(stream: Stream, n: int, entries: int, vectors: int, steps: int) -> object:
    places = stream.draw(n, entries) - 1, stream.draw(n, entries) - 1
    a = coo_array((stream.fill(entries) / 16, places), shape=(n, n)).tocsr()
    x = stream.fill(n, vectors)
    for _ in range(steps):
        x = x + a @ x
    return stream.summarise(x)


KERNELS = [
    Kernel(
        shortest_paths,
        tests=[(5,), (1,), (2,), (3,), (16,), (67,), (130,), (257,)],
        workloads=[(421,), (438,)],
    ),
    Kernel(
        cholesky,
        tests=[(5, 2), (1, 1), (2, 1), (3, 3), (64, 1), (67, 2), (130, 1), (385, 1)],
        workloads=[(1061, 1), (779, 2)],
    ),
    Kernel(
        sparse_product,
        tests=[(7, 3, 2), (1, 4, 3), (3, 0, 1), (2, 30, 1), (64, 5, 2), (129, 1, 1), (515, 30, 1), (8193, 4, 1)],
        workloads=[(13011, 12, 1), (12503, 15, 1)],
    ),
    Kernel(
        sparse_steps,
        tests=[
            (5, 12, 3, 2),
            (1, 3, 1, 1),
            (4, 0, 2, 3),
            (6, 20, 2, 0),
            (33, 29, 8, 7),
            (67, 901, 17, 200),
            (515, 7001, 50, 11),
        ],
        workloads=[(3100, 71000, 23, 50), (1730, 52000, 37, 43)],
    ),
]
