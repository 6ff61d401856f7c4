import shutil

import pytest

from benchmarks.speed.stopping import stopping
from gauntlet_workers.sandbox.backend import sandbox_tools
from orchestrator.authoring.from_project.procedures import read_source
from orchestrator.suites.catalog import load_suite
from tests.support import PROJECTS, as_json, exported, orchestrator, wait_for, write_lines

SHELL = "gfortran -c lib.f90 && gfortran lib.o check.f90 -o check && ./check"
LIBRARY = """module lib
  implicit none
contains
  integer function twice(n)
    integer, intent(in) :: n
    twice = n + n
  end function
  !> Whether n is below 100.
  logical function is_small(n)
    integer, intent(in) :: n
    is_small = n < 100
  end function
  subroutine greet()
    print *, 'hello'
  end subroutine
  subroutine unused()
    print *, 'nobody'
  end subroutine
end module
"""
CHECK = "use lib\ncall greet\nif (twice(4) /= 8 .or. .not. is_small(4)) error stop\nend\n"


def project(folder, **files):
    for name, text in {"lib.f90": LIBRARY, "check.f90": CHECK, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def content(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def make(folder, out, test, *more, **options):
    return as_json("suites", "make", folder, "-o", out, *(["--test", test] if test else []), *more, **options)


def reasons(made):
    return {one["name"]: one["why"] for one in made["left_out"]}


def score(out, answers, *more):
    lines = [
        {"task_id": task, "model": model, "response": f"Here:\n```fortran\n{text}```"} for model, task, text in answers
    ]
    orchestrator("submit", write_lines(out.parent / "answers.jsonl", lines), "--suite", out, *more)
    return {(line["model"], line["task_id"]): (line["verdict"], line["reason"]) for line in exported()}


def only_stops(suite, place):
    source = read_source(place.file, suite.project.files[place.file])
    return next(f"{stopping(one, source)}\n" for one in source.procedures if one.first_line == place.first_line)


@pytest.mark.parametrize(
    ("name", "ids", "never_called", "celery"),
    [
        ("fpm", "eccentric_anomaly from_altitudes path_length period position rotation", "speed", False),
        ("make", "horner lsolve mxv trapz usolve", "qerror", True),
        ("cmake", "filters.normalise moments.normalise", "", False),
    ],
)
def test_a_suite_stands_alone_and_passes_only_real_answers(tmp_path, request, name, ids, never_called, celery):
    folder, out = shutil.copytree(PROJECTS[name][0], tmp_path / "project"), tmp_path / "suite"
    if name == "fpm" and not sandbox_tools():
        assert "only on x86-64" in orchestrator("suites", "make", folder, "-o", out, status=2).stderr
        return
    where, only = [], ["--only", "normalise"] * (name == "cmake")  # whose builds are the slowest
    if celery:
        broker = request.getfixturevalue("broker")
        request.getfixturevalue("processes").workers(broker)
        where = ["--broker", broker.url]
    before = content(folder)
    made = make(folder, out, None if name == "fpm" else PROJECTS[name][1], *only, *where)
    assert content(folder) == before
    shutil.rmtree(folder)
    out = out.rename(tmp_path / "moved")

    suite = load_suite(str(out))
    assert sorted(suite.by_id) == ids.split()
    assert reasons(made) == dict.fromkeys(never_called.split(), "no test calls it")
    assert made["found"] == made["kept"] + len(made["left_out"])
    for task in suite.tasks:
        assert task.tags[0] == task.replaces.file
        assert task.tags[1] in ("small", "medium")
    answers = [("original", task.id, task.reference) for task in suite.tasks]
    answers += [("stop", task.id, only_stops(suite, task.replaces)) for task in suite.tasks]
    for (model, task), (verdict, reason) in score(out, answers, *where).items():
        assert verdict == "passed" if model == "original" else reason in ("early_stop", "stop_code"), (task, reason)


def test_repair_tasks_fail_as_given_and_a_limit_is_a_seeded_sample(tmp_path):
    folder, test = PROJECTS["make"]
    for out, jobs in (("one", 1), ("two", 3)):
        made = make(folder, tmp_path / out / "suite", test, "--kind", "repair", "--limit", 2, "--jobs", jobs)
        assert (made["tasks"], made["kept"]) == (2, 2)
    one, two = (load_suite(str(tmp_path / out / "suite")) for out in ("one", "two"))
    assert [task.task for task in one.tasks] == [task.task for task in two.tasks]
    answers = []
    for task in one.tasks:
        assert task.id.endswith("/1")
        assert task.reference.strip() not in task.task
        blocks = [block.partition("\n")[2] for block in task.task.split("```")[1::2]]
        (faulty,) = [block for block in blocks if task.reference.split("\n")[0] in block]
        answers += [("mended", task.id, task.reference), ("unchanged", task.id, faulty)]
    for (model, _), (verdict, _) in score(tmp_path / "one" / "suite", answers).items():
        assert verdict == "passed" if model == "mended" else verdict in ("wrong_output", "runtime_error")


def test_only_what_the_tests_can_judge_is_kept(tmp_path):
    folder = project(tmp_path / "p", **{"broken.f90": "module (\n  subroutine )(\n", "notes.txt": LIBRARY})
    done = orchestrator("suites", "make", folder, "-o", tmp_path / "suite", "--test", f"mkdir build && {SHELL}")
    assert "4 found, 1 kept, 3 left out" in done.stdout
    assert "the tests pass without its body: is_small" in done.stdout
    assert "say too little of what it does: greet" in done.stdout
    assert "no test calls it: unused" in done.stdout
    assert "broken.f90" in done.stdout
    assert "provider" in done.stdout
    assert "0 of 1 tasks have faults" in orchestrator("suites", "check", tmp_path / "suite").stdout
    score(tmp_path / "suite", [("wrong", "twice", "integer function twice(n)\ninteger n\ntwice = n\nend function\n")])
    assert "ERROR STOP" in orchestrator("show", "latest", "twice").stdout

    (tmp_path / "suite" / "project" / "check.f90").write_text("use lib\nprint *, twice(4)\nend\n")
    assert "does nothing passes" in orchestrator("suites", "check", tmp_path / "suite", status=1).stdout


def test_a_build_that_goes_wrong_on_top_of_an_earlier_one_is_done_from_clean(tmp_path):
    makefile = "test: lib.mod\n\tgfortran lib.o check.f90 -o check && ./check\nlib.mod:\n\tgfortran -c lib.f90\n"
    made = make(project(tmp_path / "p", Makefile=makefile), tmp_path / "suite", "make test")
    assert made["kept"] == 1
    assert not load_suite(str(tmp_path / "suite")).project.incremental


def test_warnings_as_errors_do_not_cost_the_tasks(tmp_path):
    assert make(project(tmp_path / "p"), tmp_path / "suite", SHELL.replace("-c", "-Wall -Werror -c"))["kept"] == 1


def test_tests_that_cannot_fail_give_no_suite(tmp_path):
    done = orchestrator(
        "suites", "make", project(tmp_path / "p"), "-o", tmp_path / "s", "--test", f"{SHELL}; true", status=1
    )
    assert "report a failure, and yet exit with 0: twice" in done.stdout
    assert not (tmp_path / "s").exists()


@pytest.mark.parametrize(
    ("test", "more", "words"),
    [
        ("echo test 7 FAILED; exit 1", [], ["fail from the start", "test 7 FAILED", "--test"]),
        ("scons test", [], ["scons: command not found", "--base-image"]),
        ("exit 77", [], ["skip themselves"]),
        ("mpiexec -n 2 true", [], ["--ranks"]),
        ("while :; do :; done", ["--test-timeout", "1"], ["--test-timeout"]),
        ("sh data.bak", [], ["data.bak", "--exclude '!NAME'"]),
    ],
)
def test_tests_that_fail_from_the_start_get_the_remedy(tmp_path, test, more, words):
    folder = project(tmp_path / "p", **{"data.bak": "true"})
    done = orchestrator("suites", "make", folder, "-o", tmp_path / "s", "--test", test, *more, status=2)
    assert [word for word in words if word not in done.stderr] == []
    assert sorted(path.name for path in tmp_path.iterdir() if path.name != "home") == ["p"]


def test_tests_that_skip_themselves_or_hide_a_failure_are_listed(tmp_path):
    said = "echo 'io ... [SKIPPED]'; echo 'Skipped: 0'; echo 'sums FAILED'; echo '0 tests failed'"
    made = make(project(tmp_path / "p"), tmp_path / "s", f"{said}; {SHELL}", "--only", "twice")
    assert (made["skipped_tests"], made["ignored_failures"]) == (["io ... [SKIPPED]"], ["sums FAILED"])


def test_a_make_that_is_killed_goes_on_where_it_stopped(tmp_path, processes, home):
    arguments = ["suites", "make", project(tmp_path / "p"), "-o", tmp_path / "s", "--test", SHELL, "--jobs", 1]
    killed = processes.start(*arguments)
    wait_for(lambda: any(file.read_text().count("\n") > 4 for file in home.glob("making/*")))
    killed.kill()
    killed.wait()
    (journal,) = home.glob("making/*")
    # A result that no trial would give shows that none is run again.
    journal.write_text(
        journal.read_text().replace('"verdict":"passed"', '"verdict":"passed","stdout":"SKIP 4417"', 1)[:-9]
    )
    done = orchestrator(*arguments)
    assert "Going on from" in done.stderr
    assert "SKIP 4417" in done.stdout
    assert "4 found, 1 kept" in done.stdout
    assert not journal.exists()


def test_a_folder_that_is_in_use_is_not_overwritten(tmp_path):
    out = project(tmp_path / "mine")
    done = orchestrator("suites", "make", project(tmp_path / "p"), "-o", out, "--test", SHELL, status=2)
    assert "is there already" in done.stderr
    assert content(out) == content(tmp_path / "p")
