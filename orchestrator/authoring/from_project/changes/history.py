"""`--kind history`: the project's own commits whose tests fail before them and pass after."""

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from dulwich.diff_tree import tree_changes
from dulwich.errors import NotGitRepository
from dulwich.object_store import iter_tree_contents
from dulwich.objects import Commit
from dulwich.repo import Repo

from gauntlet_workers.contract import Project, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.project_names import is_fortran, looks_like_a_test
from gauntlet_workers.fortran.roles import is_build_file, is_document, is_source
from orchestrator.authoring.from_project.changes.bench import Bench, Chosen
from orchestrator.authoring.from_project.changes.symptoms import symptom
from orchestrator.authoring.from_project.collect import collect
from orchestrator.authoring.from_project.dependencies import FETCHED
from orchestrator.authoring.from_project.objections import Why
from orchestrator.authoring.from_project.procedures import LeftOut
from orchestrator.authoring.from_project.sources import is_test
from orchestrator.dispatch.dispatcher import Life
from orchestrator.files import inputs
from orchestrator.files.markdown import fenced
from orchestrator.reports.text import clipped
from orchestrator.suites.editable import Editable
from orchestrator.suites.kinds import ChangeTask
from orchestrator.suites.patches.applying import PatchError
from orchestrator.suites.patches.writing import as_patch
from orchestrator.suites.secret_scan import blanked, secrets_in

_MOST_COMMITS = 5000
_TESTS_CHARS = 30_000
_TRAILER = re.compile(r"(?im)^[\w-]+-by: .*\n?")


def tasks(bench: Bench) -> Chosen:
    """The newest first."""
    with _repository(bench.folder) as repository:
        history = _History(repository, bench)
        commits = list(history.commits())
        found = bench.stages.each(
            "trying commits", map(history.task, commits), len(commits), lambda one: isinstance(one, ChangeTask)
        )
    kept = [one for one in found if isinstance(one, ChangeTask)]
    left_out = [one for one in found if isinstance(one, LeftOut)]
    return Chosen("Commits that change sources and tests", kept, len(kept), left_out, len(commits) - len(found))


def require_repository(folder: Path) -> None:
    _repository(folder).close()


def _repository(folder: Path) -> Repo:
    """git itself is never run, since a repository's config can make it run any command."""
    try:
        (repository := Repo.discover(folder.resolve())).head()
    except (NotGitRepository, KeyError, OSError, ValueError) as error:
        raise InputError(f"--kind history needs a git repository with commits, and {folder} is in none.") from error
    return repository


class _History:
    def __init__(self, repository: Repo, bench: Bench) -> None:
        self._repository, self._bench, self._project = repository, bench, bench.tests.project
        self._built = " ".join(bench.passed.generated)  # the names of objects, which hold those of their sources
        inner = bench.folder.resolve().relative_to(Path(repository.path).resolve())
        self._prefix = "".join(f"{part}/" for part in inner.parts)

    def commits(self) -> Iterator[Commit]:
        store = self._repository.object_store
        for commit in (entry.commit for entry in self._repository.get_walker(max_entries=_MOST_COMMITS)):
            if len(commit.parents) == 1 and commit.parents[0] in store:
                changes = tree_changes(store, self._parent(commit).tree, commit.tree)
                names = [os.fsdecode(entry.path) for one in changes if (entry := one.new or one.old)]
                paths = [name.removeprefix(self._prefix) for name in names if name.startswith(self._prefix)]
                tests = set(filter(self._is_test, paths))
                if tests and any(is_fortran(p) and p not in tests and self._bench.only.has_file(p) for p in paths):
                    yield commit

    def task(self, commit: Commit) -> Life[ChangeTask | LeftOut]:
        name, tests = commit.id.decode()[:7], self._bench.tests
        try:
            task, of_tests, fixed = self._draft(commit, f"history-{name}")
            requests = [tests.request(task, task.reference or "", what) for what in ("after it", "after it, again")]
        except InputError as error:
            return LeftOut(name, "", 0, Why.NOT_TAKEN, str(error).partition("\n")[0])
        if (yield requests[0]).verdict is not Verdict.PASSED:
            return LeftOut(name, "", 0, Why.FAILS_AFTER)
        if (before := (yield tests.of_start(task, "before it"))).verdict is Verdict.PASSED:
            return LeftOut(name, "", 0, Why.PASSES_BEFORE)
        if before.verdict is not Verdict.COMPILE_ERROR:
            again = (yield tests.of_start(task, "before it, again")), (yield requests[1])
            if [one.verdict is Verdict.PASSED for one in again] != [False, True]:
                return LeftOut(name, "", 0, Why.UNFIT)
        written = Project(files={"message": commit.message})
        message = _TRAILER.sub(
            "", blanked(written, secrets_in(written)).files["message"].decode(errors="replace")
        ).strip()
        told = [
            f"Make this change to the project:\n{fenced(message, 'text')}",
            f"Its tests are in place already. They have changed so:\n{fenced(clipped(of_tests, _TESTS_CHARS), 'diff')}",
            f"They now fail:\n{fenced(symptom(before), 'text')}",
        ]
        return self._bench.with_statement(task, told, fixed, fill=True)

    def _draft(self, commit: Commit, task_id: str) -> tuple[ChangeTask, str, list[str]]:
        """With the change to the tests, and the files that the fix changes. The start has all else of the commit."""
        project = self._project
        before, after = (self._collected(one) for one in (self._parent(commit), commit))
        editable = Editable(project, {**before.files, **after.files}, (), with_build=False)
        changed = {path for path in {*before.files, *after.files} if before.files.get(path) != after.files.get(path)}
        fixed = sorted(path for path in changed if path in editable)
        start = {path: content for path, content in after.files.items() if path not in fixed}
        start |= {path: before.files[path] for path in fixed if path in before.files}
        start |= {path: project.files[path] for path in project.hidden}
        texts = {path: start.get(path) for path in {*start, *project.files}}
        binary = {path for path, new in texts.items() if new and b"\0" in new + project.files.get(path, b"")}
        texts = {path: new for path, new in texts.items() if path not in binary}  # those stay as they are today
        patch = as_patch(project.files, texts, after.executable, brief=True)
        reference = as_patch(start, {path: after.files.get(path) for path in fixed})
        if max(len(patch), len(reference)) > inputs.MAX_PATCH_CHARS:
            raise PatchError("from today's tree to it is too large")
        tests = [path for path in changed.difference(fixed, project.hidden) if self._is_test(path) and path in start]
        tests.sort(key=lambda path: (not is_source(path), Path(path).name not in self._built, path))
        of_tests = "".join(as_patch(before.files, {path: start[path]}) for path in tests if not is_build_file(path))
        task = ChangeTask(id=task_id, task="", start=patch, reference=reference, tags=("history",))
        return task, of_tests, [path for path in fixed if not is_document(path)]

    def _is_test(self, path: str) -> bool:
        return is_test(path, self._project) or looks_like_a_test(path, b"")

    def _parent(self, commit: Commit) -> Commit:
        parent = self._repository[commit.parents[0]]
        assert isinstance(parent, Commit)
        return parent

    def _collected(self, commit: Commit) -> Project:
        """As today's folder was, and with the dependencies that have been fetched into that."""
        recipe, root, store = self._bench.stages.recipe, self._bench.folder, self._repository.object_store
        with tempfile.TemporaryDirectory() as temporary:
            fetched = [root / FETCHED, *root.glob("subprojects/*/"), *root.glob("*/_deps/*-src")]
            for name, mode, blob in iter_tree_contents(store, commit.tree):
                path = os.fsdecode(name).removeprefix(self._prefix)
                if not os.fsdecode(name).startswith(self._prefix) or {"", "..", ".git"} & {*path.split("/")}:
                    continue
                if stat.S_ISREG(mode) and blob in store:
                    (file := Path(temporary, path)).parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(store[blob].as_raw_string())
                    file.chmod(mode & 0o755 | 0o600)
                elif stat.S_IFMT(mode) == stat.S_IFDIR | stat.S_IFLNK:  # a submodule
                    fetched.append(root / path)
            for folder in fetched:
                if folder.is_dir() and not (copy := Path(temporary, folder.relative_to(root))).exists():
                    shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            try:
                return collect(Path(temporary), recipe.test, recipe.exclude, None, recipe.build).project
            except InputError as error:
                raise InputError(str(error).replace(f"{temporary}/", "").replace(temporary, "the commit")) from error
