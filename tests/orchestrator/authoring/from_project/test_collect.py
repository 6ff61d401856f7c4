import gzip
import io
import os
import random
import socket
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from gauntlet_workers.contract import Project
from gauntlet_workers.errors import InputError
from gauntlet_workers.sandbox.backend import sandbox_tools
from orchestrator.authoring.from_project.collect import collect
from orchestrator.authoring.from_project.fetching import needs_network
from orchestrator.authoring.from_project.sources import fortran_sources, is_test

FPM = {"fpm.toml": 'name = "p"\n', "src/p.f90": "module p\nend module\n"}
PROGRAM = "program main\ncall go\ncontains\nsubroutine go\nend subroutine\nend program\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def git(folder, *arguments):
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments]
    return subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True, text=True).stdout


def travelling(folder, test="make", **options):
    return set(collect(folder, test, **options).project.files)


def zipped(name):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(name, "x")
    return content.getvalue()


def tarred():
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("p.f90"))
    return content.getvalue()


def test_an_fpm_project_needs_no_option(tmp_path):
    write(tmp_path, FPM | {"run.sh": "#!/bin/sh\n", "data/é x.dat": b"\xff\0\r\n"})
    (tmp_path / "run.sh").chmod(0o755)
    (tmp_path / "results/empty").mkdir(parents=True)
    collected = collect(tmp_path, None)
    files = {name: text.encode() for name, text in FPM.items()}
    files |= {"run.sh": b"#!/bin/sh\n", "data/é x.dat": b"\xff\0\r\n", "results/empty/.keep": b""}
    assert collected.project == Project(files=files, executable=("run.sh",), test="fpm test")
    assert collected.left_behind == ()


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"Makefile": "all:\ncheck: all\n"}, '--test "make check"'),
        ({"CMakeLists.txt": ""}, "ctest --test-dir build"),
        ({"configure": ""}, "./configure && make check"),
        ({"lib/fpm.toml": ""}, "lib, which has one"),
        ({"fpm.toml": "", ".gitignore": "*.toml"}, "ignored by git"),
        ({"fpm.toml": 'name = "p"\n[build\n'}, r"fpm.toml: broken TOML.*line 2"),
    ],
)
def test_the_message_fits_what_is_there(tmp_path, files, advice):
    with pytest.raises(InputError, match=advice):
        collect(write(tmp_path, files), None)


def test_bad_arguments(tmp_path):
    with pytest.raises(InputError, match="there is no folder"):
        collect(tmp_path / "absent", "make")
    with pytest.raises(InputError, match="--test is empty"):
        collect(tmp_path, " ")
    with pytest.raises(InputError, match="another folder"):
        collect(tmp_path, "make", out=tmp_path)


def test_clutter_stays_and_data_travels(tmp_path):
    clutter = {
        "version control": {".hg/x": "", "sub/.git": "gitdir: gone", "b.git/HEAD": "", "b.git/objects/x": "", "b.git/refs/x": ""},
        "left by a build": {"out/CMakeCache.txt": "", "CMakeCache.txt": "", "CMakeFiles/x": "", "p.f90.gcov": "", "build/gfortran_0123456789ABCDEF/x": ""},
        "compiled": {"a.out": b"\x7fELF", "lib.a": "!<arch>\n", "p.mod": gzip.compress(b"GFORTRAN"), "w.obj": b"d\x86\0"},
        "an archive": {"old.tgz": gzip.compress(tarred()), "old": tarred(), "old.zip": zipped("p.F90"), "p.f.gz": gzip.compress(b""), "b": "# v2 git bundle\n"},
        "a backup": dict.fromkeys(["p.f90~", "p.f90.BAK", "p.f90.orig", "p.f90.rej", ".p.f90.swp", "#p.f90#"], ""),
        "may hold a secret": {".env": "", ".env.local": "", "id_rsa": "", "tls.key": "-----BEGIN EC PRIVATE KEY-----"},
        "a suite's folder": {"earlier/suite.yaml": "name: p\nproject:\n  folder: project\n", "new/x": ""},
        "its name is too long or not printable": {"a\x1b[2Jb": "", "n" * 201: "", "\udcff": ""},
    }  # fmt: skip
    kept = FPM | {
        "CMakeLists.txt": "",
        "build/rules.mk": "",
        "model.mod": "1 2 3\n",
        "mesh.obj": "v 0 0 0\n",
        "deck.key": "*KEYWORD\n",
        "table.dat.gz": gzip.compress(b"1"),
        "arrays.npz": zipped("a.npy"),
        "test/suite.yaml": "cases: []\n",
    }
    write(tmp_path, kept | {name: content for files in clutter.values() for name, content in files.items()})
    os.mkfifo(tmp_path / "src/.gitignore")
    collected = collect(tmp_path, "make", out=tmp_path / "new")
    assert set(collected.project.files) == {*kept, "sub/.keep"}
    left = dict(collected.left_behind)
    assert left.pop("src/.gitignore") == "not a plain file"
    assert all(path.isprintable() for path in left)
    for reason, files in clutter.items():
        for name in files:
            shown = ascii(name)[1:-1]
            assert [why for path, why in left.items() if path == shown or (path[-1] == "/" and shown.startswith(path))] == [reason], name  # fmt: skip
    assert "build/rules.mk" not in travelling(tmp_path, None)


def test_a_socket_stays(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, FPM))
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("socket")
        assert collect(Path(), None).left_behind == (("socket", "not a plain file"),)


def test_exclude_leaves_out_and_brings_back(tmp_path):
    write(
        tmp_path, {".gitignore": "*.dat\ndata/", "a.dat": "", "b.dat": "", "data/c.dat": "", "doc/x": "", "x.orig": ""}
    )
    write(tmp_path, {".svn/x": ""})
    exclude = ["doc/", "!a.dat", "!data", "!*.orig", "!.svn", ".gitignore"]
    assert travelling(tmp_path, exclude=exclude) == {"a.dat", "data/c.dat", "x.orig"}


def test_links(tmp_path):
    root = write(tmp_path / "p", {"a/x": "x", ".git/config": "", ".env": "", "b/y": "y"})
    write(tmp_path, {"outside": "secret"})
    links = {"copy": "a/x", "whole": root / "a", "out": "../outside", "up": "..", "git": ".git/config", "e": ".env"}
    links |= {"self": "self", "gone": "absent", "a/top": "..", "a/b": "../b", "b/a": "../a"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    (tmp_path / "way").symlink_to(root)
    collected = collect(tmp_path / "way", "make", exclude=["/whole/b"])
    assert collected.project.files == {"a/x": b"x", "b/y": b"y"}
    assert collected.project.links == dict.fromkeys(["copy", "whole/x", "b/a/x"], "a/x") | {"a/b/y": "b/y", "gone": "absent"}  # fmt: skip
    left = dict(collected.left_behind)
    assert left["out"] == left["up"] == "a link that leaves the folder"
    assert left["git"] == left["e"] == "a link to what is left behind"
    assert left["self"] == "a broken link"
    assert left["a/top"] == left["a/b/a"] == "a link that makes a loop"


def test_links_that_multiply_are_refused(tmp_path):
    for level in range(30):
        (tmp_path / f"{level}").mkdir()
        for name in "ab":
            (tmp_path / f"{level}/{name}").symlink_to(f"../{level + 1}")
    with pytest.raises(InputError, match="--exclude"):
        collect(tmp_path, "make")


def test_too_many_files_are_refused_with_the_folders_that_hold_them(tmp_path, monkeypatch):
    for module in ("orchestrator.suites.project", "orchestrator.authoring.from_project.walk"):
        monkeypatch.setattr(f"{module}.MAX_FILES", 10)
    write(tmp_path, {f"runs/{n // 15}/{n}": "" for n in range(100)} | {"a.f90": ""})
    with pytest.raises(InputError, match=r"as far as it was read, has 21 files.*runs \(20 files\).*in runs/0 \(15"):
        collect(tmp_path, "make")


def test_size_is_checked_before_reading(tmp_path):
    write(tmp_path, FPM | {"data/big": ""})
    os.truncate(tmp_path / "data/big", 1 << 40)
    with pytest.raises(InputError, match=r"Most is in data \(1,048,576.0 MiB\).*--exclude"):
        collect(tmp_path, None)
    assert travelling(tmp_path, exclude=["data"]) == set(FPM)


@pytest.mark.parametrize("seed", range(30))
def test_the_files_are_those_that_git_lists(tmp_path, seed):
    choose = random.Random(seed)
    folders = ["", "a/", "a/b/", "a/b/a/", "b/", "b/é/"]
    names = [folder + name for folder in folders for name in ("x.f", "y.dat", "Makefile", "n" * 100)]
    patterns = ["*", "*/", "*.dat", "a", "b/", "/b", "a/*", "a/**", "**/b", "a/**/x.f", "Makefile ", "[xy].*", "/*", "b/*/", "[", "\\", "#x.f", "**/", "a/**/"]  # fmt: skip

    def lines():
        chosen = [choose.choice(["", "", "!"]) + pattern for pattern in choose.sample(patterns, 3)]
        return choose.choice(["", "\ufeff"]) + choose.choice(["\n", "\r\n"]).join(chosen)

    git(tmp_path, "init", "-q", f"--object-format={choose.choice(['sha1', 'sha256'])}")
    write(tmp_path, dict.fromkeys(names, "") | {f"{folder}.gitignore": lines() for folder in choose.sample(folders, 3)})
    write(tmp_path, {".git/info/exclude": lines()})
    git(tmp_path, "add", "-f", "a/x.f", *choose.sample(names, 4))
    git(tmp_path, "add", "-f", *["-N"] * (seed % 2), choose.choice(names))
    if seed % 3 == 0:
        git(tmp_path, "update-index", "--index-version", "4")
    for folder in (tmp_path, tmp_path / "a"):
        listed = set(git(folder, "ls-files", "-z", "-co", "--exclude-standard").split("\0")[:-1])
        assert {name for name in travelling(folder) if not name.endswith(".keep")} == listed


def test_a_linked_worktree_is_read_and_its_config_is_not_obeyed(tmp_path):
    main = write(tmp_path / "main", {".gitignore": "Makefile", "Makefile": ""})
    for command in ("init -q", "add -f .", "commit -qm one", "worktree add -q ../linked"):
        git(main, *command.split())
    git(main, "config", "core.fsmonitor", f"touch {tmp_path}/ran")
    write(tmp_path, {"main/.git/info/exclude": "notes", "linked/notes": ""})
    assert travelling(tmp_path / "linked") == {".gitignore", "Makefile"}
    assert not (tmp_path / "ran").exists()


def test_a_folder_that_the_repository_around_it_ignores_stands_alone(tmp_path):
    git(write(tmp_path, {".gitignore": "*", "p/x.f": ""}), "init", "-q")
    assert travelling(tmp_path / "p") == {"x.f"}


def test_fetched_dependencies_travel_and_fpm_builds_them(tmp_path):
    def package(folder, name, manifest="", uses=""):
        return {
            f"{folder}/fpm.toml": f'name = "{name}"\n{manifest}',
            f"{folder}/src/{name}.f90": f"module {name}\n{uses}\ninteger, parameter :: n_{name} = 1\nend module\n",
        }

    url = '{ git = "file:///absent", tag = "v1" }'
    own = f"""author = "Zoë \\"Z\\""\n[dependencies]\nstdlib = "*"\nlocal.path = "libs/local"
[[test]]\nname = "t"\nmain = "t.f90"\n[test.dependencies]\ndrive = {url}\n"""
    files = package(".", "p", own, "use stdlib\nuse local") | package("build/dependencies/stdlib", "stdlib")
    files |= package("libs/local", "local", f"[dependencies]\ninner = {url}", "use inner")
    files |= package("build/dependencies/drive", "drive", f"dependencies.inner = {url}\ndev-dependencies.no = {url}")
    files |= package("build/dependencies/inner", "inner") | {"build/dependencies/inner/test/t.f90": "broken"}
    files |= {
        ".gitignore": "build",
        "test/t.f90": "use p\nuse drive\nprint '(i0)', n_inner + n_drive + n_stdlib\nend\n",
    }
    collected = collect(write(tmp_path / "p", files), None)
    assert {name.split("/")[1] for name in collected.project.files if name.startswith("fpm-dep")} == {
        "drive",
        "inner",
        "stdlib",
    }
    assert fortran_sources(collected.project) == ["src/p.f90"]
    assert "fpm-dependencies/inner/test/t.f90" not in collected.project.files
    assert all((tmp_path / "p" / name).read_text() == text for name, text in files.items())
    if not sandbox_tools():  # there is no fpm for Arm
        return
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    copy = write(tmp_path / "copy", collected.project.files)
    ran = subprocess.run(["fpm", "test"], cwd=copy, env=env, capture_output=True, text=True)
    assert ran.stdout.splitlines()[-1] == "3", ran.stdout + ran.stderr


@pytest.mark.parametrize(
    ("manifest", "remedy"),
    [
        ('dev-dependencies.d.git = "u"', "would fetch d, and.*fpm update --fetch-only"),
        ('[[example]]\ndependencies.d.git = "u"', "would fetch d,"),
        ('dependencies.stdlib = "*"\ndependencies.d.git = "u"', "would fetch stdlib, d,"),
        ('dependencies.d.namespace = "n"', "'d' needs the network.*path ="),
        ('dependencies.linked.git = "u"', "would fetch linked"),
        ('dependencies."../../../d".git = "u"', "would fetch"),
        ('dependencies.d.path = "../d"', "outside the project's folder. Copy it"),
        ('dependencies.d.path = "/d"', "outside the project's folder. Copy it"),
        ('dependencies.d.path = "d"', "submodule"),
    ],
)
def test_a_dependency_that_cannot_travel_gets_a_remedy(tmp_path, manifest, remedy):
    root = write(tmp_path / "p", {"fpm.toml": manifest, "build/dependencies/x": "", "../d/fpm.toml": ""})
    (root / "build/dependencies/linked").symlink_to(tmp_path / "d")
    with pytest.raises(InputError, match=remedy):
        collect(root, None)
    assert collect(root, "make test").project.files == {"fpm.toml": manifest.encode()}


def test_a_manifest_that_needs_no_network_travels_as_it_is(tmp_path):
    manifest = '# kept\r\n[dependencies]\r\nopenmp = "*"\r\nd.path = "./d/"\r\n'
    write(tmp_path, {"fpm.toml": manifest, "d/fpm.toml": 'dependencies.p.path = ".."'})
    assert collect(tmp_path, None).project.files["fpm.toml"] == manifest.encode()


@pytest.mark.parametrize(
    ("output", "remedy"),
    [
        ("<ERROR> Error while fetching git repository for remote dependency", "fpm update"),
        ("fatal: unable to access 'https://example.org/d/': Could not resolve host: example.org", "fetch https://example.org/d/,"),
        ("curl: (6) Could not resolve host: example.org", "fetches nothing"),
        ("./get.sh: line 2: wget: command not found", "fetches nothing"),
        ("ERROR: No matching distribution found for fypp", "fetches nothing"),
    ],
)  # fmt: skip
def test_a_build_that_tried_the_network(output, remedy):
    assert remedy in needs_network(f"building\n{output}\nmake: *** Error 1\n", project({}))


def test_other_failures_are_not_the_networks():
    output = "curl.f90:3: Error: neural network failed\nSee https://example.org"
    assert needs_network(output, project({".gitmodules": "path = a", "a/x": ""})) is None
    assert "fetch a, and" in needs_network(output, project({".gitmodules": "path = a", "a/.keep": ""}))


def project(files):
    return Project(files={name: text.encode() for name, text in files.items()}, test="make")


def test_sources_by_the_manifest():
    manifest = 'library.source-dir = "./lib/"\n[[test]]\nsource-dir = "lib/checks"\n[[example]]\nsource-dir = "show"'
    manifest += '\n[[executable]]\nsource-dir = "tools/test"\n[[executable]]\nsource-dir = "demo"'
    own = ["app/main.f90", "app/options.f90", "lib/a.F90", "lib/t_test.f90"]
    tests = ["lib/checks/util.f90", "test/data.txt", "tools/test/lexer.f90"]
    others = ["show/util.f90", "demo/util.f90", "src/unused.f90", "lib/a.c"]
    made = project(dict.fromkeys(own + tests + others, "") | {"fpm.toml": manifest, "app/main.f90": PROGRAM})
    assert fortran_sources(made) == own
    assert [path for path in made.files if is_test(path, made)] == tests


def test_sources_by_their_names():
    own = {"SRC/DGEMM.F": "", "latest.f90": "", "src/check_input.f90": "", "whole.f90": PROGRAM + "subroutine s\nend\n"}
    tests = {"TESTING/aux.f": "", "src/test_a.f90": "", "unit-tests/a.f90": "", "qtest.f90": own["whole.f90"]}
    others = {"examples/a.f90": "", "third_party/a.f": "", "demo1.f90": ""}
    made = project(own | tests | others)
    assert fortran_sources(made) == list(own)
    assert [path for path in made.files if is_test(path, made)] == list(tests)
