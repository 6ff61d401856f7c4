"""A user's folder, made into the project that travels. The folder is never changed, and nothing in it is run."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gauntlet_workers.contract import Project, ProjectRun
from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.dependencies import Vendoring, fetched_by_cmake
from orchestrator.authoring.from_project.ignored import Ignored
from orchestrator.authoring.from_project.manifest import MANIFEST
from orchestrator.authoring.from_project.walk import TOO_LARGE, Found, LeftBehind, Walk
from orchestrator.files import inputs
from orchestrator.suites.project import check_size
from orchestrator.suites.secret_scan import blanked, secrets_in

_FPM = re.compile(r"\bfpm\b")
_NO_TESTS = 'If it has no tests, give a build and a run: --build "make" --run "./model".'
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")


@dataclass(frozen=True)
class Collected:
    project: Project
    left_behind: tuple[LeftBehind, ...]  # a folder stands for all that it holds
    secrets: tuple[str, ...] = ()  # the files and lines in which something was blanked


def collect(
    folder: Path,
    test: str | None,
    exclude: Sequence[str] = (),
    out: Path | None = None,
    build: str | None = None,
    runs: Sequence[ProjectRun] = (),
) -> Collected:
    """`exclude` has the syntax of .gitignore. There, `!PATTERN` brings back what is ignored or taken for clutter."""
    root, out = Path(os.path.realpath(folder)), Path(os.path.realpath(out)) if out else None
    if not os.path.isdir(root):
        raise InputError(f"there is no folder {folder}. Give the top folder of the project.")
    if out == root:
        raise InputError(f"the suite cannot be written into {folder} itself. Give -o another folder.")
    if test is not None and not test.strip():
        raise InputError("--test is empty. Give the command that builds the project and runs its tests.")
    build = (build or "").strip() or None
    by_default = test is None and not (runs and build)  # fpm's commands
    built_by_fpm = by_default or _FPM.search(f"{build} {test}") is not None
    try:
        walk = Walk(root, Ignored.above(root), exclude, out, built_by_fpm).run()
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}.") from error
    if by_default and MANIFEST not in walk.files and runs:
        raise InputError(f'{folder} has no {MANIFEST}. Give the command that builds it, such as --build "make".')
    if by_default and MANIFEST not in walk.files:
        raise InputError(_no_test_command(folder, walk))
    files = (fetched_by_cmake(root) if "CMakeLists.txt" in walk.files and not built_by_fpm else {}) | walk.files
    check_size({name: 0 if found.target else found.size for name, found in files.items()}, str(folder), TOO_LARGE)
    whole = _with_dependencies(root, files, built_by_fpm)
    links = {name: one.target for name, one in whole.files.items() if one.target and not name.endswith(MANIFEST)}
    plain = sorted(whole.files.keys() - links.keys())
    fields = {
        "files": {name: whole.manifests.get(name) or whole.files[name].read() for name in plain},
        "executable": [name for name in plain if whole.files[name].executable],
        "links": dict(sorted(links.items())),
        "build": "fpm build" if by_default and runs else build,
        "test": "fpm test" if by_default and not runs else test,
        "runs": runs,
    }
    project = inputs.validate(Project, fields, str(folder))
    found = secrets_in(project)
    places = tuple(dict.fromkeys(f"{one.file}:{one.line}" for one in found))
    return Collected(blanked(project, found), tuple(walk.left_behind), places)


def _with_dependencies(root: Path, files: dict[str, Found], built_by_fpm: bool) -> Vendoring:
    try:
        if MANIFEST in files:
            return Vendoring(root, files).run()
    except InputError:
        if built_by_fpm:  # any other command may or may not call fpm, and its first run will tell
            raise
    return Vendoring(root, files)


def _no_test_command(folder: Path, walk: Walk) -> str:
    if reason := dict(walk.left_behind).get(MANIFEST):
        return f"{folder / MANIFEST} does not travel ({reason}). Make it a plain file, or give --exclude '!{MANIFEST}'."
    commands = []
    if makefile := next((walk.files[name] for name in _MAKEFILES if name in walk.files), None):
        target = re.search(rb"(?m)^(tests?|check|testing)[ \t]*:(?!=)", makefile._replace(size=1 << 20).read())
        commands.append(f"make {target[1].decode() if target else 'test'}")
    if "CMakeLists.txt" in walk.files:
        commands.append("cmake -B build && cmake --build build && ctest --test-dir build")
    if "meson.build" in walk.files:
        commands.append("meson setup build && meson test -C build")
    if "configure" in walk.files and not commands:
        commands.append("./configure && make check")
    examples = " or ".join(f'--test "{command}"' for command in commands or ["./run_tests.sh"])
    inner = [name.removesuffix(f"/{MANIFEST}") for name in walk.files if name.endswith(f"/{MANIFEST}")]
    other = f" Or give the folder {folder / min(inner, key=len)}, which has one." if inner and not commands else ""
    advice = f"Give the command that builds it and runs its tests, such as {examples}.{other}"
    return f"{folder} has no {MANIFEST}. {advice} {_NO_TESTS}"
