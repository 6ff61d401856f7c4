import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Answer, Construct, Job, Rules, SourceForm, Verdict
from gauntlet_workers.grading import forbidden
from gauntlet_workers.grading.forbidden import DESCRIPTIONS

FREE, FIXED = SourceForm.FREE, SourceForm.FIXED
# A bar parts lines, and an at sign marks the line that is to be reported.
FREE_CASES = {
    "goto": [
        "k = 1|@GO TO 10",
        "@10 if (a(1) > f(')')) goto 10",
        "@go to (1, 2), k",
        "@go to k, (1, 2)",
        "@x = 1; goto 1",
        "@go&|! why|&to 1",
        "x = 1 + &|@2; goto 1",
        "print *, 'a!&|@&b'; goto 1",
        "@!$ goto 1",
        "! goto 1|print *, 'goto 1; goto 2'|goto = 1|goto(1) = 2|if (x) goto10 = 3|goto%a = 1|call goto(1)",
        "print *, 'a &|&; goto 1'|goto: do|exit goto|end do goto|integer goto",
    ],
    "common": ["@common /a/ x", "@common x, y", "integer common(2)|common(1) = 2|common = 1|common: block|end block"],
    "equivalence": ["@EQUIVALENCE (a, b), (c, d)", "real equivalence(2)|equivalence(1) = 2"],
    "implicit_typing": [
        "@x = 1|end",
        "@program p|implicit none (external)|end",
        "program p|implicit none (external, type)|contains|subroutine s|block|end block|end subroutine|end",
        "program p|implicit none|contains|subroutine s|@implicit real (a-z)|end subroutine|end",
        "program p|implicit none|end|@real(8) function f(x)|end",
        "module m|implicit none|interface|@subroutine s(x)|end subroutine|end interface|end",
        "module m|implicit none|interface|@function f(x)|real x|end function|end interface|end",
        "module m|implicit none|interface|function f(x) result(y) bind(c)|real x, y|end function|end interface|end",
        "module m|implicit none|interface g|module procedure f|end interface|type t|contains|procedure :: f|end type"
        "|contains|pure type(t) function f(x)|select type (x)|type is (t)|end select|end function|end module",
        "module m|integer :: n|contains|subroutine s|implicit none|end subroutine|end",
        "@module m|dimension a(3)|end",
        "module m|contains|@subroutine s|end subroutine|end",
        "module m|implicit none|end|submodule (m) n|contains|@module procedure s|end procedure|end",
        "implicit none|real functions(3)|end = 1|endfile 1|end",
    ],
    "obsolescent": [
        "@if (x) 1, 2, 3",
        "@if (y) if (x) 1, 2, 3",
        "@outer: do 10, i = 1, 2",
        "real x|@do x = 1, 2",
        "real f|@f(x, y) = x + y",
        "@f(x) = x",
        "subroutine s|@entry t",
        "@subroutine s(a, *)",
        "@call s(a, *10)",
        "@return 1",
        "@character*8 s",
        "@character*(*) function f()",
        "function f()|@character(len=*) f",
        "@common a",
        "@equivalence (a, b)",
        "@block data",
        "@forall (i = 1:2) a(i) = 0",
        "@pause",
        "@assign 10 to k",
        "@goto (1, 2) k",
        "@goto k",
        "@10 format (1x5hit's!)",
        "@data a /2*4habcd/",
        "x = 1|@data y /1/",
        "@x = dsqrt(2d0)",
        "real*8 h|character s*8|data h /1/|goto 10|do i = 1, 2|end do|write (*, *) 2*h|return",
        "real, dimension(2) :: a|a(i) = 1",
        "dimension a(2)|a(i) = 1",
        "character(9) s|s(i:j) = 'a'",
        "use m|a(i) = 1",
        "real a(2)|contains|subroutine s(i)|a(i) = 1",
        "function f(n) result(a)|real a(n)|a(n) = 1",
        "x = 1|block|real y|data y /1/|end block",
        "pause = 1|entry = 2|data = 3|forall(1) = 4|do10i = 1.5|return_code = 1|assign10tok = 1",
        "real float(2)|x = float(1) + a%dabs(1) + isign(1)|contains|function isign(i)",
        "type t|real i|end type|integer i|do i = 1, 2",
    ],
    "quad": [
        *(f"@{kind} x" for kind in ("real(16)", "real*16", "complex*32", "real(kind=10)", "complex(16)")),
        *(f"@x = {value}" for value in ("1q0", "1.5Q-3", "1._16", "2e0_10", "real(i, 16)", "cmplx(a, kind=16)")),
        *(f"@k = selected_real_kind({asked})" for asked in ("16", "r=400", "6, 308", "2 * precision(1d0)")),
        "@x = [real(16) :: 1, 2]",
        "@implicit real(16) (a-h)",
        "@implicit integer*2 (i), real*16 (q)",
        "integer, parameter :: nreal = 2, real = 1, k = real*10|real(8) :: a(nreal*16)",
        "@pure real*16 function f()",
        "@pure real(16) function f()",
        "use iso_fortran_env|@real(real128) x",
        "use iso_fortran_env, only: qp => real128|@real(qp) x",
        "integer, parameter :: dp = kind(1d0), qp = 2 * dp|@x = 1.0_qp",
        "parameter (k = 16)|@real(k) x",
        "module m|integer, parameter :: k = 16|end|use m, only: w => k|@real(w) x",
        "integer(16) i|integer*16 j|complex*16 z|real*8 q1|real(8) a(16)|i = 1_16|x = real(16) + real(i, 8)",
        "integer, parameter :: n = 16|real a(n)|x = real(n)|if (i.gt.5_16) i = int(x, 16)|x = a1q0",
        "use iso_fortran_env, only: real128|k = selected_real_kind(15, 307)|print *, '1q0' ! real(16)",
        "subroutine a|integer, parameter :: k = 16|end|subroutine b|integer, parameter :: k = 8|real(k) x|end",
    ],
}
FIXED_CASES = {
    "goto": [
        "@   10 G O T O 1 0",
        "@      IF (X) GO|C     WHY|     !TO 10",
        "@10\tGO|\t1TO 10",
        "C     GOTO 1|*     GOTO 1|      GO TO 1 = 2|      X = 1" + " " * 61 + ";GOTO 1",
        "      PRINT *, 'A|     $;GOTO 1'|      CALL S(8H;GOTO 10)",
    ],
    "common": ["@      COMMONX", "COMMON X"],
    "implicit_typing": ["      SUBROUTINES(X)|      IMPLICITNONE|      E N D|@      END"],
    "obsolescent": ["@      DO10I=1,2", "      DO 10 I = 1.2|      REAL*8 H1", "@      CALL S(2HA')"],
    "quad": ["@      REAL * 1 6 X", "      REAL*8Q1"],
}


def of_forbidden(source, form, forbid):
    files = {"main.f" if form is FIXED else "main.f90": source}
    return forbidden.of_forbidden(Job(answer=Answer(files=files), rules=Rules(forbid=forbid), tests="", toolchain=""))


@pytest.mark.parametrize(
    ("form", "construct", "text"),
    [
        (form, construct, text)
        for form, cases in ((FREE, FREE_CASES), (FIXED, FIXED_CASES))
        for construct, texts in cases.items()
        for text in texts
    ],
)
def test_the_line_that_is_reported(form, construct, text):
    marked = [str(number) for number, line in enumerate(text.split("|"), 1) if line.startswith("@")]
    result = of_forbidden(text.replace("@", "").replace("|", "\n"), form, [Construct(construct)])
    assert ([result.message.split(":")[1]] if result else []) == marked


def test_the_first_use_of_any_is_the_verdict():
    result = of_forbidden("      REAL*16 X\n      COMMON X\n      GOTO 1\n", FIXED, [Construct.GOTO, Construct.COMMON])
    assert (result.verdict, result.reason) == (Verdict.COMPILE_ERROR, "forbidden_construct")
    assert result.message == "main.f:2: Error: Line 2 has a COMMON block, and this task forbids `common`."
    assert of_forbidden("goto 1", FREE, [Construct.GOTO]).message.startswith("main.f90:1:")
    assert of_forbidden("goto 1", FREE, []) is None


def test_every_construct_is_described():
    assert set(DESCRIPTIONS) == set(Construct)


def test_no_alarm_on_the_native_suite():
    references = list((Path(__file__).parents[3] / "benchmarks/suites/fortran-native").rglob("*.f90"))
    forbid = [Construct.GOTO, Construct.COMMON, Construct.EQUIVALENCE, Construct.IMPLICIT_TYPING]
    assert {of_forbidden(path.read_text(), FREE, forbid) for path in references} == {None}


def test_no_alarm_on_real_replies(data):
    lines = (data / "fortran-humaneval/responses.jsonl").read_text().splitlines()
    forbid = [Construct.COMMON, Construct.EQUIVALENCE, Construct.QUAD]
    assert {of_forbidden(json.loads(line)["code"], FREE, forbid) for line in lines} == {None}


PIECES = sorted({line for texts in FREE_CASES.values() for text in texts for line in text.replace("@", "").split("|")})


@given(st.lists(st.sampled_from([*PIECES, *"\n\n\n\n()'&;,="]) | st.text(max_size=3)), st.sampled_from(SourceForm))
def test_any_text_is_reported_on_a_line_that_it_has(pieces, form):
    source = "".join(pieces)
    result = of_forbidden(source, form, list(Construct))
    assert result is None or 1 <= int(result.message.split(":")[1]) <= source.count("\n") + 1
