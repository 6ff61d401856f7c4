import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from gauntlet_workers.errors import InputError
from orchestrator.cli.results import report
from orchestrator.reports.leaderboard import leaderboard
from orchestrator.reports.render.figures import leaderboard_figures, report_figures
from orchestrator.reports.render.latex.escape import escaped
from orchestrator.reports.render.latex.page import latex_page
from orchestrator.reports.report import load_report
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Table
from tests.pages import render

HOSTILE = "../\\input{x}^^5c%&#$_~]]><script>\x1b\uffff\n模型"
SVG = "{http://www.w3.org/2000/svg}"
HARMLESS = re.compile(
    r"""\\[#$%&_{}]|\{[][*]\}|\\[`'^~=u."rHvc]\{[A-Za-z]\}|\\texttt\{\\symbol\{34\}\}|\{\}"""
    r"|\\(text(backslash|ascii(tilde|circum|grave)|less|greater|bar|e[nm]dash)|allowbreak|ss|ae|AE|oe|OE|[oOlL])\{\}"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a_b 50% & $1", r"a\_b 50\% \& \$1"),
        (r"\x{y}", r"\textbackslash{}x\{y\}"),
        ("[1]*", "{[}1{]}{*}"),
        ("--flags", "-{}-flags"),
        ("Jose\u0301 模", r"Jos\'{e} {[}U+6A21{]}"),
    ],
)
def test_escaping(text, expected):
    assert escaped(text) == expected


def test_no_text_leaves_a_command_or_a_special_character():
    chance = random.Random(1)
    alphabet = [*map(chr, range(0x180)), *"\\^{}%" * 20, *"模\u0301\ud800\u202e\u037e\u1fef\u212a"]
    for _ in range(500):
        text = escaped("".join(chance.choices(alphabet, k=30)), breakable=chance.random() < 0.5)
        assert re.fullmatch(r"[ -~]*", text)
        assert not set(HARMLESS.sub("", text)) & set('\\{}$&#^_%[]*"`<>|')


def test_a_large_table_comes_in_parts_that_hold_every_cell():
    columns = [Column("Tag", ColumnKind.NAME), *(Column(f"model {n}", ColumnKind.SERIES) for n in range(20))]
    rows = [[Cell(f"row{r}"), *(Cell(f"{r}:{n}") for n in range(20))] for r in range(100)]
    text = latex_page("Run", [], [], [Table("Scores", columns, rows)])
    assert sorted(re.findall(r"& (\d+:\d+)", text)) == sorted(cell.text for row in rows for cell in row[1:])
    parts = re.findall(r"\\midrule\n(.*?)\n\\bottomrule", text, re.S)
    assert all(part.startswith("row") and part.count("\n") < 50 for part in parts)
    assert len(set(re.findall(r"\\label\{(.*?)\}", text))) == len(parts) > 6


def test_names_stay_text_and_every_chart_is_a_file(store, make):
    suite = make.suite(2, HOSTILE)
    suite = suite.but(tasks=[task.but(tags=[HOSTILE]) for task in suite.tasks])
    runs = [make.run({HOSTILE: ["PW", "CC"]}, suite, name=HOSTILE) for _ in range(2)]
    others = [make.race(HOSTILE), make.timed({HOSTILE: ["P"]}, [(1, 0.5, 0.1)])]
    for run in (runs[0], *others):
        text = render(store, run, "latex", True)
        assert (text.isascii(), r"\input{" in text, "^^" in text) == (True, False, False)
    drawn = [report_figures(load_report(store, run, True)) for run in (runs[0], *others)]
    drawn.append(leaderboard_figures(leaderboard(store, runs, True)))
    assert list(map(len, drawn)) == [4, 2, 4, 4]
    for name, text in (figure for own in drawn for figure in own.items()):
        assert re.fullmatch(r"[a-z0-9][a-z0-9-]*\.svg", name)
        tags = {element.tag for element in ElementTree.fromstring(text).iter()}
        assert {f"{SVG}svg", f"{SVG}text"} <= tags
        assert f"{SVG}script" not in tags


def test_a_bar_is_as_long_as_its_score(store, make):
    figures = report_figures(load_report(store, make.run({"a": list("PPPP"), "b": list("PWWW")})))
    root = ElementTree.fromstring(figures["scores-on-sums-strict-scoring-auto-extraction.svg"])
    _, a, b = (float(bar.get("width")) for bar in root.iter(f"{SVG}rect"))
    assert a == pytest.approx(4 * b)
    assert {"a", "b", "25.0%"} <= {text.text for text in root.iter(f"{SVG}text")}


def test_the_command(store, make, tmp_path, monkeypatch):
    monkeypatch.setenv("ORCHESTRATOR_HOME", str(store.folder))
    monkeypatch.chdir(tmp_path)
    ids = [make.run({name: list("PW")}).id for name in "ab"]

    def invoke(*arguments):
        return CliRunner().invoke(report, arguments, catch_exceptions=False)

    assert invoke(*ids, "-o", "x.tex", "--figures", "new/figures").exit_code == 0
    assert r"\toprule" in Path("x.tex").read_text()
    assert Path("new/figures/ranking-on-2-shared-tasks-of-sums.svg").is_file()
    assert invoke().stdout == invoke(ids[1], "latest").stdout
    assert invoke("--figures", "x.tex").exit_code == 2
    with pytest.raises(InputError, match="cannot make that folder"):
        invoke("--figures", "x.tex/under")
