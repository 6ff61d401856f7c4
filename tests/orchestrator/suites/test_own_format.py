import re

import pytest

from gauntlet_workers.contract import Tolerance
from gauntlet_workers.errors import InputError
from orchestrator.records.spec import Options, SuiteUse
from orchestrator.suites.files import load_file
from orchestrator.suites.model import Suite
from tests.support import ROOT, as_json

TESTS = "tests: [{output: 1}]"


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "suite.yaml").write_text(text)
        return load_file(tmp_path)

    return load


LAYERED = f"""
flags: [-O1]
form: fixed
libraries: [lapack]
forbid: [goto]
tolerance: {{relative: 1e-6}}
limits: {{memory: 1g, stack: 64m}}
tasks:
- {{task: t, {TESTS}}}
- {{task: t, {TESTS}, flags: [-O3], form: free, libraries: [], forbid: [], threads: 3, tolerance: 0, limits: {{stack: 16, test_timeout: 100}}}}
"""


def test_a_task_outranks_its_suite(load):
    suite = load(LAYERED)
    plain, own = suite.tasks
    assert (plain.form, plain.forbid, plain.tolerance) == ("fixed", ("goto",), Tolerance(relative=1e-6))
    assert (own.form, own.forbid, own.tolerance) == ("free", (), 0)
    first, second = map(SuiteUse.of(suite, Options()).rules_for, suite.tasks)
    assert (first.flags, second.flags) == (("-O1", "-llapack", "-lblas"), ("-O1", "-O3", "-fopenmp"))
    assert [(one.limits.memory_mib, one.limits.stack_mib, one.limits.threads) for one in (first, second)] == [
        (1024, 64, None),
        (1024, 16, 3),
    ]
    assert (second.limits.test_timeout, second.limits.timeout) == (100, 200)
    assert Suite.model_validate_json(suite.model_dump_json()).digest == suite.digest


def test_the_options_outrank_both_even_at_their_default_values(load):
    suite = load(LAYERED)
    use = SuiteUse.of(suite, Options(flags=["-g"], memory_mib=512, stack_mib=8, test_timeout=10))
    rules = SuiteUse.model_validate_json(use.model_dump_json()).rules_for(suite.tasks[1])
    assert rules.flags == ("-g", "-O3", "-fopenmp")
    assert (rules.limits.memory_mib, rules.limits.stack_mib, rules.limits.test_timeout) == (512, 8, 10)


def test_sources_are_read_from_files(load, tmp_path):
    (tmp_path / "src").mkdir()
    for name in ("src/b.f90", "a.inc", "test.F", "check.py"):
        (tmp_path / name).write_bytes(f"\ufeff# {name}\r\n".encode())
    [task] = load(
        "tasks: [{task: t, given_files: [src/b.f90, a.inc], driver_file: test.F, checker_file: check.py, tests: [{args: [3]}]}]"
    ).tasks
    tests = task.test_set
    assert list(tests.given.items()) == [("b.f90", "# src/b.f90\n"), ("a.inc", "# a.inc\n")]
    assert (tests.driver, tests.checker) == ({"driver.F": "# test.F\n"}, "# check.py\n")
    assert (tests.cases[0].args, tests.cases[0].any_output) == (("3",), True)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (f"{TESTS}, forbid: [jumps]", "'goto'"),
        (f"{TESTS}, limits: {{stack: much}}", "a size such as"),
        (f"{TESTS}, threads: 500", "threads"),
        (f"{TESTS}, libraries: ['-Wl,x']", "libraries"),
        (f"{TESTS}, given: {{../a.f90: ''}}", "given"),
        (f"{TESTS}, tolerance: {{relativ: 1}}", "did you mean `relative`"),
        (f"{TESTS}, checker: 'def check('", "checker does not load"),
        (f"{TESTS}, driver: end, driver_file: d.f90", "both `driver` and `driver_file`"),
        ("driver: end, checker: pass", "no `tests` whose output"),
        ("tests: [{input: x}]", "output` is missing"),
        ("tests: [{output: 1, any_output: true}]", "expects nothing"),
        ("tests: [{output: 1, files: {/etc/x: ''}}]", "inside the program's folder"),
        ("tests: [{files: {a: ''}, output_files: {a/b: 1}}]", "as a file and as a folder"),
    ],
)
def test_refusals(load, keys, cause):
    with pytest.raises(InputError, match=cause):
        load(f"tasks: [{{task: t, {keys}}}]")


def test_fortrans_keys_are_refused_for_python(load):
    with pytest.raises(InputError, match="`threads` is for Fortran"):
        load(f"language: python\ntasks: [{{task: t, {TESTS}, threads: 2}}]")


def test_the_manuals_example_is_sound(tmp_path):
    example = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "tasks.md").read_text(), re.DOTALL)[1]
    (tmp_path / "suite.yaml").write_text(example)
    assert as_json("suites", "check", tmp_path, "--sandbox", "bubblewrap")["findings"] == []


@pytest.mark.parametrize("keys", ["tests: []", "tests_file: none.jsonl"])
def test_an_empty_list_of_tests_is_no_self_check(load, tmp_path, keys):
    (tmp_path / "none.jsonl").touch()
    with pytest.raises(InputError, match="has no tests"):
        load(f"tasks: [{{task: t, driver: 'print *, 1; end', {keys}}}]")


@pytest.mark.parametrize(
    ("options", "whole"), [({}, 200), ({"test_timeout": 150}, 300), ({"test_timeout": 150, "timeout": 99}, 99)]
)
def test_a_program_has_time_for_its_longest_test(load, options, whole):
    suite = load(f"tasks: [{{task: t, {TESTS}, limits: {{test_timeout: 100}}}}]")
    use = SuiteUse.of(suite, Options(**options))
    assert (use.rules_for(suite.tasks[0]).limits.timeout, use.options(suite)) == (whole, Options(**options))


SOURCE = "module m\ncontains\nfunction f(x)\nf = x\nend function\nend module\n"


@pytest.mark.parametrize(
    ("source", "keys", "cause"),
    [
        ("! new\n" + SOURCE, "", "f is not at lines 3 to 5"),
        (SOURCE.replace("module m\ncontains", "module m; contains"), "", "f is not at lines 3 to 5"),
        (SOURCE.replace("f = x", "f = x\nf = f"), "", "f is not at lines 3 to 5"),
        (SOURCE, ", form: fixed", "m.f90 is in free form"),
        (SOURCE.replace("f = x", "f = 2 * x"), ", forbid: [goto]", None),
    ],
)
def test_a_task_must_fit_its_project(load, tmp_path, source, keys, cause):
    (tmp_path / "p").mkdir()
    (tmp_path / "p" / "m.f90").write_text(source)
    place = "{procedure: f, file: m.f90, first_line: 3, last_line: 5}"
    text = f"project: {{folder: p, test: make}}\ntasks: [{{task: t, replaces: {place}{keys}}}]"
    if cause is None:
        suite = load(text)
        assert SuiteUse.of(suite, Options()).rules_for(suite.tasks[0]).forbid == ("goto",)
    else:
        with pytest.raises(InputError, match=cause):
            load(text)
