"""Following what needs what."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Part = TypeVar("Part")


def with_needed(roots: Iterable[Part], needs: Callable[[Part], Sequence[Part]]) -> dict[Part, None]:
    """The roots and all that they need, each after what it needs, and otherwise in their order."""
    order, seen = dict[Part, None](), set[Part]()
    stack = [(part, False) for part in reversed(list(roots))]
    while stack:
        part, done = stack.pop()
        if done:
            order[part] = None
        elif part not in seen:
            seen.add(part)
            stack += [(part, True), *((other, False) for other in reversed(needs(part)))]
    return order
