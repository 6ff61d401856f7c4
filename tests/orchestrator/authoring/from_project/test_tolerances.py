"""From a run's texts under several conditions to what is accepted."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import STDOUT, Condition, Output, ProjectRun
from gauntlet_workers.grading.run_text import Number, read_lines
from gauntlet_workers.grading.runs import of_output
from orchestrator.authoring.from_project.runs.tolerances import measure


def judge(base, ignore=(), **others):
    texts = {condition: others.get(condition.name.lower(), base) for condition in list(Condition)[1:]}
    run = ProjectRun(command="./model", texts={STDOUT: measure(base, texts, ignore).expected}, ignore=ignore)
    run = ProjectRun.model_validate_json(run.model_dump_json())
    return lambda text: of_output(0, run, Output(status=0, texts={STDOUT: text}))


CASES = {
    "ten times the change": (
        {"base": "e 1.000000100000", "upward": "e 1.000000101000"},
        ["e 1.000000109000", "  e   1.000000091\r\n\n"],
        ["e 1.000000120000", "E 1.000000100000", "e NaN", "e Infinity", "e ****", "e 1.0000001 2", ""],
    ),
    "the last digit": ({"base": "t 2.50 s"}, ["t 2.51 s", "t 2.49s"], ["t 2.52 s", "t -2.50 s"]),
    "integers are exact": ({"base": "n 9007199254740993"}, [], ["n 9007199254740992"]),
    "NaN matches NaN": ({"base": "x NaN"}, ["x  NaN"], ["x 0.0", "x Infinity", "x ***"]),
    "a number that no mode moves": ({"base": "m 0.25000000000000000"}, ["m 0.24999999999999989"], ["m 0.250000001"]),
    "the same in single precision": ({"base": "m 0.250000000"}, ["m 0.249999985"], ["m 0.250010000"]),
    "a zero by symmetry": ({"base": "p 0.000E+00 1.25"}, ["p -2.776E-17 1.25"], ["p 3.000E-06 1.25"]),
    "a zero among small numbers": (
        {"base": "q 0.000E+00\nq 8.000E-21"},
        [],
        ["q 8.000E-21\nq 8.000E-21", "q 0.000E+00\nq 0.000E+00"],
    ),
    "noise that one line is spared": (
        {"base": "r 1.1E-16\nr 2.2E-16\nr 1.1E-16", "downward": "r 9.9E-16\nr 2.2E-16\nr -7.7E-16"},
        ["r 0.0E+00\nr -4.4E-16\nr 3.3E-16"],
        ["r 1.1E-16\nr 1.0E-12\nr 1.1E-16"],
    ),
    "a large neighbour lends nothing": (
        {"base": "1.0000000000000E+12\n1.2345678900000E-03", "upward": "1.0000000000100E+12\n1.2345678900000E-03"},
        [],
        ["1.0000000000000E+12\n1.2346678900000E-03"],
    ),
    "a count that moves": ({"base": "iterations 57", "upward": "iterations 58"}, ["iterations 55"], ["iterations 70"]),
    "a count at the level of rounding": (
        {"base": "iterations 6 residual 1.1E-16", "upward": "iterations 6 residual 4.4E-16"},
        ["iterations 7 residual 0.0E+00"],
        ["iterations 9 residual 1.1E-16"],
    ),
    "a count whose like moves": (
        {"base": "took 209\ntook 208", "upward": "took 209\ntook 207"},
        ["took 210\ntook 208"],
        ["took 220\ntook 208"],
    ),
    "a double among singles": (
        {
            "base": "u 1.23456788 2.34567881\nx 1.2345678901234567",
            "upward": "u 1.23456836 2.34567976\nx 1.2345678901234569",
        },
        [],
        ["u 1.23456788 2.34567881\nx 1.2345679901234567"],
    ),
    "a count far above it": ({"base": "iterations 6 residual 1.1E-06"}, [], ["iterations 7 residual 1.1E-06"]),
    "a line for each iteration": (
        {"base": "it 1 0.5\nit 2 0.1\ndone 3.14", "upward": "it 1 0.5\nit 2 0.1\nit 3 0.0\ndone 3.14"},
        ["it 1 0.5\ndone 3.14"],
        [
            "it 1 0.9\nit 2 0.1\ndone 3.14",
            "it 1 0.5\nit 2 0.1\ndone 3.20",
            "it 1 0.5\nit 2 0.1\n" + "it 3 0.0\n" * 9 + "done 3.14",
        ],
    ),
    "a time": (
        {"base": "x 1.50 in 0.00 s", "later": "x 1.50 in 1.31 s"},
        ["x 1.50 in 77.10 s", "x 1.50 in **** s"],
        ["x 1.70 in 0.00 s"],
    ),
    "a date and a host": (
        {"base": "[Thu Dec 31 12:00:01] on a: x 1.50", "later": "[Sat Feb  5 17:17:20] on b7: x 1.50"},
        ["[Mon Mar 1 09:59:59] on node-3.lab: x 1.50"],
        ["[Mon Mar 1 09:59:59] on a: x 1.70"],
    ),
    "a bare date masks no other line": (
        {"base": "Thu Dec 31\nx y 1", "later": "Sat Feb 5\nx y 1"},
        ["Mon Mar 1\nx y 1"],
        ["Mon Mar 1\nx y 2", "Mon Mar 1\nx z 1"],
    ),
    "a simulated date is a result": ({"base": "at 2000-01-01 06:00"}, [], ["at 2000-01-02 06:00"]),
    "the day of the build": ({"base": "built 2026-12-31", "rebuilt": "built 2028-02-05"}, ["built 2041-07-19"], []),
    "another build is no excuse": ({"base": "x 1.0000000000", "rebuilt": "x 1.3000000000"}, [], ["x 1.1000000000"]),
    "ignored lines": ({"base": "mem 1\nx 2", "ignore": ["^mem"]}, ["x 2", "mem 7\nmem 8\nx 2"], ["mem 1\nx 3"]),
}


@pytest.mark.parametrize(("texts", "right", "wrong"), CASES.values(), ids=CASES)
def test_what_is_accepted(texts, right, wrong):
    verdict = judge(**texts)
    assert [(text, verdict(text).message) for text in (texts["base"], *right) if verdict(text)] == []
    assert [text for text in wrong if not verdict(text)] == []


def test_a_difference_names_the_run_the_file_the_line_both_numbers_and_the_tolerance():
    message = judge("title\n\nmass 1.50 2.50")("title\n\nmass 1.50 2.75").message
    assert message.startswith("Run 1 (`./model`), stdout, line 3: expected 2.50, got 2.75, and the tolerance is 0.01.")


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("1.0E+00-2.5D-01", [1, -0.25]),
        ("0.1234-100 .5 5. +7", [0.1234e-100, 0.5, 5, 7]),
        ("cg2d_res=1e-3 in 2.5s, nano", [1e-3, 2.5]),
        ("(1.5,-2.5) T0.5", [1.5, -2.5, 0.5]),
    ],
)
def test_numbers_as_fortran_prints_them(line, values):
    assert [Number.of(one).value for one in read_lines([line])[0].numbers] == values


TEXTS = st.lists(
    st.sampled_from([*"ab{}\\(. \n\n-+:e,*", "NaN", "Inf", "1", "07", "2.50", "1.0E+300", "E+999", "***"]), max_size=25
).map("".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_any_text_passes_against_itself(base, later, upward, other):
    verdict = judge(base, later=later, upward=upward, rebuilt=other)
    assert verdict(base) is None
    assert (result := verdict(other)) is None or result.verdict == "wrong_output"


def test_noise_of_the_measured_size_passes_and_a_fault_in_any_number_does_not():
    rng = random.Random(1)
    values = [[rng.uniform(1, 2) * 10.0**column for column in range(-3, 3)] for _ in range(40)]

    def text(noise, fault=None):
        rows = [[one * (1 + rng.gauss(0, noise) + 1e-9 * (one == fault)) for one in row] for row in values]
        return "\n".join(" ".join(f"{one:.16e}" for one in row) for row in rows)

    verdict = judge(text(0), upward=text(1e-13), downward=text(1e-13), toward_zero=text(1e-13))
    assert not any(verdict(text(1e-13)) for _ in range(20))
    assert all(verdict(text(0, rng.choice(rng.choice(values)))) for _ in range(20))
