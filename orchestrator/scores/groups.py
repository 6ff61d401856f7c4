"""Which of several ranked scores cannot be told apart, as letters: two share a letter exactly if they do not differ."""

from collections.abc import Callable, Sequence
from itertools import combinations
from string import ascii_letters

LEVEL = 0.05
"""Two scores differ if their corrected p-value is below it."""


def differs(p_holm: float | None) -> bool:
    return p_holm is not None and p_holm < LEVEL


def letters(size: int, apart: Callable[[int, int], bool]) -> list[str]:
    """`apart` is asked of two places, the lower first. Ranks alone cannot say this: being alike is not transitive."""
    alike = [{place} for place in range(size)]
    for a, b in combinations(range(size), 2):
        if not apart(a, b):
            alike[a].add(b)
            alike[b].add(a)
    uncovered, groups = [set(own) for own in alike], []
    for first in range(size):
        while uncovered[first]:
            group, candidates = {first}, alike[first] - {first}
            while candidates:
                group.add(member := min(candidates & uncovered[first] or candidates))
                candidates = (candidates & alike[member]) - {member}
            for member in group:
                uncovered[member] -= group
            groups.append(group)
    groups.sort(key=sorted)
    return ["".join(_letter(n) for n, group in enumerate(groups) if place in group) for place in range(size)]


def _letter(number: int) -> str:
    lap, place = divmod(number, len(ascii_letters))
    return ascii_letters[place] + (str(lap + 1) if lap else "")


def ranks(values: Sequence[float]) -> list[int]:
    """The highest is 1. Equal values share a rank, whatever order they were summed in."""
    return [1 + sum(other > value + 1e-12 for other in values) for value in values]
