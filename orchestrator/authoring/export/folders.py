"""A folder for each change task: its starting tree as a git repository of one commit, and its statement.

Nothing in one tells where a fault is. It has no built file, and all its files have one time.
"""

import json
import os
import posixpath
import stat
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files as package_files
from pathlib import Path

from dulwich.index import commit_tree, index_entry_from_stat
from dulwich.object_store import MemoryObjectStore
from dulwich.objects import Blob, Commit
from dulwich.repo import Repo

from gauntlet_workers.contract import STDOUT, Project
from gauntlet_workers.errors import InputError
from orchestrator.files.folders import check_destination, new_folder
from orchestrator.generation.task_text import requirements
from orchestrator.suites.exported import STAMP, STATEMENT, TOOLS, folder_name, stamp_of
from orchestrator.suites.kinds import ChangeTask, Task
from orchestrator.suites.model import Suite

_TIME = 1_577_836_800  # the start of 2020
_COPIED = {
    "check.py": ("orchestrator.authoring.export", "check.py.txt"),
    "run_text.py": ("gauntlet_workers.grading", "run_text.py"),
    "project_run.py": ("fortran_gauntlet_data.images.sandbox", "project_run.py"),
    "project_netcdf.py": ("fortran_gauntlet_data.images.sandbox", "project_netcdf.py"),
}


def export_folders(suite: Suite, tasks: Sequence[Task], out: Path, on_progress: Callable[[int, int], None]) -> int:
    """Gives how many of the tasks are change tasks, and so have been written."""
    own = [task for task in tasks if isinstance(task, ChangeTask) and not task.left_out]
    if not own:
        raise InputError(
            f"{suite.name} has no such task whose answer is a change to a project. `suites make` makes them with "
            "--kind speed, modernise, bug or history."
        )
    check_destination(out)
    with new_folder(out) as draft:
        for done, task in enumerate(own):
            on_progress(done, len(own))
            _write(draft / folder_name(task.id), suite, task)
    return len(own)


def _write(folder: Path, suite: Suite, task: ChangeTask) -> None:
    start = task.starting_tree(suite)
    project, executable = start.project, {*start.project.executable, *start.made.executable}
    files = {
        **start.files,
        **_tools(project, task),
        STATEMENT: _statement(suite, task),
        STAMP: stamp_of(start).encode(),
    }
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


def _statement(suite: Suite, task: ChangeTask) -> bytes:
    how = (
        f"Change the files in this folder. `python3 {TOOLS}/check.py` builds the project and checks all that is shown."
    )
    if suite.project and suite.project.runs:
        how += f" The shown run's right output is in `{TOOLS}/expected`."
    told = requirements(suite, task, with_files=False).values()
    return "\n\n".join([f"# {task.id}", task.task, *told, f"{how}\n"]).encode()


def _tools(project: Project, task: ChangeTask) -> dict[str, bytes]:
    shown = project.runs[0] if project.runs else None
    about = {
        "builds": int(bool(project.build)),
        "commands": [command for command in (project.build, project.test) if command],
        "environment": {"OMP_NUM_THREADS": str(task.threads or 1), "USER": "sandbox", "LC_ALL": "C"},
        "run": shown and shown.model_dump(mode="json"),
    }
    found = {name: package_files(package).joinpath(file).read_bytes() for name, (package, file) in _COPIED.items()}
    found["task.json"] = json.dumps(about).encode()
    for name, expected in shown.texts.items() if shown else ():
        lines = "".join(f"{line}\n" for line, _ in expected.lines)
        found["expected/stdout" if name == STDOUT else f"expected/files/{name}"] = lines.encode()
    return {f"{TOOLS}/{name}": content for name, content in found.items()}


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
