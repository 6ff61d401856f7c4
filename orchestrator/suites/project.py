"""The copy of a code base that a suite folder holds."""

import os
from pathlib import Path
from typing import Any

from gauntlet_workers.contract import Frozen, Project
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs

MAX_BYTES = 16 << 20
MAX_FILES = 1500  # a sandbox holds 4,096, and a build adds its own


class _ProjectKeys(Frozen):
    folder: str
    test: str
    executable: tuple[str, ...] = ()  # listed, since a copy by zip or by Windows loses the files' modes
    incremental: bool = True


def read_project(written: Any, suite_file: Path) -> Project:
    where = f"{suite_file}: project"
    keys = inputs.validate(_ProjectKeys, written, where)
    folder = suite_file.parent / keys.folder
    if not folder.is_dir():
        raise InputError(f"{where}: there is no folder {folder}. Copy the whole of the suite's folder.")
    paths = sorted(Path(parent, name) for parent, folders, names in os.walk(folder) for name in (*names, *folders))
    if odd := [path for path in paths if path.is_symlink() or not (path.is_file() or path.is_dir())]:
        raise InputError(f"{where}: {odd[0]} is a link, or no plain file. Put a copy in its place.")
    sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in paths if path.is_file()}
    check_size(sizes, str(folder), "Remove what the tests do not need.")
    files = {name: inputs.read_bytes(folder / name) for name in sizes}
    return inputs.validate(Project, {"files": files, **keys.model_dump(exclude={"folder"})}, where)


def check_size(sizes: dict[str, int], name: str, remedy: str) -> None:
    total = sum(sizes.values())
    if total > MAX_BYTES or len(sizes) > MAX_FILES:
        tops: dict[str, int] = {}
        for path, size in sizes.items():
            top = path.partition("/")[0]
            tops[top] = tops.get(top, 0) + (size if total > MAX_BYTES else 1)
        largest = ", ".join(sorted(tops, key=lambda top: -tops[top])[:3])
        raise InputError(
            f"{name} has {len(sizes):,} files of {total / 2**20:,.1f} MiB in all, and a project may have "
            f"{MAX_FILES:,} files of {MAX_BYTES >> 20} MiB. Most is in {largest}. {remedy}"
        )
