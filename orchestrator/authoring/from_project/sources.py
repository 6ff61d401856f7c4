"""Which files of a project are its own Fortran, and which are its tests."""

import re
from collections import defaultdict
from functools import lru_cache
from pathlib import PurePosixPath

from gauntlet_workers.contract import CMAKE_DEPENDENCIES, Project
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.project_names import FORTRAN, TEST_WORD, looks_like_a_test
from orchestrator.authoring.from_project.dependencies import VENDORED
from orchestrator.authoring.from_project.manifest import (
    MANIFEST,
    dependency_tables,
    folders,
    joined,
    read_manifest,
    tables,
)

INCLUDE = re.compile(r"""^[ \t]*+(?:#:?[ \t]*+)?include[ \t]*+["'<]([^"'>\n]++)""", re.IGNORECASE | re.MULTILINE)

_NOT_OWN_FOLDER = re.compile(
    r"(?i)examples?|demos?|samples?|tutorials?|bench(?:marks?)?|docs?|vendor(?:ed)?|(?:third|3rd)[_-]?party"
    rf"|extern(?:als?)?|_?deps|dependencies|subprojects|{VENDORED}|{CMAKE_DEPENDENCIES}"
)
_EXAMPLE_FILE = re.compile(r"(?i)(?:^|[_.-])(?:example|demo)s?\d*(?:$|[_.-])")


_Layout = dict[str, str]
"""What fpm.toml says of folders, and of main programs."""


def _role(layout: _Layout, path: str) -> str | None:
    return next((layout[place] for place in (path, *map(str, PurePosixPath(path).parents)) if place in layout), None)


def fortran_sources(project: Project) -> list[str]:
    """The files from which tasks are made, but for included ones: no tests, examples or dependencies."""
    layout = _layout(project)

    def is_own(path: str) -> bool:
        if layout and (role := _role(layout, path)) != "executable":
            return role == "library"
        return not _is_foreign(path)

    names = {**{path: path for path in project.files}, **project.links}
    own = {real for path, real in names.items() if is_own(path) and not is_test(path, project, layout)}
    return sorted(path for path in own if path in project.files and path.lower().endswith(FORTRAN))


def included_files(project: Project, sources: list[str]) -> dict[str, str]:
    """The project's own files that these include, in any number of steps. Each has the first that includes it."""
    layout, by_name = _layout(project), defaultdict[str, list[str]](list)
    for path in project.files:
        is_ours = not (_is_foreign(path) or (layout and _role(layout, path) == "dependency"))
        by_name[PurePosixPath(path).name] += [path] if is_ours and not is_test(path, project, layout) else []
    found: dict[str, str] = {}
    waiting = list(sources)
    for includer in waiting:  # it grows
        for name in INCLUDE.findall(project.files[includer].decode("latin-1")):
            new = [path for path in by_name.pop(PurePosixPath(name).name, ()) if path != includer]
            found |= dict.fromkeys(new, includer)
            waiting += new
    return found


def _is_foreign(path: str) -> bool:
    name = PurePosixPath(path)
    return any(map(_NOT_OWN_FOLDER.fullmatch, name.parent.parts)) or _EXAMPLE_FILE.search(name.stem) is not None


def is_test(path: str, project: Project, layout: _Layout | None = None) -> bool:
    layout = _layout(project) if layout is None else layout
    role = _role(layout, path) if layout else None
    name = PurePosixPath(path)
    if role == "executable":  # many a manifest lists the tests' tools so
        return any(map(TEST_WORD.search, name.parent.parts))
    if role is not None:
        return role == "test"
    return looks_like_a_test(path, project.files.get(path, b""))


def _layout(project: Project) -> _Layout:
    """Empty also where fpm.toml describes none of the sources, or is broken and another tool builds them."""
    layout = _read_layout(project.files[MANIFEST]) if MANIFEST in project.files else None
    sources = (path for path in (*project.files, *project.links) if path.lower().endswith(FORTRAN))
    return layout if layout and any(_role(layout, path) in ("library", "executable") for path in sources) else {}


@lru_cache(maxsize=4)
def _read_layout(content: bytes) -> _Layout | None:
    try:
        manifest = read_manifest(content, MANIFEST)
    except InputError:
        return None
    defaults = {"example": "example", "test": "test", "executable": "app"}
    roles = {folder: role for role, folder in defaults.items()}
    mains = {}
    for role, default in defaults.items():
        for table in tables(manifest, role):
            for folder in folders(table, "source-dir", default):
                roles[folder] = role
                mains[joined(folder, str(table.get("main", "main.f90")))] = role
    for library in tables(manifest, "library") or [{}]:
        roles |= dict.fromkeys(folders(library, "source-dir", "src"), "library")
    for table in dependency_tables(manifest, is_root=True):
        paths = [source["path"] for source in table.values() if isinstance(source, dict) and "path" in source]
        roles |= {joined("", str(path)): "dependency" for path in paths}
    return dict.fromkeys((VENDORED, CMAKE_DEPENDENCIES), "dependency") | roles | mains
