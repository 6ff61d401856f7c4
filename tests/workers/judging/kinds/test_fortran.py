import json
import subprocess

import pytest

from gauntlet_workers.compilers.gfortran import direct_steps
from gauntlet_workers.contract import Case, Tests
from gauntlet_workers.errors import InputError
from tests.support import CASES, program, read_lines


@pytest.mark.parametrize("scoring", ["strict", "upstream"])
def test_the_scoring_cases(attempt, scoring):
    tasks = json.loads((CASES / "scoring" / "benchmark.json").read_text())
    cases = read_lines(CASES / "scoring" / "responses.jsonl")
    found = {
        case["name"]: attempt(case["code"], tests=Tests(cases=task["tests"]), scoring=scoring).verdict
        for task, case in zip(tasks, cases, strict=True)
    }
    assert found == {case["name"]: case[f"expect_{scoring}"] for case in cases}


def numbered(*outputs):
    return Tests(cases=[Case(input=f"{n}\n", output=output) for n, output in enumerate(outputs)])


def test_the_first_failing_test_decides(in_docker):
    code = program("integer :: n\nread *, n\nif (n == 2) error stop\ndo while (n == 3)\nend do\nprint *, n")
    wrong = in_docker(code, tests=numbered(0, 7, 2))
    assert (wrong.verdict, wrong.test, wrong.stdout.strip()) == ("wrong_output", 1, "1")
    crash = in_docker(code, tests=numbered(0, 1, 2, 3))
    assert (crash.verdict, crash.test) == ("runtime_error", 2)
    hang = Tests(cases=[Case(input="0\n", output=0), Case(input="1\n", output=7), Case(input="3\n", output=3)])
    assert in_docker(code, tests=hang).verdict == "wrong_output"


def test_slow_tests_among_quick_ones_all_run(in_docker):
    code = program("integer :: n\nread *, n\nif (n == 70) call sleep(1)\nprint *, n")
    assert in_docker(code, tests=numbered(*range(150))).verdict == "passed"
    assert in_docker(code, tests=numbered(*range(149), 0)).test == 149


def test_the_timeout_covers_all_tests_together(in_docker):
    code = program(
        "integer :: n\nreal :: t\nread *, n\nt = 0\ndo while (t < 0.05)\ncall cpu_time(t)\nend do\nprint *, n"
    )
    assert in_docker(code, tests=numbered(*range(60)), timeout=1).verdict == "timeout"


def test_an_input_that_is_not_text_blames_the_task(in_docker):
    tests = Tests(cases=[Case(input="\n", output=5), Case(input={"a": 1}, output=5)])
    result = in_docker(program("print *, 5"), tests=tests)
    assert (result.verdict, result.reason, result.test) == ("runtime_error", "bad_task_input", 1)


def test_flags_reach_the_compiler_and_the_linker(in_docker):
    outside = program("integer :: a(3), i\ni = 4\na = 5\nif (a(i) == 4417) print *, 0\nprint *, 5")
    assert in_docker(outside, 5).verdict == "passed"
    assert in_docker(outside, 5, flags=["-fcheck=all"]).verdict == "runtime_error"
    threads = program("use omp_lib\nprint *, omp_get_max_threads()")
    assert in_docker(threads, 1).verdict == "compile_error"
    assert in_docker(threads, 1, flags=["-fopenmp"]).verdict == "passed"
    for flags in (["-flto", "-O2"], ["-static"], ["-cpp"]):
        assert in_docker(program("print *, 5"), 5, flags=flags).verdict == "passed"


@pytest.mark.parametrize("flag", ["-fnonsense", "-fsyntax-only", "-lnonesuch", "; echo"])
def test_flags_that_fail_every_program_are_the_users_fault(in_docker, flag):
    with pytest.raises(InputError, match="even a correct program fails"):
        in_docker(program("print *, 5"), 5, flags=[flag])


LINKING = {
    "no main program": "module m\nend module\n",
    "an undefined function": program("print *, nowhere(1)"),
    "static arrays beyond 2 GiB": program(
        "real(8), save :: a(300000000), b(300000000), c(9)\nread *, a(1), b(1), c(1)"
    ),
    "a common block named like a C function": program("common /time/ t\nt = 1\nprint *, t"),
    "a routine that replaces one of libc": "subroutine s() bind(c, name='puts')\nend\n" + program("print *, 1"),
    "a second main": "subroutine s() bind(c, name='main')\nend\n" + program("print *, 1"),
    "vector mathematics": program("real :: a(99)\ncall random_number(a)\nprint *, sum(erf(a) + bessel_j0(a))"),
}


@pytest.mark.parametrize("name", LINKING)
def test_the_direct_build_accepts_what_plain_gfortran_does(attempt, name):
    # A linker option makes the plain driver build it.
    direct, plain = (attempt(LINKING[name], 0, flags=flags).verdict for flags in ([], ["-Wl,--as-needed"]))
    assert direct == plain


def test_the_direct_steps_come_from_the_driver():
    def steps(*flags):
        listing = subprocess.run(["gfortran", "-###", "main.f90", *flags, "-o", "main"], capture_output=True, text=True)
        return direct_steps(listing.stderr)

    compiler, assembler, linker = steps("-O2")
    assert compiler[0].endswith("f951")
    assert {"-O2", "main.s"} <= set(compiler)
    assert {"main.s", "main.o"} <= set(assembler)
    assert linker[0] == "ld.gold"
    assert not any("plugin" in word for word in linker)
    assert steps("-c") is None


RANDOM = "real(8) :: x(3)\ncall random_number(x(1))\ncall random_seed()\ncall random_number(x(2))\ncall random_seed()\ncall random_number(x(3))\nprint *, x"


@pytest.mark.parametrize("rules", [{}, {"profile": "checked"}, {"flags": ["-Wl,-O1"]}], ids=str)
def test_unseeded_random_numbers_repeat_and_a_new_seed_gives_new_ones(attempt, rules):
    first, again = (attempt(program(RANDOM), "", **rules).stdout.split() for _ in range(2))
    assert first == again and len(set(first)) == 3


def test_they_repeat_under_flang_and_in_python(flang, in_docker):
    assert len({flang(program(RANDOM), "").stdout for _ in range(2)}) == 1
    assert (
        len({in_docker("import random\nprint(random.random())", "", language="python").stdout for _ in range(2)}) == 1
    )
