import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from orchestrator.reports import text

PARSER = MarkdownIt().enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~#!&;: a1\n", "&amp;", "<b>", "**", "```", "http://x.y", "\x1b"]
MARKUP = st.lists(st.sampled_from(PIECES)).map("".join)


@given(st.text(st.one_of(st.characters(max_codepoint=0xA0), st.characters(exclude_categories=()))))
def test_printable_leaves_no_control_character_but_line_feed_and_tab(written):
    shown = text.printable(written)
    assert {c for c in shown if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp")} <= {"\n", "\t"}
    assert text.printable(shown) == shown


def test_printable_spells_out_what_it_takes_away():
    assert text.printable("\x1b[2J\x9b\u202eé\r\n\tx\r") == "\\x1b[2J\\x9b\\u202eé\n\tx\\r"


@given(MARKUP)
def test_a_markdown_cell_reads_back_as_the_same_text(written):
    tokens = PARSER.parse(f"| a | b |\n|---|---|\n| {text.markdown(written)} | end |")
    *_, cell, end = (token.children for token in tokens if token.type == "inline")
    assert {child.type for child in cell} <= {"text"}
    assert "".join(child.content for child in cell) == text.one_line(written).strip()
    assert end[0].content == "end"


@given(MARKUP)
def test_code_cannot_close_its_fence(code):
    assert [token.type for token in PARSER.parse(text.fenced(code, "fortran"))] == ["fence"]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+1", "@SUM(A1)", "  =1"])
def test_a_formula_becomes_text(formula):
    assert text.spreadsheet(formula) == f"'{formula}"


def test_a_formula_cannot_hide_behind_a_tab_or_a_return():
    assert [text.spreadsheet(cell) for cell in ("\t=1", "\r=1", "a=1")] == ["\\t=1", "\\r=1", "a=1"]


def test_clipping_keeps_both_ends_and_says_what_is_gone():
    assert text.clipped("abcdefghij", 4) == "ab\n[... 6 characters left out ...]\nij"
    assert text.clipped("abcd", 4) == "abcd"


def test_durations_keep_three_digits():
    shown = [text.duration(seconds) for seconds in (0.00123, 0.0999, 0.9999, 123.4, None)]
    assert shown == ["1.23 ms", "99.9 ms", "1.00 s", "123 s", "-"]
