"""The default tolerance for small reals, which follows the size of what a task expects.

A *quantity* is one place of a short output, over all of a task's tests, or the whole of a long one.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from pydantic import JsonValue

from gauntlet_workers.contract import Case, Compare
from gauntlet_workers.grading.compare import DEFAULT_TOLERANCE, leaves, tokens

FEW_VALUES = 12
# As shares of the numbers that were rounded: an error in double precision, and its square.
_ROUNDING, _SQUARED_ROUNDING = (1e-17, 1e-15), (1e-33, 1e-30)
_BELOW_ROUNDING = 1e-18
_CANCELLED_BITS, _CANCELLED_BELOW = 12, 1e-12


def floors(cases: Iterable[Case], compare: Compare) -> tuple[tuple[float, float], ...]:
    """The expected reals for which the default absolute tolerance is too wide, each with its own."""
    quantities = _quantities(cases, compare)
    largest = max((abs(value) for values, _ in quantities for value in values), default=0)
    found: dict[float, float] = {}
    for values, short in quantities:
        scale = max(map(abs, values))
        if all(_is_rounding(value, 1) or _is_rounding(value, largest) for value in values):
            scale, short = largest if largest > scale and not _is_rounding(largest, 1) else 1, False
        # Four decimals will do down to 0.01. Below 1e-4 it is as strict as the relative tolerance.
        floor = min(DEFAULT_TOLERANCE, scale * max(scale, DEFAULT_TOLERANCE))
        for value in values:
            unit = min(scale, 1)
            is_its_own = short and 0 < abs(value) < _BELOW_ROUNDING * unit and not _is_rounding(value, unit)
            found[value] = max(found.get(value, 0), 0 if is_its_own else floor)
    # Elsewhere the relative tolerance is the wider one.
    return tuple(sorted(pair for pair in found.items() if pair[1] < DEFAULT_TOLERANCE and abs(pair[0]) < 1))


def _is_rounding(value: float, unit: float) -> bool:
    """Whether it looks like what rounding has left of 0, in a sum of numbers of that size."""
    size = abs(value)
    cancelled = size < _CANCELLED_BELOW * min(unit, 1e4) and math.ldexp(math.frexp(size)[0], _CANCELLED_BITS) % 1 == 0
    return (
        not size or cancelled or any(low * unit <= size <= high * unit for low, high in (_ROUNDING, _SQUARED_ROUNDING))
    )


def _quantities(cases: Iterable[Case], compare: Compare) -> list[tuple[list[float], bool]]:
    """The values of each, and whether its outputs are short."""
    streams: dict[str, list[list[JsonValue]]] = defaultdict(list)
    for case in cases:
        for name, expected in {"": case.output, **case.output_files}.items():
            as_tokens = compare is Compare.TOKENS and isinstance(expected, str)
            values = tokens(str(expected)) if as_tokens else leaves(expected)
            start = list(islice(values, FEW_VALUES + 1))
            streams[name].append(start + [one for one in values if isinstance(one, float)])
    found: list[tuple[list[float], bool]] = []
    for outputs in streams.values():
        lengths = {len(output) for output in outputs}
        short = max(lengths) <= FEW_VALUES
        places: Iterable[Sequence[JsonValue]] = (
            zip(*outputs, strict=True) if short and len(lengths) == 1 else [[one for own in outputs for one in own]]
        )
        for place in places:
            if reals := [one for one in place if isinstance(one, float) and math.isfinite(one)]:
                found.append((reals, short))
    return found
