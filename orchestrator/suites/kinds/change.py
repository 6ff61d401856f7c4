"""A task whose answer is any change to a starting tree. The suite's project's tests and runs judge it."""

import threading
from typing import TYPE_CHECKING, ClassVar, Self

from cachetools import LRUCache, cached

from gauntlet_workers.contract import (
    Answer,
    DataFileName,
    Edit,
    Language,
    Modernisation,
    Project,
    Result,
    Tests,
)
from gauntlet_workers.fortran.roles import is_build_file, is_document, is_source
from gauntlet_workers.grading.changes import dropped_in_words
from orchestrator.files.inputs import MAX_PATCH_CHARS
from orchestrator.suites.kinds.in_project import TaskInProject
from orchestrator.suites.patches.applying import Patched, PatchError, decoded
from orchestrator.suites.patches.reading import read_patch
from orchestrator.suites.patches.writing import as_patch
from orchestrator.suites.start import Start, as_texts
from orchestrator.suites.wanted import Wanted

if TYPE_CHECKING:
    from orchestrator.suites.model import Suite

PROMPT_CHARS = 120_000
MAX_CHANGED_FILES = 2000
_SYSTEM = (
    "You change a Fortran project. Answer with your edits, in fenced code blocks. An edit is a unified diff with the "
    "files' paths, or a whole file with its path on the line before its block. To remove a file, write `DELETE path` "
    "on a line of its own."
)


class ChangeTask(TaskInProject):
    answers_with: ClassVar[str] = "diff"

    start: str  # a patch to the project. So is `reference`, to the starting tree
    editable: tuple[str, ...] = ()
    shown: tuple[DataFileName, ...] | None = None  # in a prompt. None: all editable sources, if they fit
    speed: bool = False  # answers are timed on the hidden runs, beside the starting tree
    modernise: Modernisation | None = None

    @property
    def unit(self) -> str:
        return "a change to the project"

    @property
    def is_timed(self) -> bool:
        return self.speed

    def untimed(self) -> Self:
        return self.but(speed=False)

    def starting_tree(self, suite: "Suite") -> Start:
        assert suite.project is not None
        return _start(suite.project, self.start, self.editable, bool(suite.project.runs or self.modernise))

    def solved(self, program: str, suite: "Suite") -> dict[str, bytes | None]:
        return _edited(self.starting_tree(suite), program)[0].changes

    def for_agents(self) -> Self:
        return self.but(shown=())

    def where_to_answer(self, suite: "Suite") -> str:
        return "Change the files in this folder. All that you leave here is your answer, so keep scratch files in /tmp."

    def workloads_in(self, suite: "Suite") -> Tests:
        return suite.project_tests

    def wanted(self, suite: "Suite") -> Wanted:
        return Wanted(tree=self.starting_tree(suite).files)

    def answer(self, program: str, suite: "Suite") -> Answer:
        start = self.starting_tree(suite)
        own, dropped = _edited(start, program)
        if not own.changes:
            words = f"changes nothing that counts. {dropped_in_words(dropped)[:-1]}" if dropped else "changes nothing"
            raise PatchError(words, "empty")
        return self._answer(start, own, dropped)

    def as_judged(self, program: str, suite: "Suite") -> str:
        own, _ = _edited(start := self.starting_tree(suite), program)
        return as_patch(start.files, own.changes, own.executable)

    def baseline_answer(self, suite: "Suite") -> Answer:
        return self._answer(start := self.starting_tree(suite), Patched(start.files), [])

    def flags_alone(self, program: str, suite: "Suite") -> str:
        own, _ = _edited(start := self.starting_tree(suite), program)
        others = {path: text for path, text in own.changes.items() if not (is_source(path) or is_document(path))}
        return as_patch(start.files, others, own.executable)

    def system_prompt(self, language: Language) -> str:
        return _SYSTEM

    def files_to_show(self, suite: "Suite") -> dict[str, str]:
        start = self.starting_tree(suite)
        paths = sources_of(start) if self.shown is None else self.shown
        is_too_long = self.shown is None and sum(len(start.files[path]) for path in paths) > PROMPT_CHARS
        return {path: decoded(start.files[path])[0].replace("\r\n", "\n") for path in paths if not is_too_long}

    def why_not_in_one_shot(self, suite: "Suite") -> str | None:
        return None if self.files_to_show(suite) else "the files that it needs do not fit in a prompt"

    def hidden(self, suite: "Suite") -> dict[str, str]:
        return {"Reference": self.reference or "", "Judged by": self._commands(suite)}

    def fault(self, suite: "Suite") -> str | None:
        if (project := suite.project) is None:
            return " changes a project, and the suite has no `project`"
        if unused := self._unused_key("form"):
            return unused
        if self.speed and len(project.runs) < 2:
            return " is timed on hidden runs, and the project has none. Give it at least two `runs`"
        try:
            start = self.starting_tree(suite)
        except PatchError as error:
            return f": its `start` is broken. {str(error)[:-1]}"
        named = [*(self.shown or ()), *(self.modernise.files if self.modernise else ())]
        if lacking := [path for path in named if path not in start.files]:
            return f" names {lacking[0]}, which is hidden or not in its starting tree"
        try:
            self.answer(self.reference, suite) if self.reference is not None else None
        except PatchError as error:
            return f": its `reference` is broken. {str(error)[:-1]}"
        return None

    def idle_answers(self, suite: "Suite") -> dict[str, str]:
        start = self.starting_tree(suite)
        paths = [path for path in sources_of(start) if is_source(path)][:1]
        idle = as_patch(start.files, {path: start.files[path] + b"\n" for path in paths})
        return {idle: "baseline_fails" if self.speed else "empty_answer_passes"} if idle else {}

    def compile_errors(self, suite: "Suite", program: str, result: Result) -> tuple[str, str] | None:
        project = self.starting_tree(suite).project
        has_met_hidden = project.hidden and not project.build  # the tests build, and so have the hidden files
        return (
            ("Your change does not build.", "") if has_met_hidden else ("Your change does not build:", result.message)
        )

    def _answer(self, start: Start, own: Patched, dropped: list[str]) -> Answer:
        edit = Edit(
            before=as_texts({path: start.files.get(path) for path in own.changes}),
            executable=tuple(sorted(start.made.executable | own.executable)),
            dropped=tuple(dropped),
            modernise=self.modernise,
        )
        return Answer(files=as_texts(start.made.changes | own.changes), edit=edit)


def sources_of(start: Start) -> list[str]:
    """Those that may be changed, with the build files."""
    return [path for path in sorted(start.files) if (is_source(path) or is_build_file(path)) and path in start.editable]


@cached(LRUCache(64), lambda project, *rest: (id(project), *rest), threading.Lock())  # the value keeps that id in use
def _start(project: Project, patch: str, editable: tuple[str, ...], with_build: bool) -> Start:
    made = Patched(project.files).apply(patches := read_patch(patch))
    if made.irregular or (patch.strip() and not patches):
        raise PatchError("has a link or a binary file" if patches else "is no unified diff")
    return Start(project, made, editable, with_build)


def _edited(start: Start, patch: str) -> tuple[Patched, list[str]]:
    """With the names of the files whose edits are dropped."""
    if len(patch) > MAX_PATCH_CHARS:
        raise PatchError(f"is over the limit of {MAX_PATCH_CHARS:,} characters", "too_large")
    if len(patches := read_patch(patch)) > MAX_CHANGED_FILES:
        raise PatchError(f"is over the limit of {MAX_CHANGED_FILES:,} files", "too_large")
    if patch.strip() and not patches:
        raise PatchError("is no unified diff")
    own, dropped = Patched(start.files), set[str]()
    for one in patches:
        try:
            own.apply([one])
        except PatchError as error:  # it does not matter whether an edit that is dropped would apply
            if error.path is None or error.path in start.editable:
                raise
            dropped.add(error.path)
    if sum(len(content or b"") for content in own.changes.values()) > 4 * MAX_PATCH_CHARS:
        raise PatchError("makes too much text", "too_large")
    everything = {*own.paths(), *start.project.links, *start.project.hidden}
    folders = {path[:at] for path in everything for at, char in enumerate(path) if char == "/"}
    for path in list(own.changes):
        is_in_a_file = any(path[:at] in everything for at, char in enumerate(path) if char == "/")
        is_binary = (new := own.changes[path]) is not None and b"\0" in new + start.files.get(path, b"")
        is_a_folder = path in folders and path not in start.files
        if path not in start.editable or is_in_a_file or is_a_folder or is_binary:
            dropped.add(path)
            del own.changes[path]
    own.executable &= own.changes.keys()
    return own, sorted(dropped | own.irregular)
