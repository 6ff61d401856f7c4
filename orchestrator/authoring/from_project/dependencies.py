"""A sandbox has no network, so what a build would fetch must travel with the project."""

import os
import posixpath
import re
from pathlib import Path
from typing import Any

import tomli_w

from gauntlet_workers.contract import CMAKE_DEPENDENCIES
from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.fetching import FPM_FETCH, fetch_first
from orchestrator.authoring.from_project.ignored import Ignored
from orchestrator.authoring.from_project.manifest import (
    MANIFEST,
    Table,
    dependency_tables,
    folders,
    joined,
    read_manifest,
    tables,
)
from orchestrator.authoring.from_project.walk import TOO_LARGE, Found, Walk
from orchestrator.suites.project import check_size

VENDORED = "fpm-dependencies"
FETCHED = "build/dependencies"

_FETCHED_METAPACKAGES = ("stdlib", "minpack")  # the others, such as openmp, are the system's
_NOT_OF_THE_LIBRARY = ("test", "tests", "example", "examples", "app", "doc", "docs", "media", ".github")
_WHERE_FROM = ("git", "branch", "tag", "rev", "namespace", "v", "path")
_PACKAGE_NAME = re.compile(r"\w[\w.-]*")


def fetched_by_cmake(root: Path) -> dict[str, Found]:
    """What FetchContent has left in a build folder, which stays behind."""
    files: dict[str, Found] = {}
    copies = {copy.name.removesuffix("-src"): copy for copy in sorted(root.glob("*/_deps/*-src"), reverse=True)}
    for name, copy in copies.items():
        if _PACKAGE_NAME.fullmatch(name) and copy.is_dir() and copy.resolve() == copy:
            files |= Walk(copy, Ignored(), (), None, False, prefix=f"{CMAKE_DEPENDENCIES}/{name}/").run().files
    return files


class Vendoring:
    """Adds to `files` the dependencies that fpm has fetched, and gives in `manifests` those that now point at them."""

    def __init__(self, root: Path, files: dict[str, Found]) -> None:
        self.files = dict(files)
        self.manifests: dict[str, bytes] = {}
        self._root, self._missing = root, list[str]()

    def run(self) -> "Vendoring":
        packages = ["."]
        for package in packages:  # it grows
            name = joined(package, MANIFEST)
            where = str(self.files[name].source)
            manifest = read_manifest(self.files[name].read(), where)
            before = tomli_w.dumps(manifest)
            if package == ".":
                self._add_test_drive(manifest)
            for table in dependency_tables(manifest, is_root=package == "."):
                for dependency, source in table.items():
                    if folder := self._folder_of(dependency, source, package, where):
                        packages += [folder] * (folder not in packages)
                        table[dependency] = _by_path(source if isinstance(source, dict) else {}, folder, package)
            if (after := tomli_w.dumps(manifest)) != before:
                self.manifests[name] = after.encode()
        if self._missing:
            raise InputError(f"{self._root / MANIFEST}: {fetch_first(self._missing, FPM_FETCH)}")
        return self

    def _add_test_drive(self, manifest: Table) -> None:
        """The metapackage stdlib brings it along."""
        named = {name: source for table in dependency_tables(manifest, True) for name, source in table.items()}
        if isinstance(named.get("stdlib"), str) and "test-drive" not in named and self._fetched("test-drive"):
            manifest.setdefault("dev-dependencies", {})
            for table in tables(manifest, "dev-dependencies"):
                table["test-drive"] = {"git": ""}

    def _folder_of(self, name: str, source: Any, package: str, where: str) -> str | None:
        if not isinstance(source, dict):
            return self._vendor(name) if name in _FETCHED_METAPACKAGES else None
        by_path = f'Copy it into the project\'s folder, and name it in {MANIFEST} with {{ path = "FOLDER" }}.'
        if "path" not in source:
            if (folder := self._vendor(name)) is None and "git" not in source:
                raise InputError(
                    f"{where}: the dependency {name!r} needs the network, and a sandbox has none. {by_path}"
                )
            return folder
        folder = joined(package, str(source["path"]))
        if posixpath.isabs(folder):
            folder = posixpath.relpath(folder, self._root)
        if folder.partition("/")[0] == "..":
            raise InputError(f"{where}: the dependency {name!r} lies outside the project's folder. {by_path}")
        if joined(folder, MANIFEST) not in self.files:
            raise InputError(
                f"{where}: the dependency {name!r} has no {MANIFEST} in {folder!r} that travels. If it is a git "
                "submodule, check it out. If git ignores it, bring it back with --exclude '!FOLDER'. "
                "If it is a link, put a copy in its place."
            )
        return folder

    def _fetched(self, name: str) -> Path | None:
        copy = self._root / FETCHED / name
        is_there = _PACKAGE_NAME.fullmatch(name) and os.path.isfile(copy / MANIFEST)
        return copy if is_there and copy.resolve() == copy else None

    def _vendor(self, name: str) -> str | None:
        folder = f"{VENDORED}/{name}"
        if joined(folder, MANIFEST) in self.files:
            return folder
        if copy := self._fetched(name):
            self.files |= _library(copy, folder)
            sizes = {path: found.size for path, found in self.files.items()}
            check_size(sizes, f"{self._root}, with its dependency {name},", TOO_LARGE)
        if joined(folder, MANIFEST) in self.files:
            return folder
        self._missing.append(name)
        return None


def _by_path(source: Table, folder: str, package: str) -> Table:
    if "path" in source and joined(package, str(source["path"])) == folder:
        return source
    kept = {key: value for key, value in source.items() if key not in _WHERE_FROM}
    return {"path": posixpath.relpath(f"/{folder}", f"/{package}"), **kept}


def _library(copy: Path, folder: str) -> dict[str, Found]:
    """A dependency without its own tests and documents."""
    files = Walk(copy, Ignored(), (), None, built_by_fpm=True, prefix=f"{folder}/").run().files
    if not (found := files.get(joined(folder, MANIFEST))):
        return {}
    manifest = read_manifest(found.read(), str(found.source))
    needed = {
        name.partition("/")[0]
        for library in tables(manifest, "library")
        for name in (*folders(library, "source-dir", "src"), *folders(library, "include-dir", "include"))
    }
    spare = tuple(f"{folder}/{name}/" for name in _NOT_OF_THE_LIBRARY if name not in needed)
    return {name: found for name, found in files.items() if not name.startswith(spare)}
