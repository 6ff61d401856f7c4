"""Answers as exported folders, in which any tool or person has worked. They are untrusted, and only read."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.roles import is_build_file, is_source
from orchestrator.files import inputs
from orchestrator.files.patterns import Patterns
from orchestrator.records.samples import Form, Sample
from orchestrator.suites.editable import sets_flags
from orchestrator.suites.exported import STAMP, STATEMENT, folder_name, stamp_of
from orchestrator.suites.kinds.change import MAX_CHANGED_FILES, ChangeTask, Start
from orchestrator.suites.model import Suite
from orchestrator.suites.patches.writing import as_patch, link_patch

UNCONFINED = (
    "The folders were changed outside any sandbox of ours, so whoever did that may have seen other tasks' folders, the "
    "suite or the original project. Such a model is labelled as unconfined."
)
_OF_A_BUILD = {"CMakeCache.txt", "meson-private", "CMakeFiles", "cache.toml", "pyvenv.cfg"}
_MOST_OTHER_BYTES = 1 << 18
_TOO_LARGE = "+" * (inputs.MAX_PATCH_CHARS + 1)


def read_folder(folder: Path, model: str, suite: Suite) -> Iterator[Sample]:
    """One sample for each task that has a folder in it. It may also be one task's own."""
    tasks = {folder_name(task.id): task for task in suite.tasks if isinstance(task, ChangeTask)}
    if not tasks:
        raise InputError(f"{folder} is a folder, and {suite.name} has no change task. Give a file of responses.")
    found = {name: folder / name for name in tasks if (folder / name).is_dir()}
    if (folder / STAMP).is_file() and folder.resolve().name in tasks:
        found = {folder.resolve().name: folder}
    if not found:
        raise InputError(
            f"{folder} holds no folder of a task of {suite.name}. `orchestrator suites export` makes them."
        )
    for name, own in found.items():
        start = tasks[name].starting_tree(suite)
        try:
            if (stamp := _read(own, STAMP, 100)) and stamp.strip() != stamp_of(start).encode():
                raise InputError(f"{own} was exported from another suite, or another version of {suite.name}.")
            patch = _patch_of(own, start)
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}.") from error
        yield Sample(f"{model} (unconfined)", suite.name, tasks[name].id, 0, Form.PROGRAM, patch)


def _patch_of(folder: Path, start: Start) -> str:
    """Runs leave files too. So a new one counts only if it is a source, builds, or is named by a change."""
    entries = dict(_entries(folder, start))
    links = [path for path, status in entries.items() if stat.S_ISLNK(status.st_mode)]
    changes: dict[str, bytes | None] = {path: None for path in start.files if path not in entries}
    entries.pop(STATEMENT, None)  # ours, even where the project has one
    others, room = [], inputs.MAX_PATCH_CHARS
    for path, status in entries.items():
        old = start.files.get(path)
        if not stat.S_ISREG(status.st_mode) or (old is None and not (is_source(path) or is_build_file(path))):
            others.append(path)
        elif (new := _read(folder, path, len(old or b"") + room + 1)) != old:
            changes[path] = new if path in start.editable else (old or b"") + b"\n"  # to be dropped and named
            room -= max(0, len(changes[path] or b"") - len(old or b""))
        if room < 0 or len(changes) > MAX_CHANGED_FILES:
            return _TOO_LARGE
    named = set(re.findall(rb"[\w.+-]++", b"\n".join(content or b"" for content in changes.values())))
    for path in [one for one in others if one not in start.files and entries[one].st_size < _MOST_OTHER_BYTES][:1000]:
        new = _read(folder, path, _MOST_OTHER_BYTES) or b"\0"
        if b"\0" not in new and path in start.editable and (Path(path).name.encode() in named or sets_flags(new)):
            changes[path] = new
    executable = [path for path in changes if path in entries and entries[path].st_mode & stat.S_IXUSR]
    new_links = (link_patch(path) for path in links if path in start.files or is_source(path) or is_build_file(path))
    return (as_patch(start.files, changes, executable) + "".join(new_links))[: len(_TOO_LARGE)]


def _entries(folder: Path, start: Start) -> Iterator[tuple[str, os.stat_result]]:
    """No link is followed."""
    known = {str(parent) for path in start.files for parent in Path(path).parents}
    bare = known - {str(parent) for path in filter(is_source, start.files) for parent in Path(path).parents}
    ignored = Patterns(folder, (start.files.get(".gitignore") or b"").decode(errors="replace").splitlines())
    for parent, folders, names in os.walk(folder, onerror=_raise):
        inner = Path(parent).relative_to(folder)
        if str(inner) not in known and _OF_A_BUILD.intersection(folders + names):
            folders[:], names = [], []
        elif str(inner) in bare and any(name.endswith(".o") for name in names):  # a build has made the sources here
            names = [name for name in names if not is_source(name)]
        folders[:] = [name for name in folders if name[0] != "." or str(inner / name) in known]
        for path in (str(inner / name) for name in sorted(names)):
            is_new = path not in start.files
            if not is_new or (_may_be_new(path, start) and not (ignored.has(path) and str(inner) not in known)):
                yield path, (folder / path).lstat()


def _may_be_new(path: str, start: Start) -> bool:
    is_fit = path.isprintable() and len(path.encode()) <= 200 and path != STATEMENT and path not in start.project.links
    return is_fit and not start.editable.is_generated(path)


def _read(folder: Path, path: str, most_bytes: int) -> bytes | None:
    """None unless it is a plain file."""
    if (folder / path).is_symlink() or not (folder / path).is_file():
        return None
    with (folder / path).open("rb") as file:
        return file.read(most_bytes)


def _raise(error: OSError) -> None:
    raise error
