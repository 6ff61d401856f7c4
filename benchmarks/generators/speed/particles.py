"""Points in space: forces between them, and clusters of them."""

import numpy as np
from scipy.spatial import KDTree  # type: ignore[import-untyped]
from scipy.spatial.distance import cdist  # type: ignore[import-untyped]

from benchmarks.generators.speed.kernel import Kernel
from benchmarks.generators.speed.stream import Stream


def gravity(stream: Stream, n: int) -> object:
    mass, x = stream.fill(n) + 1.5, stream.fill(3, n).T
    a = np.zeros((n, 3))
    for first in range(0, n, 16):
        some = x[first : first + 16]
        squares = cdist(some, x, "sqeuclidean") + 1e-4
        pull = mass / (squares * np.sqrt(squares))
        np.fill_diagonal(pull[:, first:], 0)
        a[first : first + 16] = np.einsum("ij,jk", pull, x) - pull.sum(axis=1, keepdims=True) * some
    return stream.summarise(a.T)


def soft_spheres(stream: Stream, n: int, box: float, frames: int) -> object:
    forces, energies = np.zeros((n, 3)), np.zeros(frames)
    for frame in range(frames):
        x = (stream.fill(3, n).T + 1) * (box / 2)
        i, j = KDTree(x, boxsize=box).query_pairs(1, output_type="ndarray").T
        d = x[i] - x[j]
        d -= box * np.round(d / box)
        r = np.linalg.norm(d, axis=1, keepdims=True)
        energies[frame] = ((1 - r) ** 3).sum() / 3
        np.add.at(forces, i, (1 - r) ** 2 * d / r)
        np.subtract.at(forces, j, (1 - r) ** 2 * d / r)
    return stream.summarise(forces.T), stream.summarise(energies)


def k_means(stream: Stream, n: int, dimensions: int, k: int, rounds: int) -> object:
    x = np.ascontiguousarray(stream.fill(dimensions, n).T)
    centres = x[:k].copy()
    for _ in range(rounds):
        squares = cdist(x, centres, "sqeuclidean")
        if np.count_nonzero(squares < squares.min(axis=1, keepdims=True) + 1e-9) > n:
            raise ValueError("a point is nearly tied between two centres, which the statement rules out")
        labels = squares.argmin(axis=1)
        for label in np.unique(labels):
            centres[label] = x[labels == label].mean(axis=0)
    return stream.summarise(centres.T)


KERNELS = [
    Kernel(
        gravity,
        tests=[(5,), (1,), (2,), (3,), (64,), (131,), (1030,), (2049,)],
        workloads=[(5903,), (6710,)],
    ),
    Kernel(
        soft_spheres,
        tests=[
            (20, 3.5, 2),
            (1, 2.0, 1),
            (2, 2.0, 9),
            (67, 2.0, 2),
            (90, 2.9, 3),
            (131, 3.0, 2),
            (60, 12.0, 20),
            (3000, 4.0, 1),
            (1025, 7.7, 2),
        ],
        workloads=[(730, 4.6, 67), (1010, 5.3, 41)],
    ),
    Kernel(
        k_means,
        tests=[
            (20, 2, 3, 2),
            (1, 1, 1, 1),
            (7, 3, 7, 2),
            (33, 5, 1, 1),
            (131, 1, 9, 4),
            (515, 32, 16, 3),
            (1030, 7, 200, 5),
            (3001, 13, 67, 30),
        ],
        workloads=[(17003, 11, 70, 8), (9100, 22, 115, 6)],
    ),
]
