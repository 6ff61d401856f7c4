"""Stencils on periodic grids."""

import numpy as np
from scipy import ndimage  # type: ignore[import-untyped]

from benchmarks.generators.speed.kernel import Kernel
from benchmarks.generators.speed.stream import Stream


def heat_plate(stream: Stream, nx: int, ny: int, steps: int) -> object:
    k, u = stream.fill(nx, ny) + 1.5, stream.fill(nx, ny)
    faces = [0.2 / (1 / k + 1 / np.roll(k, 1, axis)) for axis in (0, 1)]
    for _ in range(steps):
        for axis, flux in enumerate([face * (np.roll(u, 1, axis) - u) for axis, face in enumerate(faces)]):
            u += flux - np.roll(flux, -1, axis)
    return stream.summarise(u)


def life(stream: Stream, nx: int, ny: int, steps: int) -> object:
    alive, lived = stream.draw(3, nx, ny) == 1, 0
    for _ in range(steps):
        block = alive.astype(np.int8)
        for axis in (0, 1):
            block = block + np.roll(block, 1, axis) + np.roll(block, -1, axis)
        alive = (block == 3) | (alive & (block == 4))
        lived += int(np.count_nonzero(alive))
    return lived, stream.checksum(alive.astype(np.int64))


def wave_box(stream: Stream, nx: int, ny: int, nz: int, steps: int) -> object:
    c, u = (stream.fill(nx, ny, nz) + 2) / 2, stream.fill(nx, ny, nz)
    velocity = np.zeros_like(u)
    for _ in range(steps):
        velocity += c * (ndimage.uniform_filter(u, 3, mode="wrap") - u)
        u += velocity
    return stream.summarise(u)


KERNELS = [
    Kernel(
        heat_plate,
        tests=[(5, 4, 3), (1, 1, 2), (1, 7, 5), (9, 1, 4), (2, 2, 1), (3, 6, 0), (64, 32, 50), (131, 67, 203)],
        workloads=[(187, 143, 1470), (94, 311, 1133)],
    ),
    Kernel(
        life,
        tests=[
            (7, 6, 3),
            (1, 1, 1),
            (1, 29, 2),
            (31, 1, 1),
            (2, 19, 3),
            (5, 9, 0),
            (64, 33, 40),
            (65, 128, 31),
            (383, 67, 102),
        ],
        workloads=[(437, 290, 330), (701, 523, 109)],
    ),
    Kernel(
        wave_box,
        tests=[
            (5, 4, 3, 3),
            (1, 1, 1, 2),
            (1, 7, 2, 5),
            (9, 1, 3, 4),
            (2, 2, 1, 1),
            (3, 2, 6, 0),
            (16, 8, 12, 30),
            (35, 17, 19, 41),
        ],
        workloads=[(43, 37, 29, 107), (70, 26, 33, 97)],
    ),
]
