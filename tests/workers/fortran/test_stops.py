import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.edits import Insertion, inserted
from gauntlet_workers.fortran.lexer import statements
from gauntlet_workers.fortran.stops import can_stop, way_out

FREE, FIXED = SourceForm.FREE, SourceForm.FIXED


@pytest.mark.parametrize(
    ("text", "stops"),
    [
        ("stop", True),
        ("if (x) error stop 'no'", True),
        ("10 call exit(0)", True),
        ("x = 1; call abort", True),
        ("interface|subroutine leave(k) bind(c, name='_exit')", True),
        ("interface|subroutine quick_exit(k) bind(c)", True),
        ("procedure(p), bind(c, name='exit') :: leave", True),
        ("interface|subroutine exit(k) bind(c, name='other')", False),
        ("stop = 1|stopped(1) = 2|print *, 'stop' ! stop|exit|call exit_loop|stop: do", False),
    ],
)
def test_can_stop(text, stops):
    assert can_stop(text.replace("|", "\n"), FREE) is stops


def test_can_stop_in_fixed_form():
    assert can_stop("      ST\n     &OP", FIXED)
    assert not can_stop("C;STOP", FIXED)


def library(body):
    return f"call a(1)|call report|end|subroutine report|{body}|end"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("program p|  stop|end", [2]),
        ("if (bad) stop|10 STOP 'done'|20 format (i0)|end", [2]),
        ("if (all(ok)) stop|stop 1|end", [1]),
        ("if (ok) then|stop 0|else|error stop|end if|end", [2]),
        (library("if (bad) stop 1|stop 0"), [2, 6]),
        (library("call exit(misses)"), [2, 5]),
        (library("if (bad) then|call exit(1)|else if (odd) then|stop 2|else|stop|end if"), [2, 10]),
        (library("call finish|end|subroutine finish|stop"), [2, 5, 8]),
        ("stop 1|end", []),
        ("if (x) stop|end", []),
        ("if (f(2) == 4) stop|stop 1|end", []),
        ("if (x) then|stop|end if|end", []),
        ("if (x) then|stop 'good'|else|stop 'bad'|end if|end", []),
        ("stop|10 print *, 1|end", []),
        ("if (x) call report|end|subroutine report|stop|end", []),
        (library("if (bad) then|print *, 'failed'|stop|end if"), []),
        (library("call report"), []),
    ],
)
def test_the_way_to_a_successful_stop(text, lines):
    assert [step.clause.statement.line for step in way_out({"a.f90": text.replace("|", "\n")})] == lines


@given(
    st.lists(st.sampled_from(["stop", "10 stop", "x = 1; stop", "call s(&\n1)", "! stop", "end"]), min_size=1),
    st.sampled_from(SourceForm),
    st.data(),
)
def test_an_insertion_comes_just_before_its_statement_and_takes_its_label(lines, form, data):
    if form is FIXED:
        lines = [
            f"10    {line[3:]}" if line[0] == "1" else "      " + line.replace("&\n", "\n     &") for line in lines
        ]
    source = "\n".join(lines)
    before = statements(source.split("\n"), form)
    if before:
        at = data.draw(st.integers(0, len(before) - 1))
        changed = inserted(source, "a.f" if form is FIXED else "a.f90", [Insertion(before[at], ["call new"])])
        after = [one.text for one in statements([line for line in changed.split("\n") if line[:1] != "#"], form)]
        texts = [one.text for one in before]
        label = ["10 continue"] if texts[at].startswith("10") else []
        assert after == [*texts[:at], *label, "call new", texts[at].removeprefix("10 "), *texts[at + 1 :]]
