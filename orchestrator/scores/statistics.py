"""pass@k, its interval, and the paired comparison of two models. The task is always the unit.

Intervals and p-values come from one construction, Gaffke's bound on a bounded mean: add one imagined task that is as
unfavourable as can be, and weight all tasks at random. On scores of 0 and 1 that is the Clopper-Pearson interval and
the exact McNemar test. On fractions it narrows as the scores' spread does, and never collapses as a bootstrap would.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, pvariance, stdev

_TAIL = 0.025
_POWER = 0.8
_HALVINGS = 36
_MAX_TERMS = 10_000


@dataclass(frozen=True)
class Paired:
    """How far one model's mean score is above another's, with a 95% interval and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


def pass_at_k(samples: int, passed: int, k: int) -> float:
    """The chance that `k` of a task's samples, drawn without replacement, include one that passed."""
    if not (0 <= passed <= samples and 1 <= k <= samples):
        raise ValueError(f"pass@{k} is not defined for {passed} passes among {samples} samples")
    draws = math.comb(samples, k)
    return (draws - math.comb(samples - passed, k)) / draws


def interval(task_scores: Sequence[float]) -> tuple[float, float]:
    """A 95% interval for the mean of scores in [0, 1], one for each task. With no task it is (0, 1)."""
    _require_scores(task_scores)
    low = _lower_bound(Counter([*task_scores, 0.0]))
    high = 1 - _lower_bound(Counter([*(1 - score for score in task_scores), 0.0]))
    return low, high


def paired(a: Sequence[float], b: Sequence[float]) -> Paired:
    """Compares two models' scores on the same tasks, in the same order. With no task, nothing is known."""
    _require_scores([*a, *b])
    gains = [x - y for x, y in zip(a, b, strict=True)]
    of_a, of_b = _with_a_loss(gains), _with_a_loss([-gain for gain in gains])
    return Paired(
        difference=fmean(a) - fmean(b) if gains else 0.0,
        low=_lower_bound(of_a),
        high=-_lower_bound(of_b),
        p_value=paired_p_value(a, b),
    )


def paired_p_value(a: Sequence[float], b: Sequence[float]) -> float:
    gains = [x - y for x, y in zip(a, b, strict=True)]
    return min(1.0, *(2 * _chance_below(_with_a_loss(own), 0) for own in (gains, [-gain for gain in gains])))


def sampling_p_value(tasks: Sequence[tuple[tuple[int, int], tuple[int, int]]]) -> float:
    """Whether luck in sampling explains the first model's lead on these very tasks. It says nothing of other tasks.

    A task gives each model's numbers of samples and of passes. This is Mantel and Haenszel's test, two-sided.
    """
    excess = variance = 0.0
    for (of_a, by_a), (of_b, by_b) in tasks:
        samples, passes = of_a + of_b, by_a + by_b
        excess += by_a - of_a * passes / samples
        variance += of_a * of_b * passes * (samples - passes) / (samples**2 * (samples - 1))
    return 2 * NormalDist().cdf((0.5 - excess) / math.sqrt(variance)) if excess > 0.5 else 1.0


def tasks_needed(gains: Sequence[float], level: float, bounded: bool = True) -> int | None:
    """How many tasks like these give a p-value below `level` four times in five. None without a gain.

    `bounded` gains are those of `paired`, and others those of `student`.
    """
    mean, z = fmean(gains), NormalDist().inv_cdf(1 - level / 2)
    if mean < 1e-9:
        return None
    normal = (z + NormalDist().inv_cdf(_POWER)) ** 2 / mean**2
    if not bounded:
        return math.ceil(normal * stdev(gains) ** 2 + z * z / 2)
    # The imagined loss must be outweighed, and even a clean sweep needs some tasks.
    tasks = normal * pvariance(gains) + 2 * _typical(gains) / mean + z * z
    return math.ceil(max(tasks, math.log2(2 / level) / _POWER))


def student(values: Sequence[float]) -> Paired | None:
    """Student's interval for the mean of unbounded values, and the p-value of a mean of 0. None for fewer than two."""
    if len(values) < 2:
        return None
    mean, error, freedom = fmean(values), stdev(values) / math.sqrt(len(values)), len(values) - 1

    def beyond(t: float) -> float:
        return _beta_cdf(freedom / (freedom + t * t), freedom / 2, 0.5)

    low, high = 0.0, 13.0  # the quantile is 12.7 for two values, and less for more
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if beyond(middle) > 2 * _TAIL else (low, middle)
    p_value = beyond(mean / error) if error else float(not mean)
    return Paired(mean, mean - high * error, mean + high * error, p_value)


def _require_scores(scores: Sequence[float]) -> None:
    if not all(0 <= score <= 1 for score in scores):
        raise ValueError("a task's score must be between 0 and 1")


def _with_a_loss(gains: list[float]) -> Counter[float]:
    """The gains, and an imagined loss of their typical size: 1 if they are few or whole.

    Always imagining a loss of 1 would hide real differences between models that are close on every task.
    """
    mean = fmean(gains) if gains else 0.0
    return Counter([*gains, max(-1.0, min(0.0, mean) - _typical(gains))])


def _typical(gains: Sequence[float]) -> float:
    return (1 + math.fsum(gain * gain for gain in gains)) / (1 + math.fsum(map(abs, gains)))


def _lower_bound(values: Counter[float]) -> float:
    low, high = float(min(values)), float(max(values))
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        if _chance_below(values, middle) < _TAIL:
            low = middle
        else:
            high = middle
    return low


def _chance_below(values: Counter[float], level: float) -> float:
    """The chance that the mean of `values`, under independent exponential weights, is at most `level`.

    The weighted excess above the level and the shortfall below it are each taken as the gamma variable of the same
    mean and variance, which is exact when the values on each side are equal.
    """
    excess = excess_variance = shortfall = shortfall_variance = 0.0
    for value, count in values.items():
        gap = value - level
        if gap > 0:
            excess += count * gap
            excess_variance += count * gap * gap
        else:
            shortfall -= count * gap
            shortfall_variance += count * gap * gap
    if not excess_variance:
        return 1.0
    if not shortfall_variance:
        return 0.0
    up, down = excess_variance / excess, shortfall_variance / shortfall
    return _beta_cdf(down / (up + down), excess / up, shortfall / down)


def _beta_cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by its continued fraction and Lentz's method."""
    if x <= 0:
        return 0.0
    if x > (a + 1) / (a + b + 2) + 1e-12:  # the fraction converges quickly only left of the mode
        return 1 - _beta_cdf(1 - x, b, a)
    front = math.exp(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x))
    fraction, upper, lower = 1.0, 1.0, 0.0
    for n in range(1, _MAX_TERMS):
        m = n // 2
        term = x * (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) / ((a + n - 1) * (a + n))
        upper = 1 + term / upper
        lower = 1 / (1 + term * lower)
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-14:
            break
    return front / (a * fraction)
