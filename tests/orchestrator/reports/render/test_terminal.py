import re
import subprocess
import sys

import pytest

from gauntlet_workers.contract import Result, Verdict
from orchestrator.extraction import Strategy
from orchestrator.records.runs import State
from orchestrator.records.samples import Form
from tests.pages import print_report

LONG = [f"ollama_chat/qwen2.5-coder:{size}b-instruct-q4_K_M" for size in (1, 3, 7)]


def squeezed(output):
    return [" ".join(line.split()) for line in output.splitlines()]


def test_summary_gives_the_score_its_denominator_and_the_reasons(store, make, printed):
    lines = squeezed(printed(print_report, store, make.run({"m": list("PWCU")}, make.suite(6), finish=[1])))
    assert "m 33.3% (0.8-90.6) 3 of 6 1/3" in lines
    assert "m: 4 of 6 tasks have responses." in lines
    assert "m: 1 task with no judged sample left out of the score." in lines
    assert {"wrong_output 1", "wrong_value 1", "unjudged 1"} <= set(lines)
    assert any("1 sample unjudged (sandbox_fault)" in line and "the engine went away" in line for line in lines)
    assert any("Cut off at the token limit: 1 reply of m." in line for line in lines)


def test_pass_at_k_is_left_blank_for_a_model_with_too_few_samples(store, make, printed):
    lines = squeezed(printed(print_report, store, make.run({"many": ["PWWWW"], "few": ["WW"]})))
    assert "few 0.0% (0.0-97.5) - 1 0/2" in lines
    assert "pass@k is not shown where a task has fewer than k judged samples." in lines


@pytest.mark.parametrize("width", [40, 60, 80, 120, 200])
@pytest.mark.parametrize("terminal", [True, False])
def test_no_figure_is_lost_at_any_width(store, make, printed, width, terminal):
    run = make.run({name: ["P" * (n + 1) + "WCRT" * 5] * 7 for n, name in enumerate(LONG)})
    wide = printed(print_report, store, run, width=1000)
    output = printed(print_report, store, run, width=width, terminal=terminal)
    figures = re.findall(r"[\d.]+% \([\d.-]+\)|\d+/\d+", wide)
    assert len(figures) >= 12
    assert all(figure in output for figure in figures)
    if terminal and width >= 60:
        assert max(map(len, output.splitlines())) <= width
    if not terminal:
        assert all(re.search(rf"^{name} .*%", output, re.MULTILINE) for name in LONG)


def test_model_text_is_neither_markup_nor_an_escape_code(store, make, printed):
    name = "[red]x[/oops]:smile:\x1b]0;t\x07"
    for run in (make.run({name: ["U"], "b": ["P"]}, name=name), make.race(name, text="! \x1b[2J [/b]\n")):
        output = printed(print_report, store, run, width=200, terminal=True)
        assert "[red]x[/oops]:smile:\\x1b]0;t\\x07" in output
        assert not {"\x1b", "\x07"} & set(output)


def test_extraction_study(store, make, printed):
    tasks = {strategy: list("PPW") for strategy in Strategy} | {"raw": list("CCC"), "smart": list("PCW")}
    lines = squeezed(printed(print_report, store, make.run({"m": tasks})))
    assert "m 0.0% 66.7% 66.7% 66.7% 33.3% 66.7% 66.7" in lines
    assert "compile_error 3 0 0 0 1 0" in lines
    assert "Strategies disagree on 2 tasks: m on sums" in lines
    assert "1 0 1 1 1 0 1" in lines
    assert any("fails to compile under raw (3 of 3)." in line for line in lines)


def test_a_long_list_of_disagreements_keeps_the_unusual_ones(store, make, printed):
    lines = squeezed(
        printed(print_report, store, make.run({"m": {"raw": list("C" * 19 + "P"), "auto": list("P" * 19 + "C")}}))
    )
    assert "19 1 0" in lines
    assert "18 0 1" not in lines
    assert any("10 most unusual" in line for line in lines)


@pytest.mark.parametrize(
    ("verdicts", "form", "advice"),
    [
        ("FFFFCCCCNP", Form.REPLY, "Try --extract all"),
        ("FFFUUUUUUU", Form.PROGRAM, "put them under `response`"),
        ("FFFCCCCCNP", Form.REPLY, "fails to compile (9 of 10): other (5), not_fortran (3), empty (1).\n"),
        ("CCCCCCCCWP", Form.REPLY, None),
        ("C", Form.REPLY, None),
    ],
)
def test_warning_when_nearly_nothing_compiles(store, make, printed, verdicts, form, advice):
    prose = Result(verdict=Verdict.COMPILE_ERROR, reason="not_fortran")
    output = printed(print_report, store, make.run({"m": list(verdicts)}, form=form, results={"F": prose}))
    assert advice in output if advice else "fails to compile" not in output


def test_a_faulty_task_and_an_unfinished_run_are_named(store, make, printed):
    faulty = Result(verdict=Verdict.RUNTIME_ERROR, reason="bad_task_input")
    run = make.run({"m": list("PB")}, results={"B": faulty}, state=State.CANCELLED)
    output = printed(print_report, store, run)
    assert "whose test input is not text: 1." in output
    assert f"was cancelled, so its figures may change. To finish it: orchestrator resume {run.id}" in output


def test_ranking(store, make, printed):
    lines = squeezed(printed(print_report, store, make.race()))
    start = lines.index("Rank Strategy Model Compile Correct Median Spread Memory Metric") + 2
    assert lines[start : start + 5] == [
        "1 sieve - 50.0 ms yes 10.6 ms 0.02 ms <=9 MiB 0.010560",
        "1 sieve-again - 50.0 ms yes 10.7 ms 0.02 ms 48.8 MiB 0.010661",
        "3 trial - 50.0 ms yes 503 ms 1.00 ms <=9 MiB 0.503500",
        "4 overflow - 50.0 ms no - - - INF",
        "5 broken - - no - - - INF",
    ]
    assert "trial - 5.53 ms 503 ms n^1.00" in lines
    assert lines[-4:] == ["Winner: sieve, tied with sieve-again", "program p", "print *, 'sample 0'", "end program p"]


def test_a_race_that_was_not_timed_has_no_winner(store, make, printed):
    run = make.race()
    with store._db.writing() as db:
        db.execute("DELETE FROM batches")
    output = printed(print_report, store, run)
    assert "there is no winner" in output
    assert "Winner" not in output


def test_a_run_that_only_generates_reports_what_it_spent(store, make, printed):
    output = printed(print_report, store, make.generated())
    assert "m 2 of 3 1 300 1,234 $0.3750 5.00 s" in squeezed(output)
    assert "HTTP 500" in output
    assert "pass@" not in output
    assert "pending" not in output


def test_the_summary_loads_no_template_engine_or_highlighter():
    code = "import sys, orchestrator.cli.scoring, orchestrator.cli.results; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"jinja2", "pygments"} & set(loaded)
