import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Compare, Scoring, Tolerance
from gauntlet_workers.grading.compare import matches, number, render

STRICT, UPSTREAM = Scoring.STRICT, Scoring.UPSTREAM
texts = st.text("ab1 .é", min_size=1, max_size=6)
reals = st.floats(allow_nan=False, allow_infinity=False)
scalars = st.booleans() | st.integers() | reals | texts


@pytest.mark.parametrize(
    ("stdout", "expected", "strict", "upstream"),
    [
        (" 3.000\n", 3, True, True),
        ("3.001", 3, False, True),
        ("0.15+121", 1.5e120, True, False),
        ("-.5", -0.5, True, True),
        ("0.25Q+00", 0.25, True, False),
        ("1_0", 10, False, True),
        ("١", 1, False, True),
        ("1-1", 0.1, False, False),
        ("1e99999999999999999999", 1, False, False),
        ("Infinity", 1e308, False, False),
        ("Infinity", float("inf"), True, False),
        ("1000.09", 1000.0, True, False),
        ("1000.11", 1000.0, False, False),
        (".TRUE.", True, True, True),
        ("1.0", True, False, True),
        ("0", True, False, False),
        ("[1, 2]", [1, 2], False, True),
        ("1\n 2", [1, 2], True, True),
        ("1 2 3", [1, 2], False, False),
        ("", [], True, True),
        ("", "", True, True),
        ("a  b", "a b", False, False),
        ("a b", "a b", True, True),
        ("[s]a", " a", True, True),
        ("a", " a", False, True),
        (" *\n***\n", " *\n***", True, True),
        ("\n *\n***", " *\n***\n", True, True),
        ("[s]*\n***", " *\n***\n", True, False),
        ("*\n***", " *\n***", False, True),
        ("  *\n***", " *\n***", False, True),
        (" *\n ***", " *\n***", False, False),
        ("1 2 \n", "1 2 ", True, True),
        ("1 2\n3\n", "1 2 \n3 \n", True, False),
        ("1 2 \n3", "1 2\n3", False, False),
        ("1  2", "1 2 ", False, False),
        ("a[s]", "a ", True, True),
        ("a[s]", "a", False, False),
        ("a[s][s]", "a ", False, False),
        ("a[s]b", "a[s]b", True, True),
        ("a\nb\n", "a\r\nb", True, False),
        ("a b", "a\r\nb", False, False),
        ("a\n\nb", "a\r\nb", False, False),
        ("0\n", "\n0", True, True),
        ("a", " ", False, False),
        ("11", "0011", False, True),
        ("None 1", [None, 1], True, True),
        ("7", None, False, True),
        ("0 0 1 4", [[0, 0], [1, 4]], True, False),
        ("{'b': 2, 'a': 1}", {"a": 1, "b": 2}, True, False),
        ("{'a': 1, 'b': 2}", {"a": 1, "b": 2}, True, True),
        ("b 2 a 1", {"a": 1, "b": 2}, True, False),
        ("a 1 a 1", {"a": 1, "b": 2}, False, False),
        ("a 2 b 1", {"a": 1, "b": 2}, False, False),
        ("a 1", {"a": 1, "b": 2}, False, False),
        ("{}", {}, True, True),
    ],
)
def test_both_rule_sets(stdout, expected, strict, upstream):
    assert (matches(stdout, expected, STRICT), matches(stdout, expected, UPSTREAM)) == (strict, upstream)


def test_a_tasks_tolerance_replaces_the_usual_one():
    assert not matches("1.00001", 1.0, STRICT, 1e-8)
    assert matches("1.05", 1.0, STRICT, 0.1)
    assert not matches("2", 1, STRICT, 5)


@given(scalars | st.lists(scalars, max_size=6), st.sampled_from(Scoring))
def test_every_value_printed_plainly_passes(value, scoring):
    if scoring is STRICT or not isinstance(value, str):
        assert matches(f"  {render(value)}\n", value, scoring)


@given(st.lists(st.integers(), min_size=1, max_size=6), st.data())
def test_one_wrong_missing_or_extra_integer_fails(values, data):
    at = data.draw(st.integers(0, len(values) - 1))
    for changed in ([*values[:at], values[at] + 1, *values[at + 1 :]], values[:-1], [*values, 0]):
        assert not matches(render(changed), values, STRICT)


@given(reals, st.sampled_from(["E", "D", "d", ""]))
def test_a_real_in_any_fortran_form_is_read_exactly(value, letter):
    mantissa, exponent = f"{value:.17e}".split("e")
    assert float(number(f"{mantissa}{letter}{int(exponent):+04d}")) == value


@given(st.dictionaries(st.text("abc", min_size=1), st.integers(), max_size=5), st.randoms())
def test_a_mapping_passes_in_any_order(mapping, random):
    assert matches(str(dict(random.sample(list(mapping.items()), len(mapping)))), mapping, STRICT)


@given(st.text(), st.none() | scalars | st.lists(scalars) | st.dictionaries(texts, scalars), st.sampled_from(Scoring))
def test_blanks_around_any_output_change_nothing(stdout, expected, scoring):
    assert matches(stdout, expected, scoring) == matches(f" \n{stdout}\n ", expected, scoring)


@given(st.text() | st.lists(st.sampled_from(["a", " ", "\t", "\n", "\r\n", "\r", "[s]"])).map("".join))
def test_any_text_accepts_itself_and_nothing_more(text):
    assert matches(text, text, STRICT)
    assert matches(text.replace("\r\n", "\n").replace("\r", "\n"), text.rstrip("\r\n"), STRICT)
    assert not matches(f"{text}x", text, STRICT)
    assert not matches(f"x{text}", text, STRICT)


def test_every_contest_test_accepts_its_own_text(data):
    lines = (data / "contests" / "code_eval_code_contests.jsonl").read_text().splitlines()
    texts = [test["output"]["stdout"] for line in lines for test in json.loads(json.loads(line)["test"])]
    assert len(texts) == 2233
    for text in texts:
        for expected in (text, text.rstrip("\r\n"), text.replace("\n", "\r\n")):
            assert matches(text, expected, STRICT), expected
            assert matches("\n".join(line.rstrip() for line in text.split("\n")), expected, STRICT), expected


@pytest.mark.parametrize(
    ("stdout", "expected", "right"),
    [
        ("  10\n 16  0.625000 DONE", "10 16 \r\n0.62500 DONE\r\n", True),
        ("1016", "10 16", False),
        ("10.000", "10", True),
        ("10.00001", "10", True),
        ("9007199254740993", "9007199254740992", False),
        ("0.62501D+00", "0.625", True),
        ("0.63", "0.625", False),
        ("11", "0011", False),
        ("0011", "11", False),
        ("100000", "1e5", False),
        ("yes", "YES", False),
        ("a[s]b", "a b", False),
        ("NaN", "0.5", False),
        ("9" * 5000, "9" * 5000, True),
        ("9" * 4999 + "8", "9" * 5000, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_tokens(stdout, expected, right):
    assert [matches(stdout, expected, scoring, None, Compare.TOKENS) for scoring in Scoring] == [right] * 2


@given(st.lists(st.text("01.-eab", min_size=1, max_size=5)), st.sampled_from([" ", "\r\n", "\t  "]))
def test_tokens_pass_in_any_layout_and_only_in_their_number(words, gap):
    assert matches(gap + gap.join(words), " ".join(words), STRICT, None, Compare.TOKENS)
    assert not matches(gap.join([*words, "0"]), " ".join(words), STRICT, None, Compare.TOKENS)


@given(st.floats(1e-200, 1e200), st.floats(1e-9, 0.1))
def test_a_real_passes_within_either_bound_at_any_size(value, share):
    for tolerance in (Tolerance(relative=share), Tolerance(absolute=share * value)):
        assert matches(repr(value * (1 + share / 2)), value, STRICT, tolerance)
        assert not matches(repr(value * (1 + 2 * share)), value, STRICT, tolerance)
        assert not matches("0", value, STRICT, tolerance)


@given(st.text("1a. \n", max_size=6), st.text(" \t\n", max_size=3), st.sampled_from(Scoring))
def test_exact_forgives_white_space_at_the_very_end_and_nothing_else(text, blanks, scoring):
    def exact(printed, expected):
        return matches(printed, expected, scoring, 0.5, Compare.EXACT)

    assert exact(text + blanks, text)
    assert exact(text, text + blanks)
    for printed in (f" {text}1", f"{text}1.0", f"{text} 1", f"{text}1\n1"):
        assert not exact(printed, f"{text}1")
