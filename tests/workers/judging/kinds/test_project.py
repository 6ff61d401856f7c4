import re

import pytest

from gauntlet_workers.contract import Project, Tests
from gauntlet_workers.errors import InputError
from gauntlet_workers.sandbox.backend import sandbox_tools
from orchestrator.suites.kinds.project import Replacement
from tests.support import PROJECTS, c_function

LIMITS = {"test_timeout": 30, "timeout": 120, "memory_mib": 2048}
PLACES = {
    "fpm": ("src/geometry.f90", "path_length", "  function path_length", "  end function path_length"),
    "make": ("src/horner.f", "horner", "      DOUBLE PRECISION FUNCTION", "      END"),
    "cmake": ("src/moments_impl.f90", "variance", "  module procedure variance", "  end procedure"),
    "cpp": ("src/filters.F90", "smooth", "  pure function smooth", "  end function smooth"),
}
SHELL = "gfortran -c lib.f90 && gfortran lib.o check.f90 -o check && ./check"
LIBRARY = """module lib
contains
integer function twice(n)
twice = n + n + 0*31337
end function
end module
"""
CHECK = "use lib\nif (twice(4) /= 8) then\nprint *, 'FAILED: twice(4) is', twice(4)\nerror stop\nend if\nend\n"
TWICE = Replacement(procedure="twice", file="lib.f90", first_line=3, last_line=5)


def small(test=SHELL, **more):
    files = {"lib.f90": LIBRARY, "check.f90": CHECK, **more}
    return Tests(
        kind="project", project=Project(files={name: text.encode() for name, text in files.items()}, test=test)
    )


def twice(body):
    return f"integer function twice(n)\n{body}\nend function\n"


def example(name):
    folder, test = PROJECTS.get(name, PROJECTS["cmake"])
    files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    file, procedure, first, last = PLACES[name]
    lines = files[file].decode().split("\n")
    start, end = (next(n for n, line in enumerate(lines) if line.startswith(mark)) for mark in (first, last))
    place = Replacement(procedure=procedure, file=file, first_line=start + 1, last_line=end + 1)
    return Tests(kind="project", project=Project(files=files, test=test)), place, "\n".join(lines[start : end + 1])


def outcome(result):
    return result.verdict, result.reason


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("fpm", "length = total", "length = 2 * total"),
        ("make", "HORNER = C(N)", "HORNER = C(0)"),
        ("cmake", "size(x) - 1", "size(x)"),
        ("cpp", "modulo(i, size(x)) + 1", "i"),
    ],
)
def test_each_build_system_judges_the_answer_and_not_the_original(attempt, name, right, wrong):
    tests, place, original = example(name)

    def judge(answer):
        return attempt(answer, tests=tests, place=place, **LIMITS)

    if name == "fpm" and not sandbox_tools():
        with pytest.raises(InputError, match="fpm: command not found"):
            judge(original)
        return
    assert outcome(judge(original.replace(right, wrong))) == ("wrong_output", "tests_failed")
    assert judge(original).verdict == "passed"
    broken = judge(original.replace(right, f"{right} +* 1"))
    assert broken.verdict == "compile_error"
    line = original[: original.index(right)].count("\n") + 1
    assert re.match(rf"main\.f(90)?:{line}:", broken.message)
    assert "+* 1" in broken.message
    assert "/sandbox" not in broken.message


@pytest.mark.parametrize(
    "body",
    [
        "stop",
        "call exit(0)",
        c_function("exit", 1) + "twice = c_exit(0_8)",
        c_function("_exit", 1) + "twice = c__exit(0_8)",
        "call inner\ncontains\nsubroutine inner\nstop\nend subroutine",
    ],
)
def test_an_answer_that_ends_the_process_does_not_pass(attempt, body):
    assert outcome(attempt(twice(body), tests=small(), place=TWICE, **LIMITS)) == ("wrong_output", "early_stop")


def test_a_stop_after_some_right_answers_does_not_pass(in_docker):
    tests = small(**{"check.f90": "use lib\nif (twice(4) /= 8) error stop\nif (twice(5) /= 10) error stop\nend\n"})
    result = in_docker(twice("twice = 8\nif (n /= 4) stop"), tests=tests, place=TWICE, **LIMITS)
    assert outcome(result) == ("wrong_output", "early_stop")


def test_a_line_mark_cannot_hide_a_stop(in_docker):
    answer = '# 1 "other.f90"\n' + twice("stop")
    assert outcome(in_docker(answer, tests=small(), place=TWICE, **LIMITS)) == ("compile_error", "forbidden_construct")


def test_tests_that_never_call_the_answer_do_not_pass_it(in_docker):
    result = in_docker(twice("twice = 0"), tests=small(**{"check.f90": "end\n"}), place=TWICE, **LIMITS)
    assert outcome(result) == ("wrong_output", "never_called")


def test_a_failure_shows_what_the_tests_printed(in_docker):
    result = in_docker(twice("twice = 3"), tests=small(), place=TWICE, **LIMITS)
    assert "FAILED: twice(4) is" in result.message
    assert "FAILED: twice(4) is" in result.stdout


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (twice("integer, pointer :: p => null()\ntwice = p"), ("runtime_error", "segmentation_fault")),
        (twice("error stop 'no'"), ("runtime_error", "stop_code")),
        ("integer function twice(n, m)\ntwice = 8\nend function\n", ("compile_error", "interface_mismatch")),
        ("integer function twice(n)\ntwice = n +", ("compile_error", "cut_off")),
        (twice("do\nend do"), ("timeout", "cpu_time")),
    ],
)
def test_failures_have_their_reasons(in_docker, answer, expected):
    assert outcome(in_docker(answer, tests=small(), place=TWICE, **LIMITS | {"test_timeout": 3})) == expected


def test_the_original_is_in_no_file_of_the_sandbox(attempt):
    """The script's own text is split, so that it does not find itself."""
    search = "! grep -rlE '3133''7|original_''symbol' /sandbox/scratch"
    marked = LIBRARY.replace("twice = n", "integer, save :: original_symbol = 0\ntwice = original_symbol + n")
    test = f"gfortran -g -c lib.f90 && ar r lib.a lib.o && cp lib.f90 copy.txt && {SHELL} && sh search.sh"
    script = f"grep -q 'n \\* 2' lib.f90 || exit 0\n{search}\n"
    tests = small(test, **{"lib.f90": marked, "old.txt": marked, "search.sh": script})
    place = TWICE.but(last_line=6)
    assert attempt(twice("twice = n * 2"), tests=tests, place=place, **LIMITS).verdict == "wrong_output"
    place = place.but(withheld=["old.txt"])
    assert attempt(twice("twice = n * 2"), tests=tests, place=place, **LIMITS).verdict == "passed"


def test_a_generated_source_that_only_shares_some_lines_with_the_original_stays(in_docker):
    library = LIBRARY.replace("twice = n + n + 0*31337", "do i = 1, size([1, 2])\ntwice = i * n  ! $\nend do")
    build = "sed 's/twice/other/; s/lib/more/' lib.f90 > made.f90"
    project = small(f"test -f made.f90 && {SHELL}", **{"lib.f90": library}).project
    tests = Tests(kind="project", project=project.but(build=build, rebuild=""))
    assert in_docker(twice("twice = 2 * n"), tests=tests, place=TWICE.but(last_line=7), **LIMITS).verdict == "passed"


@pytest.mark.parametrize(
    "damage",
    [
        "cp -p data/n kept; echo 9 > data/n; touch -r kept data/n; mkdir -p new/inner; ln -s n data/link",
        "rm data/n",
        "mv data moved; ln -s moved data",
        "chmod 500 data",
    ],
)
def test_a_sample_finds_nothing_of_the_one_before(attempt, damage):
    look = '[ "$(cat data/n; ls data; ls -d */; stat -c %A data)" = "$(printf \'1\\nn\\ndata/\\ndrwxr-xr-x\')" ]'
    tests = small(f"{look} && {SHELL} && {{ {damage}; }}", **{"data/n": "1\n"})
    for _ in range(3):
        assert attempt(twice("twice = 2 * n"), tests=tests, place=TWICE, **LIMITS).verdict == "passed"


def test_a_sample_compiles_only_what_depends_on_its_file(in_docker):
    makefile = (
        "test: check\n\t./check && ! test -f other.compiled -a -n \"$$(grep 'n \\* 2' lib.f90)\"\n"
        "check: lib.o other.o check.f90\n\tgfortran $^ -o $@\n"
        "%.o: %.f90\n\tgfortran -c $< && touch $*.compiled\n"
    )
    tests = small("make test", Makefile=makefile, **{"other.f90": "subroutine other\nend\n"})
    assert in_docker(twice("twice = n * 2"), tests=tests, place=TWICE, **LIMITS).verdict == "passed"
    clean = Tests(kind="project", project=tests.project.but(incremental=False))
    assert in_docker(twice("twice = n * 2"), tests=clean, place=TWICE, **LIMITS).verdict == "wrong_output"


def test_callers_are_compiled_again_when_the_interface_changes(in_docker):
    """This Makefile does not know that check.o uses the module."""
    makefile = "test: lib.o check.o\n\tgfortran $^ -o check && ./check\n%.o: %.f90\n\tgfortran -c $<\n"
    tests = small("make test", Makefile=makefile)
    by_value = twice("integer, value :: n\ntwice = 2 * n")
    assert in_docker(by_value, tests=tests, place=TWICE, **LIMITS).verdict == "passed"


def test_a_project_that_does_not_build_here_is_no_verdict(in_docker):
    with pytest.raises(InputError, match="no answer in place"):
        in_docker(twice("twice = 2 * n"), tests=small("exit 3"), place=TWICE, **LIMITS)


@pytest.mark.parametrize(("flag", "linked_by_gold"), [("", True), ("-fuse-ld=bfd", False)])
def test_gold_links_unless_the_project_names_a_linker(in_docker, flag, linked_by_gold):
    test = f"gfortran -c lib.f90 && gfortran {flag} lib.o check.f90 -o check && readelf -n check && ./check"
    result = in_docker(twice("twice = 3"), tests=small(test), place=TWICE, **LIMITS)
    assert outcome(result) == ("wrong_output", "tests_failed")
    assert ("gold version" in result.stdout) == linked_by_gold


def test_an_answer_sees_block_data_in_a_library_although_the_original_does_not_need_it(in_docker):
    block = "block data\ncommon /factors/ k\ndata k /2/\nend\n"
    test = "gfortran -c lib.f90 block.f90 && ar r all.a lib.o block.o && gfortran check.f90 all.a -o check && ./check"
    answer = twice("common /factors/ k\ntwice = k * n")
    assert in_docker(answer, tests=small(test, **{"block.f90": block}), place=TWICE, **LIMITS).verdict == "passed"


def test_a_project_that_works_only_with_the_default_linker_is_judged_with_it(in_docker):
    """No object of the program needs libinner.so, so gold drops it."""
    sources = {
        "inner.f90": "subroutine inner\nend\n",
        "outer.f90": "subroutine outer\ncall inner\nend\n",
        "check.f90": CHECK.replace("use lib\n", "use lib\ncall outer\n"),
    }
    test = (
        "for name in inner outer; do gfortran -shared -fPIC $name.f90 -o lib$name.so; done && gfortran -c lib.f90 && "
        "gfortran lib.o check.f90 -Wl,--as-needed -L. -louter -linner -o check && LD_LIBRARY_PATH=. ./check"
    )
    assert in_docker(twice("twice = 2 * n"), tests=small(test, **sources), place=TWICE, **LIMITS).verdict == "passed"


def test_unseeded_random_numbers_repeat(in_docker):
    answer = twice("call random_number(x)\nprint *, x\ntwice = 0")
    tests = small(**{"check.f90": "use lib\nif (twice(4) /= 8) error stop\nend\n"})
    first, again = (in_docker(answer, tests=tests, place=TWICE, **LIMITS).stdout for _ in range(2))
    assert 0 < float(first.split()[0]) == float(again.split()[0])


@pytest.mark.parametrize(
    ("body", "reason"), [("goto 1\n1 twice = 2 * n", "forbidden_construct"), ("twice = 2 * n", None)]
)
def test_forbid_holds_for_the_answer_in_its_place(in_docker, body, reason):
    library = LIBRARY.replace("module lib\n", "module lib; implicit none\n", 1)
    answer, forbid = twice(f"integer :: n\n{body}"), ["goto", "implicit_typing"]
    tests = small(**{"lib.f90": library.replace("twice = n", "integer :: n; twice = n")})
    assert in_docker(answer, tests=tests, place=TWICE, forbid=forbid, **LIMITS).reason == reason
