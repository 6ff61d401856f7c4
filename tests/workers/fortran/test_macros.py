from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.macros import outline_of, plain
from tests.support import ROOT

PIECES = [
    "${",
    "}$",
    "#{if a}#",
    "#{endif}#",
    "#:if",
    "$:",
    "&",
    "\n",
    " ",
    "      ",
    "_RL",
    "x",
    "(",
    ")",
    "::",
    "function ",
    "!",
    "'",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(SourceForm))
def test_any_text_keeps_its_lines(text, form):
    lines = text.split("\n")
    assert len(plain(lines, form)) == len(lines)
    assert all(1 <= clause.statement.line <= len(lines) for clause in outline_of(text, form))


def test_plain_fortran_stays_as_it_is():
    files = [file for file in (ROOT / "benchmarks" / "suites").rglob("*") if file.suffix in (".f", ".f90")]
    assert len(files) > 100
    for file in files:
        lines = file.read_text().split("\n")
        assert plain(lines, SourceForm.of(file.name)) == lines, file
