"""Whether measured times tell two programs apart. A worker asks so as to stop timing, and a ranking so as to tie."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

SMALLEST_GAP = 0.05
"""Equal binaries differ by a few percent through memory layout alone, however often they are timed."""

_JITTER_SECONDS = 0.0002
_STUDENT_99 = {2: 9.92, 3: 4.60, 4: 3.71, 5: 3.36, 6: 3.17, 8: 2.98, 12: 2.82}  # by repeats; 2n - 2 degrees of freedom


def uncertainty(first: Sequence[float], second: Sequence[float]) -> float:
    """How far apart the two medians would be by chance, once in a hundred races."""
    repeats = min(len(first), len(second))
    if repeats < 2:
        return 0.25 * min(median(first), median(second)) + 10 * _JITTER_SECONDS
    critical = _STUDENT_99[max(count for count in _STUDENT_99 if count <= repeats)]
    return critical * math.hypot(_standard_error(first), _standard_error(second))


def told_apart(first: Sequence[float], second: Sequence[float]) -> bool:
    faster, slower = sorted((first, second), key=median)
    if min(slower) > 2 * max(faster) + 10 * _JITTER_SECONDS:  # plain even where two or three repeats give a wide margin
        return True
    return median(slower) - median(faster) > SMALLEST_GAP * median(faster) + uncertainty(faster, slower)


def is_settled(field: Sequence[Sequence[float]]) -> bool:
    """Whether each program is either told apart from the next, or measured so well that it never will be."""
    ordered = sorted(field, key=median)
    return all(
        told_apart(faster, slower) or uncertainty(faster, slower) < SMALLEST_GAP * median(faster) / 2
        for faster, slower in pairwise(ordered)
    )


def _standard_error(times: Sequence[float]) -> float:
    """Of the median. It rests on the median deviation, since one interrupted run can take ten times as long."""
    middle = median(times)
    deviation = 1.4826 * median(abs(time - middle) for time in times)
    return 1.2533 * max(deviation, 0.01 * middle, _JITTER_SECONDS) / math.sqrt(len(times))
