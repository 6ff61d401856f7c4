"""Which files of a folder travel, and under which names. The folder is untrusted, and is only read."""

import os
import re
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from gauntlet_workers.contract import DataFileName
from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.ignored import Ignored
from orchestrator.authoring.from_project.left_behind import is_history, why_not_file, why_not_folder
from orchestrator.files.patterns import Patterns
from orchestrator.suites.project import MAX_FILES, check_size

KEEP = ".keep"  # stands for an empty folder
EXCLUDED, IGNORED = "excluded", "ignored by git"
TOO_LARGE = "Leave out what the tests do not need with --exclude PATTERN."

_NAME = TypeAdapter(DataFileName)
_PROJECT_KEY = re.compile(rb"""^["']?project["']?\s*:""", re.MULTILINE)
_MAX_SUITE_BYTES = 64 << 20


class LeftBehind(NamedTuple):
    path: str  # printable, and with a slash at the end of a folder's
    reason: str


class Found(NamedTuple):
    source: Path | None  # None for KEEP, and for a link to what a build will make
    size: int = 0
    executable: bool = False
    target: str | None = None  # of a link, by its name in the project

    def read(self) -> bytes:
        if self.source is None:
            return b""
        try:
            with self.source.open("rb") as file:
                return file.read(self.size)
        except OSError as error:
            raise InputError(f"cannot read {self.source}: {error.strerror}.") from error


class Walk:
    """`files` and `left_behind` are named from `prefix`. An `exclude` pattern with `!` brings back what it matches."""

    def __init__(
        self, root: Path, rules: Ignored, exclude: Sequence[str], out: Path | None, built_by_fpm: bool, prefix: str = ""
    ) -> None:
        self.files: dict[str, Found] = {}
        self.left_behind: list[LeftBehind] = []
        self._root, self._out, self._built_by_fpm, self._prefix = root, out, built_by_fpm, prefix
        self._exclude = Patterns(root, exclude)
        self._folders: dict[Path, list[Path]] = {}  # what is kept of each
        self._plain: dict[Path, Found] = {}
        self._rules = rules

    def run(self) -> "Walk":
        """Links come second, since one travels only if its target does."""
        self._survey(self._root, self._rules, brought_back=False)
        self._place_folder(self._root, self._root, (), linked=False)
        self.left_behind.sort()
        return self

    def _name(self, path: Path) -> str:
        return self._prefix + path.relative_to(self._root).as_posix()

    def _leave(self, path: Path, reason: str, is_folder: bool = False) -> None:
        name = self._name(path)
        shown = name if name.isprintable() else ascii(name)[1:-1]
        self.left_behind.append(LeftBehind(shown + "/" * is_folder, reason))

    def _survey(self, folder: Path, rules: Ignored, brought_back: bool) -> None:
        paths, rules, kept = sorted(folder.iterdir()), rules.within(folder), []
        for path in paths:
            is_folder = False
            try:
                status = path.lstat()
                is_folder = stat.S_ISDIR(status.st_mode)
                excluded = self._exclude.match(path, is_folder)
                wanted = excluded is False or (brought_back and not excluded)
                reason = self._barred(path, status.st_mode) or (EXCLUDED if excluded else None)
                reason = reason or (None if wanted else self._unwanted(path, status.st_mode, rules))
                if reason == IGNORED and is_folder and _is_subproject(path):
                    reason = None
                    self._survey(path, Ignored(), wanted)
                elif reason is None and is_folder:
                    self._survey(path, rules, wanted)
                elif reason is None and stat.S_ISREG(status.st_mode):
                    self._plain[path] = Found(path, status.st_size, bool(status.st_mode & stat.S_IXUSR))
                    self._stop_if_far_too_many()
            except OSError as error:
                reason = f"cannot be read ({error.strerror})"
            if reason:
                self._leave(path, reason, is_folder)
            else:
                kept.append(path)
        self._folders[folder] = kept

    def _barred(self, path: Path, mode: int) -> str | None:
        """No pattern brings these back."""
        if is_history(path, stat.S_ISDIR(mode)):
            return "version control"
        if path == self._out or (stat.S_ISDIR(mode) and _is_made_suite(path)):
            return "a suite's folder"
        if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
            return "not a plain file"
        return _bad_name(self._name(path))

    def _unwanted(self, path: Path, mode: int, rules: Ignored) -> str | None:
        if rules.ignores(path, stat.S_ISDIR(mode)):
            return IGNORED
        if stat.S_ISDIR(mode):
            return why_not_folder(path, self._built_by_fpm)
        return why_not_file(path) if stat.S_ISREG(mode) and len(self._plain) <= MAX_FILES else None

    def _stop_if_far_too_many(self) -> None:
        if len(self._plain) > 2 * MAX_FILES:
            sizes = {self._name(path): found.size for path, found in self._plain.items()}
            check_size(sizes, f"{self._root}, as far as it was read,", TOO_LARGE)

    def _place_folder(self, folder: Path, seen_as: Path, above: tuple[Path, ...], linked: bool) -> None:
        before = len(self.files)
        for path in self._folders[folder]:
            self._place(path, seen_as / path.name, (*above, folder), linked)
        if len(self.files) == before and above and not _bad_name(keep := self._name(seen_as / KEEP)):
            self.files[keep] = Found(None)
        if linked and max(len(self.files) - len(self._plain), len(self.left_behind) // 100) > MAX_FILES:
            # Links to folders of links multiply without bound.
            check_size({name: found.size for name, found in self.files.items()}, str(self._root), TOO_LARGE)
            raise InputError(f"{self._root} has too many links to folders. {TOO_LARGE}")

    def _place(self, path: Path, seen_as: Path, above: tuple[Path, ...], linked: bool) -> None:
        target = path if path in self._plain or path in self._folders else Path(os.path.realpath(path))
        is_folder = target in self._folders
        if linked and self._exclude.match(seen_as, is_folder):
            self._leave(seen_as, EXCLUDED, is_folder)
        elif linked and (reason := _bad_name(self._name(seen_as))):
            self._leave(seen_as, reason, is_folder)
        elif target in self._plain:
            link = None if target == seen_as else self._name(target)
            self.files[self._name(seen_as)] = self._plain[target]._replace(target=link)
        elif not target.is_relative_to(self._root):
            self._leave(seen_as, "a link that leaves the folder")
        elif not is_folder and _may_be_built(target) and not _bad_name(self._name(target)):
            self.files[self._name(seen_as)] = Found(None, target=self._name(target))
        elif not is_folder:
            self._leave(seen_as, "a link to what is left behind" if os.path.exists(target) else "a broken link")
        elif any(folder.is_relative_to(target) for folder in above):
            self._leave(seen_as, "a link that makes a loop")
        else:
            self._place_folder(target, seen_as, above, linked or target != path)


def _is_subproject(folder: Path) -> bool:
    """Meson fetches dependencies into the project's own folder, where git is told to ignore them."""
    return folder.parent.name == "subprojects" and os.path.isfile(folder / "meson.build")


def _may_be_built(target: Path) -> bool:
    return not os.path.lexists(target) or (os.access(target, os.X_OK) and target.is_file())


def _bad_name(name: str) -> str | None:
    try:
        _NAME.validate_python(name)
    except ValidationError:
        return "its name is too long or not printable"
    return None


def _is_made_suite(folder: Path) -> bool:
    """It holds a whole copy of a project."""
    file = folder / "suite.yaml"
    if not os.path.isfile(file) or file.is_symlink():
        return False
    with file.open("rb") as opened:
        return _PROJECT_KEY.search(opened.read(_MAX_SUITE_BYTES)) is not None
