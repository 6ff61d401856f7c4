import random
import re
from itertools import combinations

from orchestrator.scores.groups import letters, ranks


def test_a_chain():
    assert letters(4, lambda a, b: b - a > 1 or b == 3) == ["a", "ab", "b", "c"]


def test_two_share_a_letter_exactly_if_they_are_not_apart():
    chance = random.Random(1)
    for size in (*range(12), 40):
        apart = {pair for pair in combinations(range(size), 2) if chance.random() < 0.6}
        marks = [set(re.findall(r"\D\d*", own)) for own in letters(size, lambda *pair, apart=apart: pair in apart)]
        assert all(marks)
        assert {(a, b) for a, b in combinations(range(size), 2) if not marks[a] & marks[b]} == apart


def test_equal_scores_share_a_rank():
    assert ranks([0.9, 0.1 + 0.2, 0.3, 0.1]) == [1, 2, 2, 4]
