"""The copy of a code base that a suite folder holds."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import Field

from gauntlet_workers.contract import Expected, Frozen, Project, Regex
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs

MAX_BYTES = 128 << 20
MAX_FILES = 20_000


class _RunKeys(Frozen):
    command: str
    expected_file: str
    status: int = 0
    ignore: tuple[Regex, ...] = ()


class _ExpectedKeys(Frozen):
    texts: dict[str, Expected] = Field(default_factory=dict)
    digests: dict[str, str] = Field(default_factory=dict)
    sizes: dict[str, int] = Field(default_factory=dict)


class _ProjectKeys(Frozen):
    folder: str
    test: str | None = None
    runs: tuple[_RunKeys, ...] = ()
    hidden: tuple[str, ...] = ()
    generated: tuple[str, ...] = ()
    executable: tuple[str, ...] = ()  # listed, since a copy by zip or by Windows loses the files' modes
    links: dict[str, str] = Field(default_factory=dict)  # for the same reason
    build: str | None = None
    rebuild: str | None = None
    incremental: bool = True


def read_project(written: Any, suite_file: Path) -> Project:
    where = f"{suite_file}: project"
    keys = inputs.validate(_ProjectKeys, written, where)
    folder = suite_file.parent / keys.folder
    if keys.test is None and not (keys.runs and keys.build):
        raise InputError(f"{where}: nothing would judge an answer. Give `test`, or `build` and `runs`.")
    if not folder.is_dir():
        raise InputError(f"{where}: there is no folder {folder}. Copy the whole of the suite's folder.")
    paths = sorted(Path(parent, name) for parent, folders, names in os.walk(folder) for name in (*names, *folders))
    if odd := [path for path in paths if path.is_symlink() or not (path.is_file() or path.is_dir())]:
        raise InputError(f"{where}: {odd[0]} is a link, or no plain file. Put a copy in its place.")
    sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in paths if path.is_file()}
    check_size(sizes, str(folder), "Remove what the tests do not need.")
    if taken := [name for name in keys.links if os.path.lexists(folder / name)]:
        raise InputError(f"{where}: {taken[0]} is one of `links`, and is also in {folder}. Keep one.")
    files = {name: inputs.read_bytes(folder / name) for name in sizes}
    if lacking := [name for name in keys.hidden if name not in files]:
        raise InputError(f"{where}: {lacking[0]} is `hidden`, and is not in {folder}.")
    runs = [_read_run(run, suite_file.parent) for run in keys.runs]
    return inputs.validate(Project, {**keys.model_dump(exclude={"folder"}), "files": files, "runs": runs}, where)


def _read_run(keys: _RunKeys, folder: Path) -> dict[str, Any]:
    path = folder / keys.expected_file
    documents = [document for _, document in inputs.read_records(path, whole=True)]
    expected = inputs.validate(_ExpectedKeys, documents[0] if len(documents) == 1 else documents, inputs.display(path))
    if not expected.texts and not expected.digests:
        raise InputError(f"{path} expects nothing, so every answer would pass. Make the suite again.")
    return {**keys.model_dump(exclude={"expected_file"}), **dict(expected)}


def check_size(sizes: dict[str, int], name: str, remedy: str) -> None:
    total = sum(sizes.values())
    if total > MAX_BYTES or len(sizes) > MAX_FILES:
        by_size = total > MAX_BYTES
        largest = _largest(sizes if by_size else dict.fromkeys(sizes, 1), by_size)
        raise InputError(
            f"{name} has {len(sizes):,} files of {total / 2**20:,.1f} MiB in all, and a project may have "
            f"{MAX_FILES:,} files of {MAX_BYTES >> 20} MiB. Most is in {largest}. {remedy}"
        )


def _largest(weights: dict[str, int], by_size: bool, folder: str = "") -> str:
    """The three largest in a folder, and within the first of those its own."""
    tops = Counter[str]()
    for path, weight in weights.items():
        if path.startswith(folder):
            tops[folder + path.removeprefix(folder).partition("/")[0]] += weight
    shown = [f"{top} ({f'{n / 2**20:,.1f} MiB' if by_size else f'{n:,} files'})" for top, n in tops.most_common(3)]
    first = f"{tops.most_common(1)[0][0]}/"
    has_folders = not folder and any(path.startswith(first) and path.count("/") > 1 for path in weights)
    return ", ".join(shown) + (f"; within {first}, in {_largest(weights, by_size, first)}" if has_folders else "")
