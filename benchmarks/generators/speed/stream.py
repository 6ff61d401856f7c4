"""The suite's given module `seeded`, in NumPy. Arrays are filled and read in Fortran's order."""

import math

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]


class Stream:
    def __init__(self, seed: int) -> None:
        self._used = seed

    def fill(self, *shape: int) -> Reals:
        return (self._bits(*shape) + 0.5) / 2**31 - 1

    def draw(self, top: int, *shape: int) -> Integers:
        return 1 + (self._bits(*shape) * top >> 32)

    def summarise(self, x: Reals) -> list[float]:
        weights, norm = self.fill(*x.shape), math.sqrt((x * x).sum())
        return [norm, *(float((w * x).sum()) / (norm or 1) for w in (weights, 2 * abs(weights) - 1))]

    def checksum(self, k: Integers) -> int:
        """The sum may wrap around, which leaves its low bits as they are."""
        return int((k * (self._bits(*k.shape) >> 1 | 1)).sum()) % 2**48

    def _bits(self, *shape: int) -> Integers:
        places = self._used + 1 + np.arange(math.prod(shape), dtype=np.int64)
        self._used += len(places)
        bits = (places * 1540483477).astype(np.uint32)
        for _ in range(2):
            bits = (bits ^ bits >> 16) * np.uint32(73244475)
        return bits.astype(np.int64).reshape(shape, order="F")
