import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.grading.stops import can_stop, without_final_stop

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


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        (FREE, "program p|  stop|end", "program p|  continue|end"),
        (FREE, "10 STOP 'it''s'|20 format (i0)|end", "10 continue|20 format (i0)|end"),
        (FREE, "x = 1; stop 0; end", "x = 1; continue; end"),
        (FREE, "stop &|! why|'a'; end", "continue||       end"),
        (FREE, "stop|contains|subroutine s|stop|end|end", "continue|contains|subroutine s|stop|end|end"),
        (FIXED, "   99 S T O P".ljust(72) + "MAIN0010|      END", "   99 continue|      END"),
        (FIXED, " " * 68 + "STOP|      END", "      continue|      END"),
        (FIXED, "9\tSTOP|\t1 'A'|\tEND", "9\tcontinue||\tEND"),
        (FIXED, "      X = 1;".ljust(68) + "STOP|      END", "      X = 1;".ljust(68) + "|      END"),
    ],
)
def test_a_final_stop_becomes_continue(form, text, expected):
    assert without_final_stop(text.replace("|", "\n"), form) == expected.replace("|", "\n")


@pytest.mark.parametrize(
    "text",
    [
        "stop 1|end",
        "error stop|end",
        "if (x) stop|end",
        "if (x) then|stop|end if|end",
        "stop|10 print *, 1|end",
        "subroutine s|stop|end",
        "int main() { stop(); }",
    ],
)
def test_other_stops_stay(text):
    source = text.replace("|", "\n")
    assert without_final_stop(source, FREE) == source


@given(st.lists(st.sampled_from(["stop", "end", "      ", *"\n;&'!0\t"])).map("".join), st.sampled_from(SourceForm))
def test_line_numbers_stay(source, form):
    assert without_final_stop(source, form).count("\n") == source.count("\n")
