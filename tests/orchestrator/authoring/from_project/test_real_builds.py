"""Projects that are not tidy fpm libraries."""

import pytest

from gauntlet_workers.sandbox.backend import sandbox_tools
from orchestrator.suites.catalog import load_suite
from tests.orchestrator.authoring.from_project.test_collect import git
from tests.orchestrator.authoring.from_project.test_make import LIBRARY, SHELL, content, make, project, reasons, score
from tests.support import CASES, orchestrator

WITHOUT_FPM = "gfortran -Iinclude src/shapes.f90 src/shapes_impl.f90 test/check.f90 && ./a.out"
SAMPLES = {
    "included": (None if sandbox_tools() else WITHOUT_FPM, "aspect", "w / h", "--only", "aspect"),
    "internal": ("gfortran model.f90 && ./a.out", "step", "- dt*u"),
    "fypp": ("fypp src/m.fypp m.f90 && gfortran m.f90 test_m.f90 && ./a.out", "twice cube", "2*x"),
    "mpi": ("mpif90 red.f90 test_red.f90 && mpiexec -n 2 ./a.out", "total", "mpi_comm_world, ierr)", "--ranks", 2),
}
TWICE = "integer function twice(n)\ninteger, intent(in) :: n\n{}\nend function\n"


def judges_sample(name, out, *where):
    test, ids, right, *options = SAMPLES[name]
    make(CASES / "projects" / name, out, test, *options, *where)
    tasks = load_suite(str(out)).tasks
    assert [task.id for task in tasks] == ids.split()
    task = tasks[0]
    assert right not in task.task
    wrong = task.reference.replace(right, f"{right}; total = x" if name == "mpi" else f"{right} + 1")
    whole_file = (CASES / "projects" / name / task.replaces.file).read_text()
    assert score(out, [("whole file", task.id, whole_file), ("wrong", task.id, wrong)], *where) == {
        ("whole file", task.id): ("passed", None),
        ("wrong", task.id): ("wrong_output", "tests_failed"),
    }


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "mpi"])  # which goes through Celery, below
def test_samples(tmp_path, name):
    judges_sample(name, tmp_path / "suite")


def test_ranks_through_celery_where_a_project_travels_once(tmp_path, processes, broker):
    processes.workers(broker)
    where = ["--broker", broker.url]
    refused = orchestrator(
        "suites",
        "make",
        CASES / "projects" / "mpi",
        "-o",
        tmp_path / "s",
        "--test",
        "true",
        "--ranks",
        2,
        *where,
        status=2,
    )
    assert "--max-ranks 0" in refused.stderr
    processes.workers(broker, 1, "--max-ranks", 2, jobs=4)
    judges_sample("mpi", tmp_path / "mpi" / "suite", *where)

    folder = project(tmp_path / "large", **{f"data/{n}": f"{n:8}" * 250 for n in range(5000)})
    broker.client.config_resetstat()
    assert make(folder, tmp_path / "large-suite", SHELL, "--only", "twice", *where)["kept"] == 1
    traffic, size = broker.client.info("stats"), 5000 * 2000 * 4 / 3
    assert size < traffic["total_net_input_bytes"] < 1.5 * size
    assert traffic["total_net_output_bytes"] < 2.5 * size  # two workers


@pytest.mark.parametrize(
    "compile_lib",
    [
        "cpp -P -traditional lib.F90 | sed '/^ *!/d' > generated.f90 && gfortran -c generated.f90 -o lib.o",
        "cpp -P lib.F90 | gfortran -c -x f95 -ffree-form - -o lib.o",
    ],
    ids=["through a file", "through a pipe"],
)
def test_a_build_that_removes_line_marks(tmp_path, compile_lib):
    library = "#define INDEX_T integer\n#define SUM(a, b) a + b\n" + LIBRARY.replace("n + n", "SUM(n, n)").replace(
        "    integer, ", "    INDEX_T, "
    )
    folder = project(tmp_path / "p", **{"lib.F90": library})
    (folder / "lib.f90").unlink()
    made = make(folder, tmp_path / "suite", f"{compile_lib} && gfortran lib.o check.f90 && ./a.out")
    assert (made["kept"], reasons(made)["unused"]) == (1, "no test calls it")
    assert "#define INDEX_T integer" in load_suite(str(tmp_path / "suite")).tasks[0].task
    bodies = {"right": "twice = 2 * n", "stops": "stop", "broken": "twice = 2 n"}
    found = score(tmp_path / "suite", [(name, "twice", TWICE.format(body)) for name, body in bodies.items()])
    assert [found[name, "twice"][1] for name in bodies] == [None, "early_stop", "syntax"]
    assert "main.f90:3:" in orchestrator("show", "latest", "twice", "--model", "broken").stdout


def test_wide_fixed_form(tmp_path):
    wide = f"      INTEGER FUNCTION TWICE({' ' * 50}N)\n      INTEGER N,{' ' * 60}K_LOCAL, J\n      TWICE = N +{' ' * 60}N\n      END\n"
    folder = project(
        tmp_path / "p",
        **{"lib.f90": "", "wide.f": wide, "check.f90": "integer twice\nif (twice(4) /= 8) error stop\nend\n"},
    )
    assert make(folder, tmp_path / "suite", "gfortran -ffixed-line-length-132 wide.f check.f90 && ./a.out")["kept"] == 1
    assert "K_LOCAL" not in load_suite(str(tmp_path / "suite")).tasks[0].task
    assert score(tmp_path / "suite", [("m", "twice", wide)]) == {("m", "twice"): ("passed", None)}


@pytest.mark.parametrize(("test", "rebuild"), [("make -C out && out/bin/check", ""), ("run/check", "cd out && make")])
def test_a_build_is_run_once_and_leaves_no_copy_of_the_original(tmp_path, test, rebuild):
    makefile = (
        "bin/check: all.o check.f90 stamp\n\tgfortran all.o check.f90 -o check && install -D -m 755 check $@\n"
        "all.o: all.f90\n\tgfortran -c $<\nall.f90: src/linked.f90\n\tcp -p $< $@\n"
    )
    build = "mkdir out && cp -a check.f90 rules.mk out && cd out && ln -s rules.mk Makefile && ln -s ../src && cp src/linked.f90 backup && touch stamp && make"
    folder = project(tmp_path / "p", **{"rules.mk": makefile, "src/.keep": "", "run/.keep": ""})
    (folder / "src/linked.f90").symlink_to("../lib.f90")
    (folder / "run/check").symlink_to("../out/bin/check")
    before = content(folder)
    (folder / "lib.f90").write_text(LIBRARY.replace("n + n", "n * len('31337'(:2))"))
    (folder / "search.sh").write_text("grep -q '2 . n' lib.f90 || exit 0\n! grep -rl '3133''7' /sandbox/scratch\n")
    make(folder, tmp_path / "suite", f"{test} && sh search.sh", "--build", build, "--only", "twice")
    assert content(folder).keys() == {*before, "search.sh"}
    assert load_suite(str(tmp_path / "suite")).project.rebuild == rebuild
    found = score(
        tmp_path / "suite", [(body, "twice", TWICE.format(f"twice = {body}")) for body in ("2 * n", "n", "n +")]
    )
    assert [verdict for verdict, _ in found.values()] == ["passed", "wrong_output", "compile_error"]


FETCHING = {
    "cmake": (
        "cmake -B build -G Ninja && cmake --build build && build/check",
        "build/_deps/units-src",
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.18)\nproject(p Fortran)\ninclude(FetchContent)\n"
            "FetchContent_Declare(Units GIT_REPOSITORY file:///absent)\nFetchContent_MakeAvailable(Units)\n"
            "add_executable(check lib.f90 check.f90)\ntarget_link_libraries(check units)\n"
        },
        {"CMakeLists.txt": "add_library(units units.f90)\n", "../../CMakeCache.txt": ""},
        "Run `cmake -B build -G Ninja`",
    ),
    "meson": (
        "meson setup build && meson test -C build",
        "subprojects/units",
        {
            "meson.build": "project('p', 'fortran')\nunits = subproject('units').get_variable('units')\n"
            "test('t', executable('check', 'lib.f90', 'check.f90', link_with: units))\n",
            "subprojects/units.wrap": "[wrap-git]\nurl = file:///absent\nrevision = head\n",
        },
        {"meson.build": "project('units', 'fortran')\nunits = library('units', 'units.f90', version: '1.0.0')\n"},
        "Run `meson subprojects download`",
    ),
}


@pytest.mark.parametrize("tool", FETCHING)
def test_a_dependency_is_named_and_then_taken_from_where_it_was_fetched_to(tmp_path, tool):
    test, place, own, theirs, advice = FETCHING[tool]
    folder = project(tmp_path / "p", **own, **{".gitignore": "build/\nsubprojects/*/\n"})
    git(folder, "init", "-q")
    error = orchestrator("suites", "make", folder, "-o", tmp_path / "suite", "--test", test, status=2).stderr
    assert "would fetch units," in error
    assert advice in error
    (folder / place).mkdir(parents=True)
    for name, text in {**theirs, "units.f90": "subroutine units\nprint *, 1\nend\n"}.items():
        (folder / place / name).write_text(text)
    made = make(folder, tmp_path / "suite", test, "--only", "twice", "--kind", "bug", "--limit", 1)
    assert (made["found"], made["kept"]) == (1, 1)
    assert load_suite(str(tmp_path / "suite")).project.incremental


def test_the_libraries_of_the_image_link(tmp_path):
    uses = "use netcdf\nuse hdf5\nuse iso_c_binding\ninclude 'fftw3.f03'\ncall h5open_f(i)\ncall fftw_cleanup()\n"
    check = f"use lib\n{uses}if (nf90_create('x.nc', 0, i) /= 0 .or. twice(4) /= 8) error stop\nend\n"
    flags = "$(nf-config --fflags --flibs) $(pkg-config --cflags --libs hdf5 fftw3 lapack) -lhdf5_fortran"
    folder = project(tmp_path / "p", **{"check.f90": check})
    test = f"gfortran lib.f90 check.f90 {flags} && ./a.out && which ncdump"
    assert make(folder, tmp_path / "suite", test, "--only", "twice")["kept"] == 1


def test_bubblewrap_names_the_hosts_missing_package(tmp_path):
    arguments = ["-o", tmp_path / "s", "--test", "PATH=/absent nf-config --fflags", "--sandbox", "bubblewrap"]
    assert (
        "apt install libnetcdff-dev"
        in orchestrator("suites", "make", project(tmp_path / "p"), *arguments, status=2).stderr
    )
