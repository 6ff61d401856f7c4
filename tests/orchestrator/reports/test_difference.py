import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Case, Compare, Result, Scoring, Tolerance, Verdict
from gauntlet_workers.grading.compare import matches, render
from gauntlet_workers.grading.verdicts import excerpt
from orchestrator.reports.difference import first_difference
from orchestrator.reports.evidence import marked
from orchestrator.reports.render.show import print_task
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

STRICT = Scoring.STRICT, None, Compare.TYPED
TOKENS = Scoring.STRICT, None, Compare.TOKENS
EXACT = Scoring.STRICT, None, Compare.EXACT


@pytest.mark.parametrize(
    ("printed", "expected", "rules", "words"),
    [
        ("  1.00000001  2.5D0  F", [1.0, 2.5, True], STRICT, "Value 3 of 3 is F, and should be true."),
        ("1.005 7", [1.0, 2], STRICT, "Value 1 of 2 is 1.005, and should be 1.0."),
        ("1.005 7", [1.0, 2], (Scoring.UPSTREAM, None, Compare.TYPED), "Value 2 of 2 is 7, and should be 2."),
        (
            "0 5",
            [1e-9, 4],
            (Scoring.STRICT, Tolerance(relative=0.1), Compare.TYPED),
            "Value 1 of 2 is 0, and should be 1e-09.",
        ),
        ("1 2", [[1], [2, 3]], STRICT, "Value 3 of 3 is missing: 3."),
        ("a[s]b c", ["a b"], STRICT, "Value 2 is one too many: c."),
        (
            " 16.0 0.5 11",
            "16 .5 0011",
            TOKENS,
            "Value 3 of 3 is 11, and should be 0011.",
        ),
        (" one[s]two four", "one two three", STRICT, "Word 3 of 3 is four, and should be three."),
        ("  1   2", "1 2", STRICT, "Before word 2 there is a run of 3 blanks, and should be one blank."),
        ("a\nb c", "a \nb\nc", STRICT, "Before word 3 there is one blank, and should be '\\n'."),
        (" a", "a", EXACT, "Before word 1 there is one blank, and should be nothing."),
        ("1 3", " 1 2 ", TOKENS, "Value 2 of 2 is 3, and should be 2."),
        ("a[s]b", "a b", EXACT, "Word 1 of 2 is a[s]b, and should be a."),
        ("a\nb", "a \nb", EXACT, "Before word 2 there is '\\n', and should be ' \\n'."),
        ("a   \nb  c", "a \nb c", STRICT, "Before word 3 there is a run of 2 blanks, and should be one blank."),
    ],
)
def test_the_first_difference_is_the_one_that_the_rules_object_to(printed, expected, rules, words):
    assert not matches(printed, expected, *rules)
    assert first_difference(printed, expected, *rules).words == words


VALUES = st.integers() | st.booleans() | st.floats(-1e9, 1e9) | st.text("ab ", min_size=1)


@given(st.lists(VALUES, min_size=1, max_size=20), st.data())
def test_a_spoilt_value_is_the_one_that_is_marked(values, data):
    place = data.draw(st.integers(0, len(values) - 1))
    words = [render([value]) for value in values]
    assert first_difference("   ".join(words), values, *STRICT) is None
    printed = " " + " \n ".join([*words[:place], "wrong", *words[place + 1 :]])
    found = first_difference(printed, values, *STRICT)
    assert marked(printed, found.actual, 10).mark == "wrong"
    assert render(values)[: found.expected[1]] == " ".join(words[: place + 1])


TEXTS = st.text("a1 \n", max_size=6)


@given(TEXTS, TEXTS, st.sampled_from(Scoring), st.sampled_from(Compare))
def test_only_a_wrong_text_has_a_difference_and_what_is_marked_differs(other, expected, scoring, compare):
    for printed in (other, expected, f" {expected}\n", expected.replace(" ", "  ")):
        found = first_difference(printed, expected, scoring, None, compare)
        if matches(printed, expected, scoring, None, compare):
            assert found is None
        elif found and found.actual and found.expected:
            assert printed[slice(*found.actual)] != render(expected, compare)[slice(*found.expected)]


def test_brackets_that_the_rules_allow_are_not_blamed():
    assert first_difference("[1, 3]", [1, 2], Scoring.UPSTREAM, None, Compare.TYPED) is None


def test_nothing_is_blamed_on_the_cut_in_a_long_output():
    values = list(range(10**6, 10**6 + 2000))
    early, late = (excerpt(" ".join(map(str, [*values[:n], 0, *values[n + 1 :]])).encode()) for n in (9, 1000))
    assert first_difference(early, values, *STRICT).words.startswith("Value 10 of 2,000 is 0")
    assert first_difference(late, values, *STRICT)[1:] == (None, None)
    spaced = excerpt("  ".join(map(str, values)).encode())
    assert first_difference(spaced, render(values), *STRICT).words.startswith("Before word 2 ")


def test_show_wraps_a_long_output_and_points_at_the_first_wrong_value(store, make, printed):
    suite = Suite(name="sums", tasks=[Task(id="0", task="Count.", tests=[Case(input="", output=[*range(300)])])])
    output = "".join(f"{-77 if n in (250, 260) else n:12}" for n in range(300))
    wrong = Result(verdict=Verdict.WRONG_OUTPUT, reason="wrong_value", test=0, stdout=output)
    text = printed(print_task, store, make.run({"m": ["W"]}, suite, results={"W": wrong}), "0")
    lines = text.partition("Expected output")[2].splitlines()
    assert max(map(len, lines)) <= 80
    pointed = [lines[n - 1][line.index("^") : len(line)] for n, line in enumerate(lines) if "^" in line]
    assert pointed == ["250", "-77"]
    assert "Value 251 of 300 is -77, and should be 250." in lines
