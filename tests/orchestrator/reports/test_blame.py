"""The lines that real compilers and interpreters point at."""

import pytest

import orchestrator
from gauntlet_workers.contract import Compiler, Language, Result, Verdict
from orchestrator.reports.blame import blamed_lines

TESTS = [{"input": "", "output": 1}]
FORTRAN = [
    ("implicit none\nreal :: x\npause\nx = (1\nx = )\nend\n", 4),
    ("integer :: n\nprint *, 1\nread *, n\nend\n", 3),
    ("program p\nif (.true.) then\nprint *, 1\n\n", 3),
]


def first_line(scorer, code, language=Language.FORTRAN, **task):
    (one,) = scorer.score([{"code": code, "tests": TESTS, "language": language, **task}])
    result = Result(verdict=one.verdict, message=one.message)
    assert result.verdict is not Verdict.PASSED
    return next((blame.line for blame in blamed_lines(result, code, language)), None)


@pytest.mark.parametrize("compiler", list(Compiler))
def test_the_first_error_and_never_a_warning(compiler):
    with orchestrator.Scorer(jobs=1, sandbox="bubblewrap", compiler=compiler) as scorer:
        assert [first_line(scorer, code) for code, _ in FORTRAN] == [line for _, line in FORTRAN]
        assert first_line(scorer, "      n = 1\n      n = (\n      end\n", form="fixed") == 2
        assert first_line(scorer, "n = 1\ngoto 5\n5 end\n", forbid=["goto"]) == 2
        assert first_line(scorer, "call missing()\nend\n") is None


def test_pythons_innermost_frame():
    with orchestrator.Scorer(jobs=1, sandbox="bubblewrap") as scorer:
        for code in ("x = 1\ny = (]\n", "def f():\n    return 1 / 0\nf()\n", "import json\njson.loads('')\n"):
            assert first_line(scorer, code, Language.PYTHON) == 2


def test_an_error_in_another_file_marks_no_line_of_the_answer():
    result = Result(verdict=Verdict.COMPILE_ERROR, message="./test/domain.f90:2:7:\n\n    2 | call f\nError: Missing")
    assert blamed_lines(result, "a\nb\nc", Language.FORTRAN) == []


@pytest.mark.parametrize(
    ("verdict", "message"),
    [
        (Verdict.COMPILE_ERROR, "{}:2:7:\n\n    2 | call f\nError: Missing"),
        (Verdict.RUNTIME_ERROR, "At line 2 of file {}\nFortran runtime error: End of file"),
    ],
)
def test_a_projects_own_main_file_is_not_the_answer(verdict, message):
    for file, lines in (("main.f90", [2]), ("./app/main.f90", [])):
        result = Result(verdict=verdict, message=message.format(file))
        assert [one.line for one in blamed_lines(result, "a\nb\nc", Language.FORTRAN, in_project=True)] == lines
