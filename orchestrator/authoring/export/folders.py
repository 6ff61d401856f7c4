"""A folder for each task: its starting tree as a git repository of one commit, and its statement.

Nothing in one tells where a fault is. It has no built file, and all its files have one time.
"""

import os
import posixpath
import stat
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from dulwich.index import commit_tree, index_entry_from_stat
from dulwich.object_store import MemoryObjectStore
from dulwich.objects import Blob, Commit
from dulwich.repo import Repo

from gauntlet_workers.errors import InputError
from orchestrator.files.folders import check_destination, new_folder
from orchestrator.generation.prompts import statement_for
from orchestrator.suites.exported import STAMP, STATEMENT, folder_name, tools
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

_TIME = 1_577_836_800  # the start of 2020
Writer = Callable[[Path, Suite, Task], None]


def export(
    suite: Suite, tasks: Sequence[Task], out: Path, write: Writer, on_progress: Callable[[int, int], None]
) -> int:
    """Gives how many of the tasks can be judged, and so have been written."""
    if not (own := [task for task in tasks if not task.left_out]):
        raise InputError(f"each of these tasks of {suite.name} is left out, so there is nothing to write.")
    check_destination(out)
    with new_folder(out) as draft:
        for done, task in enumerate(own):
            on_progress(done, len(own))
            write(draft / folder_name(task.id), suite, task)
    return len(own)


def write_folder(folder: Path, suite: Suite, task: Task) -> None:
    start = task.starting_tree(suite)
    project, executable = start.project, {*start.project.executable, *start.made.executable}
    ours = {**tools(project, task), STATEMENT: f"# {task.id}\n\n{statement_for(suite, task)}\n", STAMP: start.stamp}
    files = start.files | {name: text.encode() for name, text in ours.items()}
    links = {
        name: os.fsencode(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{name}")))
        for name, target in project.links.items()
        if name not in files
    }
    for name in sorted({*files, *links}):
        if ".git" in name.lower().split("/") or any(str(one) in links for one in Path(name).parents):
            raise InputError(f"{suite.name}: the project's file {name} cannot be written into a repository.")
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name in links:
            path.symlink_to(os.fsdecode(links[name]))
        else:
            path.write_bytes(files[name])
            path.chmod(path.stat().st_mode | 0o111 * (name in executable))
    for path in (*folder.rglob("*"), folder):
        os.utime(path, (_TIME, _TIME), follow_symlinks=False)
    _commit(folder, files | links, project.generated)


def _commit(folder: Path, files: Mapping[str, bytes], ignored: Sequence[str]) -> None:
    with Repo.init(folder, default_branch=b"main") as repository:
        store, index, entries = MemoryObjectStore(), repository.open_index(), []
        for name, content in files.items():
            store.add_object(blob := Blob.from_string(content))
            status = (folder / name).lstat()
            mode = stat.S_IFLNK if stat.S_ISLNK(status.st_mode) else 0o100755 if status.st_mode & 0o100 else 0o100644
            index[os.fsencode(name)] = index_entry_from_stat(status, blob.id, mode)
            entries.append((os.fsencode(name), blob.id, mode))
        commit = Commit()
        commit.tree, commit.message = commit_tree(store, entries), b"The starting tree\n"
        commit.author = commit.committer = b"Fortran Gauntlet <>"
        commit.author_time = commit.commit_time = _TIME
        commit.author_timezone = commit.commit_timezone = 0
        store.add_object(commit)
        repository.object_store.add_objects([(store[name], None) for name in sorted(store)])
        repository.refs[b"refs/heads/main"] = commit.id  # type: ignore[index]
        index.write()
    (folder / ".git" / "info" / "exclude").write_text("".join(f"{line}\n" for line in ignored), encoding="utf-8")
