"""Which files of a project are its own Fortran, and which are its tests."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from gauntlet_workers.contract import Project, SourceForm
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.lexer import statements
from orchestrator.authoring.from_project.dependencies import VENDORED
from orchestrator.authoring.from_project.manifest import (
    MANIFEST,
    dependency_tables,
    folders,
    joined,
    read_manifest,
    tables,
)

FORTRAN = (".f90", ".f95", ".f03", ".f08", ".f18", ".f", ".for", ".ftn", ".fpp", ".f77")

_TEST_WORD = re.compile(r"(?i)(?:^|[_.-])(?:(?:unit|reg)?test(?:s|ing|suite|er|cases?)?|regression)\d*(?:$|[_.-])")
_TEST_PROGRAM = re.compile(r"(?i)test|tst|check|verif")
_NOT_OWN_FOLDER = re.compile(
    r"(?i)examples?|demos?|samples?|tutorials?|bench(?:marks?)?|docs?|vendor(?:ed)?|(?:third|3rd)[_-]?party"
    rf"|extern(?:als?)?|_?deps|dependencies|subprojects|{VENDORED}"
)
_EXAMPLE_FILE = re.compile(r"(?i)(?:^|[_.-])(?:example|demo)s?\d*(?:$|[_.-])")
_PROGRAM_LINE = re.compile(rb"(?im)^(?:\xef\xbb\xbf)?[ \t]*+program[ \t]++[a-z]")
_END_OF_UNIT = re.compile(r"end(?:program\w*)?")


_Layout = dict[str, str]
"""What fpm.toml says of folders, and of main programs."""


def _role(layout: _Layout, path: str) -> str | None:
    return next((layout[place] for place in (path, *map(str, PurePosixPath(path).parents)) if place in layout), None)


def fortran_sources(project: Project) -> list[str]:
    """The files from which tasks are made: no tests, examples, main programs or dependencies."""
    layout = _layout(project)

    def is_own(path: str) -> bool:
        if layout and (role := _role(layout, path)) != "executable":
            return role == "library"
        name = PurePosixPath(path)
        return not (any(map(_NOT_OWN_FOLDER.fullmatch, name.parent.parts)) or _EXAMPLE_FILE.search(name.stem))

    return [
        path
        for path in sorted(project.files)
        if path.lower().endswith(FORTRAN)
        and is_own(path)
        and not is_test(path, project)
        and not _is_only_a_program(path, project.files[path])
    ]


def is_test(path: str, project: Project) -> bool:
    layout = _layout(project)
    role = _role(layout, path) if layout else None
    name = PurePosixPath(path)
    if role == "executable":  # many a manifest lists the tests' tools so
        return any(map(_TEST_WORD.search, name.parent.parts))
    if role is not None:
        return role == "test"
    if any(map(_TEST_WORD.search, (*name.parent.parts, name.stem))):
        return True
    return bool(_TEST_PROGRAM.search(name.stem) and _PROGRAM_LINE.search(project.files.get(path, b"")))


def _layout(project: Project) -> _Layout | None:
    """None also where fpm.toml describes none of the sources, or is broken and another tool builds them."""
    layout = _read_layout(project.files[MANIFEST]) if MANIFEST in project.files else None
    sources = (path for path in project.files if path.lower().endswith(FORTRAN))
    return layout if layout and any(_role(layout, path) in ("library", "executable") for path in sources) else None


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
    return {VENDORED: "dependency"} | roles | mains


def _is_only_a_program(path: str, content: bytes) -> bool:
    """Many an old code is one file, whose procedures follow its main program."""
    if not _PROGRAM_LINE.search(content):
        return False
    lines = content.decode("utf-8-sig", "replace").split("\n")
    first, *rest = [s.packed for s in statements(lines, SourceForm.of(path)) if not s.text.startswith("#")] or [""]
    return first.startswith("program") and not any(map(_END_OF_UNIT.fullmatch, rest[:-1]))
