"""Lines that a right answer may print more or less often, such as one for each iteration of a solver."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from gauntlet_workers.grading.run_text import TextLine, loose_counts, places

_MOST_SHAPES = 20


def loose_shapes(base: Sequence[TextLine], other: Sequence[TextLine]) -> set[str] | None:
    """Those without which both have the same lines. None if they have too little in common."""
    counts = [Counter(line.shape for line in lines) for lines in (base, other)]
    loose = {shape for shape in counts[0] | counts[1] if counts[0][shape] != counts[1][shape]}
    while len(loose) <= _MOST_SHAPES:
        firm = ([line.shape for line in lines if line.shape not in loose] for lines in (base, other))
        if (pair := next((pair for pair in zip_longest(*firm) if pair[0] != pair[1]), None)) is None:
            return loose
        loose.add(max(pair, key=counts[0].__getitem__))
    return None


def slack(base: Sequence[TextLine], others: Iterable[Sequence[TextLine]], loose: set[str]) -> dict[str, int]:
    ours, most = loose_counts(places(base, loose)), dict.fromkeys(sorted(loose), 0)
    for other in others:
        theirs = loose_counts(places(other, loose))
        for key in ours | theirs:
            most[key[1]] = max(most[key[1]], abs(ours[key] - theirs[key]))
    return {shape: count_tolerance(change) for shape, change in most.items()}


def count_tolerance(change: float) -> int:
    return 2 * int(change) + 1
