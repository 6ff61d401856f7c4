"""What the generator knows of a task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

Sizes = tuple[float, ...]  # what follows the seed on standard input


@dataclass(frozen=True)
class Kernel:
    solve: Callable[..., object]  # takes a stream and the sizes, and gives what a right program prints
    tests: Sequence[Sizes]
    workloads: Sequence[Sizes]
