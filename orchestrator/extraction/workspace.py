"""The answer in the files that an agent has changed, in a workspace of ours or anywhere else."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from gauntlet_workers.contract import ChangedFile
from gauntlet_workers.fortran.roles import is_build_file, is_source
from orchestrator.extraction.strategies import Strategy, extract
from orchestrator.files.inputs import MAX_PATCH_CHARS, MAX_PROGRAM_CHARS
from orchestrator.files.markdown import fenced
from orchestrator.files.patterns import TOP, Patterns
from orchestrator.suites.editable import sets_flags
from orchestrator.suites.exported import STATEMENT
from orchestrator.suites.kinds import ProjectTask, Task
from orchestrator.suites.model import Suite
from orchestrator.suites.patches.applying import decoded
from orchestrator.suites.patches.writing import as_patch, link_patch
from orchestrator.suites.start import Start

Changes = Mapping[str, ChangedFile]
_TOO_LARGE = "+" * (MAX_PATCH_CHARS + 1)


def answer_in(changes: Changes | None, task: Task, suite: Suite) -> str:
    """As a response would give it. Blank if there is none. `changes` is None if they were too large to be read."""
    start = task.starting_tree(suite)
    if task.answers_with == "diff":
        return _TOO_LARGE if changes is None else _patch(changes, start)
    file = task.answer_file(suite)
    content = (changes or {}).get(file, ChangedFile()).content
    if not content or len(content) > len(start.files[file]) + MAX_PROGRAM_CHARS:
        return ""
    text = decoded(content)[0].removeprefix("\ufeff")
    return _procedure(text, task, suite) if isinstance(task, ProjectTask) else text


def _procedure(text: str, task: ProjectTask, suite: Suite) -> str:
    """Where more than its own lines have changed, the file is read as a reply that repeats it."""
    assert suite.project is not None
    place, lines = task.replaces, text.split("\n")
    original = decoded(suite.project.files[place.file])[0].removeprefix("\ufeff").split("\n")
    first, stop = place.first_line - 1, len(lines) - len(original) + place.last_line
    if first <= stop and (lines[:first], lines[stop:]) == (original[:first], original[place.last_line :]):
        return "\n".join([*lines[first:stop], ""])
    reply = fenced(text, "fortran")
    return extract(reply, Strategy.AUTO, suite.language, "", place.procedure, task.wanted(suite), cut_off=False)


def _patch(changes: Changes, start: Start) -> str:
    """Runs leave files too. So a new one counts only if it is a source, builds, or is named by a change."""
    left = LeftByRuns(start)
    changes = {path: one for path, one in changes.items() if path != STATEMENT and path not in left}
    code = {path: one for path, one in changes.items() if path in start.files or is_source(path) or is_build_file(path)}
    texts = {
        path: one.content if path in start.editable else start.files.get(path, b"") + b"\n"  # to be dropped and named
        for path, one in code.items()
        if not one.irregular
    }
    named = set(re.findall(rb"[\w.+-]++", b"\n".join(content or b"" for content in texts.values())))
    for path in changes.keys() - code.keys():
        new = changes[path].content or b""
        if path in start.editable and (PurePosixPath(path).name.encode() in named or sets_flags(new)):
            texts[path] = new
    executable = [path for path in texts if changes[path].executable]
    irregular = (link_patch(path) for path in sorted(code) if code[path].irregular)
    return (as_patch(start.files, texts, executable) + "".join(irregular))[: len(_TOO_LARGE)]


class LeftByRuns:
    """The new files that are no part of an answer, whatever they hold."""

    def __init__(self, start: Start) -> None:
        self._start, self._folders = start, {PurePosixPath(path).parent for path in start.files}
        self._folders |= {outer for folder in self._folders for outer in folder.parents}
        self._ignored = Patterns(TOP, (start.files.get(".gitignore") or b"").decode(errors="replace").splitlines())

    def __contains__(self, path: str) -> bool:
        start = self._start
        if path in start.files:
            return False
        is_ignored = PurePosixPath(path).parent not in self._folders and bool(self._ignored.has(path))
        return is_ignored or path in start.project.links or start.editable.is_generated(path)
