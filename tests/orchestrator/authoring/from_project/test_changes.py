"""Change tasks, from `suites make` to the verdict."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from gauntlet_workers.contract import Project
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.editable import Editable
from orchestrator.suites.patches.writing import as_patch
from tests.orchestrator.authoring.from_project.test_make import content, make
from tests.servers import ModelServer
from tests.support import as_json, exported, in_process, orchestrator, write_lines

PHYSICS = """\
module physics
  implicit none
contains
  real(8) function total(n)
    integer, intent(in) :: n
    integer :: i, j
    real(8) :: part
    total = 0
    do i = 1, n
      part = 0
      do j = 1, i
        part = part + sqrt(j + 0.5d0)
      end do
      total = total + part/(i + 1)
    end do
  end function
end module
"""
FAST = PHYSICS.replace("      part = 0\n      do j = 1, i\n", "").replace("(j + 0.5d0)\n      end do", "(i + 0.5d0)")
FAST = FAST.replace("total = 0", "total = 0; part = 0")
MAIN = "use physics\ncharacter(20) file\ncall get_command_argument(1, file)\nopen (10, file=file)\nread (10, *) n\nprint '(a, es18.10)', 'total', total(n)\nend\n"
MAKEFILE = "FLAGS = -O2\nmodel: physics.o main.f90\n\tgfortran main.f90 physics.o -o model\nphysics.o: physics.f90\n\tgfortran $(FLAGS) -c physics.f90\n"
MODEL = {"physics.f90": PHYSICS, "main.f90": MAIN, "Makefile": MAKEFILE, "small.in": "20\n", "large.in": "9000\n"}
RUNS = ["--build", "make", "--run", "./model small.in", "--run", "./model large.in"]
LIBRARY = "      SUBROUTINE SCALE(N, X)\n      DIMENSION X(N)\n      COMMON /C/ F\n      DO 10 I = 1, N\n   10 X(I) = X(I)*F + 1\n      END\n"
MODERN = "subroutine scale(n, x)\n  implicit none\n  integer n\n  real x(n), f\n  common /c/ f\n  x = x*f + 1\nend\n"
TESTED = {
    "scale.f": LIBRARY,
    "setup.f": "      SUBROUTINE SETUP\n      COMMON /C/ F\n      F = 3\n      END\n",
    "unused.f": "      SUBROUTINE UNUSED\n      X = 1\n      END\n",
    "test/t.f90": "real x(2)\nx = 1\ncall setup\ncall scale(2, x)\nif (any(x /= 4)) error stop 'wrong'\nprint *, 'ok'\nstop\nend\n",
    "Makefile": ".PHONY: test\ntest:\n\tgfortran test/t.f90 scale.f setup.f unused.f -o t\n\t./t\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def diff(before, **changes):
    """`a_f90` is a.f90."""
    new = {".".join(name.replace("__", "/").rsplit("_", 1)): text and text.encode() for name, text in changes.items()}
    return as_patch({name: text.encode() for name, text in before.items()}, new)


def judged(suite, task, patches, *more):
    lines = [{"task_id": task, "model": model, "patch": patch} for model, patch in patches.items()]
    orchestrator("submit", write_lines(suite.parent / "patches.jsonl", lines), "--suite", suite, *more)
    return {line["model"]: line for line in exported()}


def reasons(lines):
    return {model: line["reason"] or line["verdict"] for model, line in lines.items()}


def git(folder, *arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.invalid", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def by_hand(tmp_path, files, project, **task):
    document = {"project": {"folder": "code", **project}, "tasks": [{"id": "own", "task": "Mend it.", **task}]}
    write(tmp_path / "suite" / "code", files)
    return write(tmp_path / "suite", {"suite.yaml": yaml.safe_dump(document)})


@pytest.mark.parametrize("through", ["celery", "bubblewrap"])
def test_speed(tmp_path, request, through):
    where = ["--sandbox", through]
    if through == "celery":
        request.getfixturevalue("processes").workers(broker := request.getfixturevalue("broker"))
        where = ["--broker", broker.url]
    files = MODEL | {"Makefile": MAKEFILE.replace("-O2", "-O0")}
    made = make(write(tmp_path / "code", files), out := tmp_path / "suite", None, "--kind", "speed", *RUNS, *where)
    suite = load_suite(out)
    assert list(suite.by_id) == ["speed", "speed-physics"] and "does not optimise physics.f90" in made["notes"][-1]
    assert "%  total  physics.f90" in suite.tasks[0].task and "large.in" not in suite.tasks[0].task
    # It fails if it finds what it has left before, in the project's folder or outside.
    keeps = "inquire (file='kept', exist=a); inquire (file='../kept', exist=b)\nif (n > 20 .and. (a .or. b)) error stop\nif (n > 20) call system('touch kept ../kept')\nprint"
    patches = {
        "fast": diff(files, physics_f90=FAST, Makefile=MAKEFILE),
        "keeps": diff(
            files, physics_f90=FAST, main_f90=MAIN.replace("print", keeps).replace("char", "logical a, b\nchar")
        ),
    }
    if through == "bubblewrap":
        prints = f"print '(a)', '{suite.project.runs[0].texts[''].lines[0][0]}'\nend\n"
        patches |= {
            "untouched": "",
            "inputs": diff(files, large_in="20\n", small_in="1\n"),
            "prints": diff(files, main_f90=prints),
            "skips": diff(files, physics_f90=PHYSICS.replace("1, n", "1, min(n, 100)")),
            "stops": diff(files, main_f90=MAIN.replace("print", "if (n > 20) stop\nprint")),
            "caches": diff(
                files,
                main_f90=MAIN.replace(
                    "print",
                    "if (n == 20) call system('./model large.in > kept')\nif (n > 20) inquire (file='kept', size=i)\nif (n > 20 .and. i /= 0) call system('cat kept')\nif (n > 20 .and. i /= 0) stop\nprint",
                ),
            ),
        }
    lines = judged(out, "speed", patches, *where)
    wrong = dict.fromkeys(["prints", "skips", "stops", "caches"], "run_differs") | {
        "untouched": "empty",
        "inputs": "empty",
    }
    assert reasons(lines) == {name: wrong.get(name, "passed") for name in patches}
    assert lines["fast"]["timing"]["rounds"] >= 3 and lines["fast"]["timing"]["flags_alone"] > 0
    assert lines["keeps"]["timing"]["rounds"] >= 3 and "flags_alone" not in lines["keeps"]["timing"]
    assert "Its changes to the build alone give" in in_process("show", "latest", "speed").stdout

    def scores(**more):
        return json.loads(orchestrator("report", "latest", "--format", "json", **more).stdout)["scores"]

    before = scores()
    assert {one["speed"]["speedup"] for one in before if one["model"] in wrong} <= {1}
    orchestrator("export", "latest", "--bundle", tmp_path / "run.gz")
    orchestrator("import", tmp_path / "run.gz", env=(elsewhere := {"ORCHESTRATOR_HOME": str(tmp_path / "other")}))
    assert scores(env=elsewhere) == before
    assert "+FLAGS = -O2" in orchestrator("show", "latest", "speed", env=elsewhere).stdout


def test_threads_allow_openmp_and_a_race_fails(tmp_path):
    code = write(tmp_path / "code", MODEL | {"large.in": "3000\n"})
    make(code, out := tmp_path / "suite", None, "--kind", "speed", "--threads", 2, *RUNS)
    loop = "    !$omp parallel do private({}) reduction(+:total)\n    do i".format
    patches = {
        name: diff(MODEL, physics_f90=PHYSICS.replace("    do i", loop(own), 1))
        for name, own in {"sound": "part", "racy": "j"}.items()
    }
    patches["elsewhere"] = diff(MODEL, main_f90=MAIN + "\n")
    lines = judged(out, "speed-physics", patches)
    assert reasons(lines) == {"sound": "passed", "racy": "data_race", "elsewhere": "empty"}
    assert "main.f90" in lines["elsewhere"]["message"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--kind", "speed", *RUNS[:4]], "two different --run"),
        (["--faults", "2", *RUNS], "are for --kind bug"),
        (["--kind", "history", "--test", "make"], "needs a git repository"),
        (
            ["--kind", "speed", *RUNS[:3], "./model small.in; cp large.in next", "--run", "./model next"],
            "each is timed by itself",
        ),
    ],
)
def test_what_cannot_be_made_is_refused(tmp_path, options, words):
    code = write(tmp_path / "code", MODEL | {"large.in": "30\n"})
    assert words in orchestrator("suites", "make", code, "-o", tmp_path / "suite", *options, status=2).stderr


def test_bugs_in_folders_and_in_one_shot(tmp_path):
    files = MODEL | {"large.in": "77\n", "README.md": "Try ./model large.in too.\n", "physics.f90.orig": PHYSICS}
    code, out, folders = write(tmp_path / "code", files), tmp_path / "suite", tmp_path / "tool"
    make(code, out, None, "--kind", "bug", "--limit", 3, "--faults", 2, "--hint", "procedure", *RUNS)
    suite = load_suite(out)
    assert list(suite.by_id) == ["bug-1", "bug-2", "bug-3"]
    assert all("2 faults" in one.task and "`total` in `physics.f90`" in one.task for one in suite.tasks)
    assert as_json("suites", "check", out)["findings"] == []

    orchestrator("suites", "export", out, "-o", folders)
    first = folders / "bug-1"
    assert len(git(first, "log", "--oneline").splitlines()) == 1 and not git(first, "status", "--short")
    assert not git(first, "fsck", "--unreachable")
    assert len({path.stat().st_mtime for path in first.rglob("*") if ".git" not in path.parts}) == 1
    everything = b"".join(content(first).values())
    hidden = suite.project.runs[1].texts[""].lines[0][0].split()[1]
    assert not [one for one in (PHYSICS, "large.in", hidden) if one.encode() in everything]
    check = [sys.executable, first / ".gauntlet" / "check.py"]
    assert "The output is wrong" in subprocess.run(check, capture_output=True, text=True).stderr
    write(
        first, {"physics.f90": "include 'body.txt'\n", "body.txt": FAST, "small.in": "20 \n", "notes.txt": "Mended.\n"}
    )
    os.utime(first / "physics.o", (0, 0))
    assert subprocess.run(check, capture_output=True).returncode == 0
    (tmp_path / "secret").write_text("kept outside")
    (folders / "bug-3" / "extra.f90").symlink_to(tmp_path / "secret")
    os.mkfifo(folders / "bug-3" / "pipe.f90")
    report = as_json("submit", folders, "--suite", out)
    lines = exported()
    assert [line["verdict"] for line in lines] == ["passed", "no_code", "no_code"] and "outside" not in str(lines)
    assert lines[0]["patch"].count("diff --git") == 2 and "small.in" in lines[0]["message"]
    assert report["scores"][0]["model"] == "tool (unconfined)"
    shown = in_process("show", "latest", "bug-1").stdout
    assert "+    total = 0; part = 0" in shown and "The reference's change" in shown
    (first / ".gauntlet" / "start").write_text("other")
    assert "another version" in orchestrator("submit", folders, "--suite", out, status=2).stderr

    def answer(request):
        assert "physics.f90:\n```\nmodule physics" in request["messages"][1]["content"]
        assert PHYSICS not in str(request["messages"]) and "large.in" not in str(request["messages"])
        return f"physics.f90\n```fortran\n{PHYSICS if len(request['messages']) > 2 else PHYSICS.replace('= 0', '= = 0')}```"

    document = yaml.safe_load((out / "suite.yaml").read_text())
    document["tasks"][2]["shown"] = []
    (out / "suite.yaml").write_text(yaml.safe_dump(document))
    with ModelServer(answer) as server:
        sweep = {"suites": [str(out)], "repair": 1, "models": [{"model": "openai/m", "api_base": server.url}]}
        (tmp_path / "sweep.yaml").write_text(yaml.safe_dump(sweep))
        said = in_process("submit", tmp_path / "sweep.yaml", env={"OPENAI_API_KEY": "x"}).stderr
    assert "bug-3 of suite is for agents only" in said
    assert [line["verdict"] for line in exported()] == ["compile_error", "passed"] * 2


def test_a_file_that_is_not_compared_must_still_be_written(tmp_path):
    dump = "open (11, file='dump.bin', form='unformatted')\nwrite (11) (total(i), i=1, n)\n"
    files = MODEL | {"main.f90": (main := MAIN.replace("print", f"{dump}print")), "large.in": "77\n"}
    where, out = ["--sandbox", "bubblewrap"], tmp_path / "suite"
    made = make(write(tmp_path / "code", files), out, None, "--kind", "speed", *RUNS, *where)
    assert list(made["runs"][0]["left_out"]) == ["dump.bin"]
    patches = {"none": diff(files, main_f90=MAIN), "short": diff(files, main_f90=main.replace("i=1, n", "i=1, 2"))}
    assert reasons(judged(out, "speed", patches, *where)) == {"none": "missing_file", "short": "run_differs"}

    orchestrator("suites", "export", out, "-o", tmp_path / "tool", "--tasks", "speed")
    check = [sys.executable, (folder := tmp_path / "tool" / "speed") / ".gauntlet" / "check.py"]
    assert subprocess.run(check, capture_output=True).returncode == 0
    write(folder, {"main.f90": MAIN})
    assert "dump.bin is missing" in subprocess.run(check, capture_output=True, text=True).stderr


def test_no_fault_is_seeded_where_a_copy_would_give_it_away(tmp_path):
    code = write(tmp_path / "code", MODEL | {"large.in": "77\n", "notes/listing.txt": PHYSICS})
    made = make(code, tmp_path / "suite", None, "--kind", "bug", "--only", "physics.f90", *RUNS, status=1)
    assert made["tasks"] == 0 and "notes/listing.txt would give the fix away" in made["notes"][-1]


def test_with_one_run_its_numbers_may_not_be_copied(tmp_path):
    made = make(
        write(tmp_path / "code", MODEL), out := tmp_path / "suite", None, "--kind", "bug", "--limit", 1, *RUNS[:4]
    )
    suite = load_suite(out)
    prints = f"print '(a)', '{suite.project.runs[0].texts[''].lines[0][0]}'\nend\n"
    lines = judged(out, "bug-1", {"prints": diff(MODEL, main_f90=prints), "right": suite.tasks[0].reference})
    assert reasons(lines) == {"prints": "forbidden_construct", "right": "passed"} and "one run" in made["notes"][0]


def test_modernise(tmp_path):
    made = make(write(tmp_path / "code", TESTED), out := tmp_path / "suite", "make test", "--kind", "modernise")
    assert list(load_suite(out).by_id) == ["modernise-scale", "modernise-setup", "modernise"]
    assert [one["name"] for one in made["left_out"]] == ["unused.f"]
    makefile, wrong = TESTED["Makefile"].replace("scale.f", "scale.f90"), MODERN.replace("+ 1", "+ 2")

    def renamed(source, build=makefile, **more):
        return diff(TESTED, scale_f=None, scale_f90=source, Makefile=build, **more)

    patches = {
        "right": renamed(MODERN),
        "wrong": renamed(wrong),
        "old": diff(TESTED, scale_f=LIBRARY + "\n"),
        "edits the test": renamed(wrong, test__t_f90="end\n"),
        "runs no test": renamed(wrong, makefile.replace("./t", "true")),
        "overlooks it": renamed(wrong, makefile.replace("./t", "./t || true")),
        "stops": renamed(MODERN.replace("x = x*f + 1", "stop")),
    }
    lines = judged(out, "modernise-scale", patches)
    own = {"right": "passed", "old": "forbidden_construct", "stops": "early_stop"}
    assert reasons(lines) == dict.fromkeys(patches, "tests_failed") | own
    assert "test/t.f90" in lines["edits the test"]["message"] and "a/test/t.f90" not in lines["edits the test"]["patch"]

    def whole(shared):
        scale, setup = (
            MODERN.replace("  common /c/ f\n", shared).replace(", f", ""),
            f"subroutine setup\n{shared}implicit none\nf = 3\nend\n",
        )
        scale = scale.replace(shared, "").replace("  implicit", f"{shared}  implicit")
        build = makefile.replace("setup.f", "").replace("test/", "setup.f90 test/")
        return renamed(scale, build, setup_f=None, setup_f90=f"module c\nimplicit none\nreal f\nend\n{setup}")

    lines = judged(out, "modernise", {"modules": whole("use c\n"), "common": patches["right"]})
    assert reasons(lines) == {"modules": "passed", "common": "forbidden_construct"}


def test_a_block_that_the_tests_share_may_stay(tmp_path):
    files = TESTED | {"test/t.f90": "common /c/ f\n" + TESTED["test/t.f90"]}
    make(write(tmp_path / "code", files), out := tmp_path / "suite", "make test", "--kind", "modernise")
    assert load_suite(out).by_id["modernise"].modernise.keep_common


def test_history(tmp_path):
    code, test = write(tmp_path / "code", TESTED), TESTED["test/t.f90"]
    commits = {
        "Begin": {},
        "Add 2, not 1\n\nSigned-off-by: A <a@example.invalid>": {
            "scale.f": LIBRARY.replace("+ 1", "+ 2"),
            "test/t.f90": test.replace("4", "5"),
        },
        "Tidy": {"unused.f": "      SUBROUTINE UNUSED\n      END\n", "test/t.f90": test.replace("4", "5") + "\n"},
        "Add a procedure": {
            "new.f": "      SUBROUTINE NEW\n      END\n",
            "Makefile": TESTED["Makefile"].replace("unused.f", "new.f"),
            "test/t.f90": test.replace("4", "5").replace("x = 1", "x = 1; call new"),
        },
    }
    git(code, "init", "-q")
    for message, files in commits.items():
        git(write(code, files), "add", "-A")
        git(code, "commit", "-qm", message)
    made = make(code, out := tmp_path / "suite", "make test", "--kind", "history")
    names, suite = git(code, "log", "--format=%h", "--abbrev=7").split(), load_suite(out)
    assert list(suite.by_id) == [f"history-{names[0]}", f"history-{names[2]}"]
    assert [(one["name"], one["why"]) for one in made["left_out"]] == [(names[1], "its tests pass before it")]
    older = suite.tasks[1]
    assert "Add 2, not 1" in older.task and "+if (any(x /= 5))" in older.task and "ERROR STOP wrong" in older.task
    assert "example.invalid" not in older.task and "new.f" not in older.starting_tree(suite).files
    assert as_json("suites", "check", out)["findings"] == []


def test_a_task_by_hand_with_hostile_patches_as_swe_bench_has_them(tmp_path):
    faulty = TESTED | {"scale.f": LIBRARY.replace("+ 1", "- 1")}
    suite = by_hand(tmp_path, TESTED, {"test": "make test"}, start=diff(TESTED, scale_f=faulty["scale.f"]))
    right, new = diff(faulty, scale_f=LIBRARY), "--- /dev/null\n+++ {}\n@@ -0,0 +1 @@\n+x\n".format
    ends = {"stop": "STOP", "exit": "CALL EXIT(0)"}
    patches = {
        "right": right,
        "with more": right + diff(faulty, Makefile="test:\n") + new("b/scale.f/x.f") + new("b/test"),
        "build": diff(faulty, Makefile="test:\n", GNUmakefile="test:\n"),
        "escapes": right + new(f"b/../../../../..{tmp_path}/escaped.f"),
        "absolute": new(tmp_path / "escaped.f"),
        "link": "diff --git a/l.f b/l.f\nnew file mode 120000\n" + new("b/l.f"),
        "binary": new("b/nul.f").replace("+x", "+\0"),
        "huge": new("b/big.f") + "+x\n" * 3_000_000,
        "many": "".join(new(f"b/{n}.f") for n in range(5000)),
        "stale": diff(TESTED, scale_f="x\n"),
        "prose": "It is the sign.",
        "none": None,
        **{
            name: diff(faulty, setup_f=f"      SUBROUTINE SETUP\n      {how}\n      END\n")
            for name, how in ends.items()
        },
    }
    records = [{"instance_id": "own", "model_name_or_path": name, "model_patch": one} for name, one in patches.items()]
    (tmp_path / "preds.json").write_text(json.dumps({"own": records[0]}, indent=1))
    orchestrator("submit", tmp_path / "preds.json", write_lines(tmp_path / "more.jsonl", records[1:]), "--suite", suite)
    lines = {line["model"]: line for line in exported()}
    assert reasons(lines) == {
        **dict.fromkeys(["right", "with more"], "passed"),
        **dict.fromkeys(["build", "link", "binary", "none"], "empty"),
        **dict.fromkeys(["escapes", "absolute", "stale", "prose"], "bad_patch"),
        **dict.fromkeys(["huge", "many"], "too_large"),
        **dict.fromkeys(ends, "early_stop"),
    }
    assert lines["with more"]["patch"] == right and "Makefile, scale.f/x.f, test." in lines["with more"]["message"]
    assert not (tmp_path / "escaped.f").exists()


def test_what_may_be_edited_by_default():
    tree = {
        "options/linux": b"FFLAGS=-O2\n",
        "data": b"&in n=3 /",
        "run.sh": b"FFLAGS=\n",
        "go.sh": b"",
        "out/.keep": b"",
    }
    project = Project(files=tree, build="sh go.sh", runs=[{"command": "sh run.sh"}], generated=["/out/*.f"])
    names = [*tree, "src/new.F90", "Makefile", "README.md", "tests/t.f90", "out/made.f", "new.awk"]
    with_build, without = ([one for one in names if one in Editable(project, tree, (), on)] for on in (True, False))
    assert with_build == ["options/linux", "go.sh", "src/new.F90", "Makefile", "README.md", "new.awk"]
    assert without == ["src/new.F90", "README.md"]
    assert [one for one in names if one in Editable(project, tree, ["data", "out"], True)] == ["data", "out/.keep"]


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ({"start": "--- a/scale.f\n+++ b/scale.f\n@@\n-gone\n"}, "`start` is broken. The patch does not apply"),
        ({"reference": diff(TESTED, Makefile="test:\n")}, "`reference` is broken"),
        ({"speed": True}, "at least two `runs`"),
        ({"modernise": {"files": ["other.f"]}}, "names other.f"),
    ],
)
def test_a_broken_task_is_refused(tmp_path, task, words):
    suite = by_hand(tmp_path, TESTED, {"test": "make test"}, **task)
    assert words in orchestrator("suites", "export", suite, "-o", tmp_path / "out", status=2).stderr


def test_several_kinds_of_an_optimised_project(tmp_path):
    """At -O2 `exp` of an array is a vector function, and `half` is inlined."""
    old = "      FUNCTION HALF(X)\n      REAL*8 HALF, X\n      T = 2\n      HALF = X/T\n      END\n      SUBROUTINE F(X, Y)\n      REAL*8 X(16), Y(16), HALF\n      Y = EXP(X)\n      Y(1) = Y(2) + HALF(X(3))\n      Y(2) = Y(3) - X(4)*X(5)\n      END\n"
    main = "real(8) x(16), y(16)\nread *, n\nx = [(0.37d0*i + n, i = 1, 16)]\ncall f(x, y)\nprint '(es22.13)', y\nend\n"
    files = {"old.f": old, "main.f90": main}
    options = ["--build", "gfortran -O2 old.f main.f90", "--run", "echo 1 | ./a.out", "--run", "echo 2 | ./a.out"]
    options += [
        "--kind",
        "modernise",
        "--kind",
        "bug",
        "--faults",
        1,
        "--faults",
        2,
        "--limit",
        2,
        "--sandbox",
        "bubblewrap",
    ]
    make(write(tmp_path / "code", files), tmp_path / "suite", None, *options)
    suite = load_suite(tmp_path / "suite")
    assert {"modernise-old", "bug-1", "bug-2"} <= suite.by_id.keys()
    assert ["several_faults" in suite.by_id[name].tags for name in ("bug-1", "bug-2")] == [False, True]
    assert all(tolerance < 1e-11 * abs(float(line)) for line, (tolerance,) in suite.project.runs[0].texts[""].lines)
