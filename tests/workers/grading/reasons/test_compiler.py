import subprocess
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Compiler, SourceForm, Verdict
from gauntlet_workers.grading.reasons import REASONS, compile_reason
from gauntlet_workers.sandbox.backends.host_files import find_compiler

ERRORS = yaml.safe_load((Path(__file__).parent / "compile_errors.yaml").read_text())
NAMES = {reason.name for reason in REASONS if Verdict.COMPILE_ERROR in reason.verdicts}


def source(text):
    whole = text if text.startswith("!") else f"program p; implicit none; {text}; end program p"
    return whole.replace("; ", "\n") + "\n"


@pytest.mark.parametrize(("reason", "text"), [(reason, text) for reason, texts in ERRORS.items() for text in texts])
def test_real_errors(reason, text, build):
    program = source(text)
    diagnostics = build(program)
    assert compile_reason(diagnostics, program) == reason, diagnostics


def test_every_reason_has_a_program():
    of_tasks = {"wrong_source_form", "forbidden_construct", "interface_mismatch"}
    assert NAMES - set(ERRORS) == {"line_too_long", "compiler_crash", "nonstandard", "other", *of_tasks}


@pytest.mark.parametrize(
    ("reason", "text"),
    [
        ("wrong_source_form", "read *, n|print *, 11.0|end"),
        ("wrong_source_form", "PROGRAM P|      END"),
        ("wrong_source_form", "      x = 1 + &|        2|      end"),
        ("not_fortran", "Here is the program:|      END"),
        ("line_too_long", "      PRINT *, (" + "1 + " * 20 + "1)|      END"),
        ("line_too_long", "      PRINT *, '" + "a" * 70 + "'|      END"),
        ("syntax", "      X = 1 +".ljust(72) + "MAIN0010|      END"),
        ("foreign_syntax", "C     It's a loop|   10 BREAK|      END"),
        ("undeclared_name", "      IMPLICIT NONE|      X = 1|      END"),
        ("cut_off", "      PROGRAM P|      X = (1 +|C     AND SO ON"),
    ],
)
def test_fixed_form(reason, text, build):
    program = text.replace("|", "\n") + "\n"
    diagnostics = build(program, file="main.f")
    assert compile_reason(diagnostics, program, SourceForm.FIXED) == reason, diagnostics


@pytest.mark.parametrize(
    "text", ["real*8 :: x", "call exit(1)", "print *, isnan(1.0)", "pause", "write (*, *), 1", "print '(a,$)', 'a'"]
)
def test_extensions_under_a_standard(text, build):
    program = source(text)
    assert compile_reason(build(program, "-std=f2018"), program) == "nonstandard"


def test_flang_gets_the_same_reasons(tmp_path):
    """It builds some of these programs, and its releases word a few errors differently."""
    found = []
    for reason, texts in ERRORS.items():
        for text in texts[::3]:
            (tmp_path / "main.f90").write_text(program := source(text))
            stop_early = [] if reason in ("link_error", "no_main_program") else ["-fsyntax-only"]
            command = [find_compiler("flang"), "main.f90", *stop_early]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            if done.returncode:
                found.append((text, reason, compile_reason(done.stderr, program, compiler=Compiler.FLANG)))
    different = [one for one in found if one[1] != one[2]]
    assert len(found) > 45
    assert len(different) <= len(found) / 10, different


@given(st.integers(0, 5), st.sampled_from(["end of file", "expected 'END'", "No explicit type"]) | st.text(), st.text())
def test_any_text_of_flangs_gets_a_listed_reason(line, message, program):
    assert compile_reason(f"./main.f90:{line}:1: error: {message}", program, compiler=Compiler.FLANG) in NAMES


def test_a_long_line(build):
    program = source("print *, " + "1, " * 60 + "1")
    assert compile_reason(build(program, "-ffree-line-length-132"), program) == "line_too_long"


WORDS = "reads the two integers and then prints the sum of them " * 3


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"!; program p; end program; This {WORDS}at once.", "not_fortran"),
        (f"!; - **Input**: it {WORDS * 5}; program p; end program", "not_fortran"),
        (f"print *, '{WORDS}'", "line_too_long"),
        (f"print *, '{WORDS}&; &'", "line_too_long"),
        (f"print *, 'It &; & {WORDS}'", "line_too_long"),
    ],
)
def test_long_prose_is_not_a_long_line(text, reason, build):
    program = source(text)
    assert compile_reason(build(program, "-ffree-line-length-132"), program) == reason


def test_a_crash_of_the_compiler():
    assert compile_reason("f951: internal compiler error: Segmentation fault\n", "end") == "compiler_crash"
    assert compile_reason("main.f90:1:3:\n\ninternal compiler error: in fold_convert_loc\n", "end") == "compiler_crash"


@pytest.mark.parametrize("linker", ["bfd", "gold"])
@pytest.mark.parametrize("reason", ["link_error", "no_main_program"])
def test_either_linker(linker, reason, build):
    program = source(ERRORS[reason][0])
    assert compile_reason(build(program, f"-fuse-ld={linker}"), program) == reason


@pytest.mark.parametrize("reason", ERRORS)
def test_curly_quotes_and_plain_diagnostics(reason, build):
    program = source(ERRORS[reason][0])
    diagnostics = build(program, "-fdiagnostics-plain-output", locale="C.UTF-8")
    assert compile_reason(diagnostics, program) == reason, diagnostics


def test_warnings_and_echoed_lines_do_not_decide(build):
    program = source("integer :: a(2); a(3) = 1 ! Error: Rank mismatch; k = 1 ! undefined reference to 'main'")
    diagnostics = build(program)
    assert "Warning" in diagnostics
    assert compile_reason(diagnostics, program) == "undeclared_name"


def test_the_first_error_decides(build):
    program = source("!; program p; integer :: n, n; do n = 1, 2; print *, n")
    assert compile_reason(build(program), program) == "name_clash"


@pytest.mark.parametrize("name", ["recursive", "pure", "substring"])
def test_a_variables_name_does_not_decide(name, build):
    program = source(f"call s(1.0); contains; subroutine s({name}); integer :: {name}; end subroutine")
    assert compile_reason(build(program), program) == "type_mismatch"


@given(
    st.integers(0, 5),
    st.sampled_from(["Unclassifiable statement", "Unexpected end of file", "Function 'f' at (1) has no IMPLICIT type"])
    | st.text(),
    st.text(),
)
def test_any_text_gets_a_listed_reason(line, message, program):
    assert compile_reason(f"main.f90:{line}:1:\nError: {message}", program) in NAMES
