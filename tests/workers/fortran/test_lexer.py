import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.lexer import statements

FREE, FIXED = SourceForm.FREE, SourceForm.FIXED


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        (FREE, "! a|X = 1 + & ! b||  2; y = 'c;'", [(2, "x = 1 + 2"), (4, 'y = ""')]),
        (FREE, "pri&|&nt *, 'a!&|! b|&c', d", [(1, 'print *, "", d')]),
        (FREE, "Here's one ! really|end", [(1, "here's one"), (2, "end")]),
        (FIXED, "C a|* b|  ! c| 1 0  X = 1|c|     *+ 2|     0Y = 3", [(4, "10 x = 1 + 2"), (7, "y = 3")]),
        (FIXED, " " * 70 + "EN00000010|     1D", [(1, "end")]),
        (FIXED, "10\tX =|\t1 2\r|\tEND", [(1, "10 x = 2"), (3, "end")]),
        (FIXED, "      CALL S(3H'!;, 'A|     &!B')", [(1, 'call s("", "")')]),
        (FIXED, "      CALL S(57HA|     &!, X)", [(1, 'call s("", x)')]),
        (FIXED, "Here it is:|      END", [(1, "here it is:"), (2, "end")]),
    ],
)
def test_statements_and_their_lines(form, text, expected):
    assert [(found.line, found.text) for found in statements(text.split("|"), form)] == expected


@given(st.data(), st.text("abc !;&", max_size=20))
def test_a_statement_may_be_continued_anywhere(data, string):
    whole = f"call sub('{string}', name)"
    cut = data.draw(st.integers(1, len(whole) - 1).filter(lambda at: whole[at - 1] != "&" != whole[at]))
    free = statements([whole[:cut] + "&", "&" + whole[cut:]])
    fixed = statements([whole[:cut].rjust(72), "     &" + whole[cut:]], FIXED)
    assert [(found.text, found.strings) for found in free + fixed] == [('call sub("", name)', (string,))] * 2


@given(st.lists(st.text(" \t'\"!;&(1hc")), st.sampled_from(SourceForm))
def test_any_text_gives_statements_within_its_lines(lines, form):
    assert all(0 <= found.start < found.line <= found.stop <= len(lines) for found in statements(lines, form))
