"""What measured times say of two programs. A worker asks so as to stop timing, and a report so as to tie or score."""

import math
from collections.abc import Sequence
from itertools import pairwise
from operator import truediv
from statistics import median
from typing import NamedTuple

SMALLEST_GAP = 0.05
"""Equal binaries differ by a few percent through memory layout alone, however often they are timed."""

CUT_OFF = 3
"""An answer to a speed task is stopped once it has taken this many times as long as the baseline."""

_JITTER_SECONDS = 0.0002
_STUDENT_99 = {2: 9.92, 3: 4.60, 4: 3.71, 5: 3.36, 6: 3.17, 8: 2.98, 12: 2.82}  # by repeats; 2n - 2 degrees of freedom
# By rounds, with n - 1 degrees of freedom: a median deviation tells less than a standard one.
_STUDENT_95 = {2: 12.71, 3: 4.30, 4: 3.18, 5: 2.78, 6: 2.57, 8: 2.36, 12: 2.20}

ByWorkload = Sequence[Sequence[float]]
"""For each workload, a time from each round."""


class Speedup(NamedTuple):
    """With its 95% interval, which a single round cannot give."""

    value: float
    low: float | None
    high: float | None


def total(times: ByWorkload) -> float:
    return sum(map(median, times))


def speedup(baseline: ByWorkload, answer: ByWorkload) -> Speedup:
    """The baseline's time over the answer's, in the rounds that both ran."""
    both = _in_common(baseline, answer)
    rounds, value = len(both[0][0]), total(both[0]) / total(both[1])
    if rounds < 2:
        return Speedup(value, None, None)
    error = math.hypot(*(_standard_error(own) / total(times) for times in both for own in times))
    margin = math.exp(error * _STUDENT_95[max(count for count in _STUDENT_95 if count <= rounds)])
    paired = paired_speedup(*both)
    return Speedup(value, min(value / margin, paired), max(value * margin, paired))


def paired_speedup(baseline: ByWorkload, answer: ByWorkload) -> float:
    """The speed-up by the median ratio within rounds, which is a check on the ratio of medians.

    A core that is shared, as in most virtual machines, has a fast and a slow state. One program's median can fall in
    the one and the other's in the other, however many rounds there are. Two runs of one round mostly share a state.
    """
    baseline, answer = _in_common(baseline, answer)
    workloads = zip(baseline, answer, strict=True)
    return total(baseline) / sum(median(theirs) * median(map(truediv, own, theirs)) for theirs, own in workloads)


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


def _in_common(baseline: ByWorkload, answer: ByWorkload) -> list[ByWorkload]:
    rounds = min(map(len, (*baseline, *answer)))
    return [[own[:rounds] for own in times] for times in (baseline, answer)]


def _standard_error(times: Sequence[float]) -> float:
    """Of the median. It rests on the median deviation, since one interrupted run can take ten times as long."""
    middle = median(times)
    deviation = 1.4826 * median(abs(time - middle) for time in times)
    return 1.2533 * max(deviation, 0.01 * middle, _JITTER_SECONDS) / math.sqrt(len(times))
