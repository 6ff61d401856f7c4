"""Tests with arguments, files and checkers."""

import pytest

from gauntlet_workers.contract import Case, Tests
from gauntlet_workers.errors import InputError
from tests.support import program


def shell(command):
    return program(f"call execute_command_line('{command}')")


def case(**fields):
    return Case(**{"input": "", "output": None, "any_output": "output" not in fields, **fields})


@pytest.mark.parametrize(
    ("command", "verdict", "reason"),
    [
        ("cp in/a.txt out/b.txt", "passed", None),
        ("echo 6 > out/b.txt", "wrong_output", "wrong_value"),
        ("true", "wrong_output", "missing_file"),
        ("ln -s ../in/a.txt out/b.txt", "wrong_output", "irregular_file"),
        ("rmdir out; ln -s in out; cp in/a.txt in/b.txt", "wrong_output", "irregular_file"),
        ("mkfifo out/b.txt", "wrong_output", "irregular_file"),
        ("mkdir out/b.txt", "wrong_output", "irregular_file"),
        ("rmdir out; touch out", "wrong_output", "irregular_file"),
        ("truncate -s 100G out/b.txt", "output_limit", "file_flood"),
        ('printf "\\377" > out/b.txt', "wrong_output", "not_text"),
    ],
)
def test_an_output_file(attempt, command, verdict, reason):
    tests = Tests(cases=[case(files={"in/a.txt": "5\n"}, output_files={"out/b.txt": 5})] * 2)
    result = attempt(shell(command), tests=tests)
    assert (result.verdict, result.reason) == (verdict, reason), result


def test_only_the_start_of_a_flood_leaves_the_sandbox(attempt):
    result = attempt(shell("seq 100000000"))
    assert (result.verdict, result.reason) == ("output_limit", "stdout_flood")
    assert result.stdout == "".join(f"{n}\n" for n in range(1, 2000))[:4096]


def test_a_test_sees_only_its_own_files_and_may_change_them(attempt):
    tests = Tests(cases=[case(files={f"{n}.dat": ""}, output=f"{n}.dat") for n in range(5)])
    assert attempt(shell("for f in *; do echo x >> $f && rm $f && echo $f; done"), tests=tests).verdict == "passed"


def test_arguments_arrive_as_they_are(attempt):
    echo = program("character(20) :: a\ncall get_command_argument(2, a)\nprint '(a)', trim(a)")
    assert attempt(echo, tests=Tests(cases=[case(args=["", "$HOME; *"], output="$HOME; *")])).verdict == "passed"


@pytest.mark.parametrize("name", ["../x", "/etc/x", "a/../../x", "", ".", "a//b", "a\0", "a\n"])
def test_a_files_name_cannot_leave_the_folder(name):
    for key in ("files", "output_files"):
        with pytest.raises(ValueError, match="inside the program's folder"):
            case(**{key: {name: ""}})


def test_a_tests_tolerance_outranks_the_tasks(in_docker):
    cases = [case(output=1.05), case(output=1.05, tolerance={"absolute": 0.01})]
    assert in_docker(program("print *, 1.0"), tests=Tests(cases=cases, tolerance=0.1)).test == 1


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("print('noise'); return (input, output.split(), expected) == ('1\\n', ['5'], [7])", "passed"),
        ("return None", "wrong_output"),
        ("exit(0)", "wrong_output"),
        ("import os; os._exit(0)", "wrong_output"),
        ("while True: pass", "wrong_output"),
        ("return b'x' * 2**30", "wrong_output"),
    ],
)
def test_a_checker_decides_within_its_limits(attempt, body, verdict):
    tests = Tests(cases=[case(input="1\n", output=[7])], checker=f"def check(input, output, expected):\n    {body}\n")
    assert attempt(program("print *, 5"), tests=tests, test_timeout=1).verdict == verdict


@pytest.mark.parametrize("source", ["import nonesuch", "check = 1", "def check(output): pass", "while True: pass"])
def test_a_checker_that_does_not_load_is_bad_input(in_docker, source):
    with pytest.raises(InputError, match="checker does not load"):
        in_docker("not Fortran", tests=Tests(cases=[case()], checker=source), test_timeout=1)


@pytest.mark.parametrize(
    ("source", "verdict", "reason"),
    [
        (
            "import sys\nif __name__ == '__main__':\n    print(int(input()) + int(sys.argv[1]))\n    exit()",
            "passed",
            None,
        ),
        ("print(0)", "wrong_output", "wrong_value"),
        ("print(", "compile_error", "SyntaxError"),
        ("input(); input()", "runtime_error", "EOFError"),
        ("class pending(Exception): pass\nraise pending('x')", "runtime_error", "raised_pending"),
        ("while True: pass", "timeout", "cpu_time"),
    ],
)
def test_a_python_program_that_reads_its_input(attempt, source, verdict, reason):
    tests = Tests(cases=[case(input=f"{n}\n", args=["1"], output=n + 1) for n in (1, 2)])
    result = attempt(source, tests=tests, language="python", test_timeout=1)
    assert (result.verdict, result.reason) == (verdict, reason), result
