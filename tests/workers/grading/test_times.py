import random

import pytest

from gauntlet_workers.grading.times import is_settled, told_apart


def noisy(generator, seconds, repeats):
    """Times with 5% of noise, of which one in twenty was interrupted."""
    return [
        seconds * generator.lognormvariate(0, 0.05) * (generator.uniform(1.5, 4) if generator.random() < 0.05 else 1)
        for _ in range(repeats)
    ]


@pytest.mark.parametrize("repeats", [1, 2, 3, 5, 10, 40])
def test_equal_programs_tie_and_a_tenfold_gap_does_not(repeats):
    generator = random.Random(repeats)

    def share_told_apart(ratio):
        return (
            sum(told_apart(noisy(generator, 0.1, repeats), noisy(generator, 0.1 * ratio, repeats)) for _ in range(500))
            / 500
        )

    assert share_told_apart(1) < (0.12 if repeats == 1 else 0.03)
    assert share_told_apart(10) > 0.9
    if repeats >= 10:
        assert share_told_apart(1.25) > 0.85


def test_a_field_is_settled_when_more_repeats_would_tell_no_more():
    generator = random.Random(1)
    assert is_settled([noisy(generator, 0.1, 10), noisy(generator, 1, 10)])
    assert not is_settled([noisy(generator, 0.1, 4), noisy(generator, 0.108, 4)])
    assert is_settled([noisy(generator, 0.1, 400), noisy(generator, 0.1, 400)])
