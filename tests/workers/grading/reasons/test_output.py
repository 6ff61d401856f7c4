import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import MAX_OUTPUT_BYTES, Scoring, Verdict
from gauntlet_workers.grading.compare import matches
from gauntlet_workers.grading.reasons import REASONS, output_reason

OUTPUTS = {
    "no_output": [("", 1), ("   \n", "a")],
    "field_overflow": [("1 ***\n", [1, 1000]), (" *\n", 10)],
    "garbage_output": [("ab\0\0", "ab")],
    "not_finite": [("  NaN", 0.5), ("1.0 -Infinity", [1.0, 2.0])],
    "wrong_layout": [
        ("123", [1, 2, 3]),
        ("[1, 2, 3]", [1, 2, 3]),
        ("1.50,2.00", [1.5, 2.0]),
        ("a[s]b", ["a", "b"]),
        ("a b c", ["a b", "c"]),
        ("0[s]1[s][s][s]", "0 1"),
        ("a b c", "abc"),
        ('"abc"', "abc"),
        ("'a' 'b'", ["a", "b"]),
        ("[]", []),
    ],
    "extra_text": [
        ("Enter n:\n 5", 5),
        ("The sum is 5", 5),
        ("Result: T", True),
        ("Found 3 items", 3),
        ("Sorted list\n1 2", [1, 2]),
        ("Enter a word\nabc", "abc"),
        ("Output: a:b", "a:b"),
    ],
    "wrong_case": [("YES", "Yes"), ("A b", ["a", "b"])],
    "wrong_order": [("2 1", [1, 2]), ("2.50000 1.00000", [1.0, 2.5]), ("b a", ["a", "b"]), ("F T", [True, False])],
    "integer_overflow": [("1932053504", 6227020800), ("-2147483648", 2**31)],
    "near_miss": [("333.0", 333.33), ("1.0 250.5", [1.0, 250.0]), ("1.23456794E+09", 1234567891)],
    "wrong_count": [("1 2", [1, 2, 3]), ("0", []), ("1\n" * 10_000, [1])],
    "wrong_value": [
        ("1001", 1000),
        ("F", True),
        ("1 2", 12),
        ("1 23", [12, 3]),
        ("1.5", 2.5),
        ("a**c", "a**b"),
        ("ba", "ab"),
        ("()", "(())"),
        ("The sum is 6", 5),
        ("1\n2\n5", 5),
        ("a 2 b 1", {"a": 1, "b": 2}),
    ],
}
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@pytest.mark.parametrize("scoring", Scoring)
@pytest.mark.parametrize("reason", OUTPUTS)
def test_wrong_outputs(reason, scoring):
    for stdout, expected in OUTPUTS[reason]:
        if not matches(stdout, expected, scoring):
            assert output_reason(stdout, expected, scoring, None) == reason, (stdout, expected)
        else:
            assert (stdout, scoring) == (str(expected), Scoring.UPSTREAM)


def test_what_only_the_other_rules_accept_is_near():
    assert output_reason("0.25D+00", 0.25, Scoring.UPSTREAM, None) == "wrong_layout"
    assert output_reason("0.33", 1 / 3, Scoring.STRICT, None) == "near_miss"
    assert output_reason("1000.05", 1000.0, Scoring.UPSTREAM, None) == "near_miss"
    assert output_reason("0.3333", 1 / 3, Scoring.STRICT, 1e-9) == "near_miss"


@pytest.mark.parametrize(
    ("stdout", "expected", "reason"),
    [
        ("1.5000001 2.5", [1.5, 2.5], "near_miss"),
        ("1.5000001", [1.5], "near_miss"),
        ("3.0000001 T", [3, True], "near_miss"),
        ("2.5 1.5000001", [1.5, 2.5], "wrong_order"),
        ("1.5000002 1.5000001", [1.5000001, 1.5000002], "wrong_order"),
        ("1.0 a", ["1", "a"], "wrong_value"),
    ],
)
def test_only_values_that_moved_are_in_the_wrong_order(stdout, expected, reason):
    assert output_reason(stdout, expected, Scoring.STRICT, 1e-9) == reason


@pytest.mark.parametrize("filler", ["1", "1 ", " ", "a:", "ab\n"])
def test_the_largest_output(filler):
    stdout = "7" + filler * (MAX_OUTPUT_BYTES // len(filler) - 1)
    assert output_reason(stdout, 2.5, Scoring.STRICT, None) == "wrong_value"


@given(st.text() | st.text("0123456789 .e-:[s]"), VALUES, st.sampled_from(Scoring))
def test_any_output_gets_a_listed_reason(stdout, expected, scoring):
    listed = {reason.name for reason in REASONS if Verdict.WRONG_OUTPUT in reason.verdicts}
    assert output_reason(stdout, expected, scoring, None) in listed
