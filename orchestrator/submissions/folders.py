"""Answers as exported folders, in which any tool or person has worked. They are untrusted, and only read."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from gauntlet_workers.contract import ChangedFile
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.roles import PATTERNS
from orchestrator.extraction.workspace import LeftByRuns, answer_in
from orchestrator.records.samples import Form, Sample
from orchestrator.suites.exported import STAMP, folder_name
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

if TYPE_CHECKING:
    import changed_files
else:
    from fortran_gauntlet_data.images.sandbox import changed_files

UNCONFINED = (
    "The folders were changed outside any sandbox of ours, so whoever did that may have seen other tasks' folders, the "
    "suite or the original project. Such a model is labelled as unconfined."
)


def read_folder(folder: Path, model: str, suite: Suite) -> Iterator[Sample]:
    """One sample for each task that has a folder in it. It may also be one task's own."""
    tasks = {folder_name(task.id): task for task in suite.tasks}
    found = {name: folder / name for name in tasks if (folder / name).is_dir()}
    if (folder / STAMP).is_file() and folder.resolve().name in tasks:
        found = {folder.resolve().name: folder}
    if not found:
        raise InputError(
            f"{folder} is a folder, and holds no folder of a task of {suite.name}. Give a file of responses, a Harbor "
            "job, or what `orchestrator suites export` has written."
        )
    for name, own in found.items():
        answer = answer_in_folder(own, tasks[name], suite)
        yield Sample(f"{model} (unconfined)", suite.name, tasks[name].id, 0, Form.PROGRAM, answer)


def answer_in_folder(folder: Path, task: Task, suite: Suite) -> str:
    start = task.starting_tree(suite)
    files = changed_files.ChangedFiles(str(folder), *PATTERNS, LeftByRuns(start).__contains__, _raise)
    try:
        if _stamp(folder / STAMP) not in (b"", start.stamp.encode()):
            raise InputError(f"{folder} was exported from another suite, or another version of {suite.name}.")
        found = files.start_with(start.files).scan()
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}.") from error
    except changed_files.TooLargeError:
        return answer_in(None, task, suite)
    return answer_in({path: ChangedFile.of(*one) for path, one in found.items()}, task, suite)


def _stamp(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(100).strip()


def _raise(error: OSError) -> None:
    raise error
