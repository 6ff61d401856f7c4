"""A change to a project, over any number of its files."""

import re
import threading
from collections.abc import Iterator

from cachetools import LRUCache, cached

from gauntlet_workers.contract import Answer, Edit, Job, Project, Result, Verdict
from gauntlet_workers.fortran.project_names import ProjectNames, included_by
from gauntlet_workers.fortran.roles import is_document, is_source
from gauntlet_workers.grading import changes, modern
from gauntlet_workers.grading.changes import Conduct
from gauntlet_workers.grading.reasons.reason import OTHER
from gauntlet_workers.judging.kinds.project import harness
from gauntlet_workers.judging.kinds.project.tree import FirstBuild, Tree
from gauntlet_workers.judging.kinds.project.trial import Trial, try_out
from gauntlet_workers.judging.leases import Sandboxes

UNCHANGED = Answer(files={}, edit=Edit(before={}))
_DEPENDENCY = re.compile(rb"(?im)^[ \t]*+(use\b[ \t:]*+|module[ \t]++(?!procedure)|submodule)([\w(): ]++)")
_LACKING = re.compile(r"not found|No such file|No rule to make|Cannot open module|Can't open module")


class ChangeTrials:
    """Safe from many threads."""

    def __init__(self) -> None:
        self._of_original = cached(
            LRUCache(256),
            key=lambda job, *more: (job.tests, job.rules.flags, job.rules.limits.ranks, more[-1]),
            condition=threading.Condition(),
        )(_of_original)

    def trial(self, job: Job, project: Project, first: FirstBuild, sandboxes: Sandboxes) -> Trial:
        assert job.answer.edit is not None
        tested = bool(project.test) and job.runs is None and not job.build_only
        spoil = tested and not all(is_source(path) or is_document(path) for path in job.answer.edit.before)
        for tree in trees_for(job.answer, project, first):
            trial = try_out(job, project, tree, sandboxes, spoil=spoil)
            if not _may_be_stale(trial):
                break
        if tested and trial.result.verdict is Verdict.PASSED and ((own := _conduct(trial, project)).stopped or spoil):
            original = self._of_original(job, project, first, sandboxes, spoil)
            if failure := changes.of_conduct(own, original, spoil):
                trial.result = trial.result.but(verdict=failure.verdict, reason=failure.reason, message=failure.message)
        return trial


def of_sources(answer: Answer, project: Project) -> Result | None:
    """The verdict that needs no build."""
    wanted = answer.edit.modernise if answer.edit else None
    refusal = modern.of_change(wanted, answer.undone().tree(project), answer.tree(project)) if wanted else None
    return refusal or changes.of_copied_numbers(answer, project)


def with_dropped(result: Result, answer: Answer) -> Result:
    if not (answer.edit and answer.edit.dropped):
        return result
    return result.but(message=f"{result.message}\n{changes.dropped_in_words(answer.edit.dropped)}".lstrip())


def trees_for(answer: Answer, project: Project, first: FirstBuild) -> Iterator[Tree]:
    """An earlier build serves only while the same sources are compiled in the same way and order."""
    changed = {path: answer.contents.get(path) for path in answer.files if not is_document(path)}
    if project.incremental and all(_is_alike(path, project.files.get(path), new) for path, new in changed.items()):
        yield from [first.built] * (first.built.is_built and all(map(first.built.has_products_of, changed)))
    yield first.clean


def _is_alike(path: str, old: bytes | None, new: bytes | None) -> bool:
    if old is None or new is None or not is_source(path):
        return old == new
    return {*_DEPENDENCY.findall(old), *included_by(old)} == {*_DEPENDENCY.findall(new), *included_by(new)}


def _may_be_stale(trial: Trial) -> bool:
    """Whether the last steps of the build may not have been enough."""
    result = trial.result
    if trial.has(harness.MODULES_CHANGED):
        return True
    if result.verdict is Verdict.PASSED:
        return False
    is_unexplained = result.verdict is Verdict.COMPILE_ERROR and result.reason in ("link_error", OTHER)
    return is_unexplained or _LACKING.search(result.message + result.stdout) is not None


def _conduct(trial: Trial, project: Project) -> Conduct:
    endings = harness.read_places(trial.file(harness.ENDINGS))
    return Conduct.of(endings, ProjectNames(trial.job.answer.tree(project)).of_tests, trial.noticed)


def _of_original(job: Job, project: Project, first: FirstBuild, sandboxes: Sandboxes, spoil: bool) -> Conduct:
    job, project = job.but(answer=UNCHANGED), project.but(runs=())
    return _conduct(try_out(job, project, next(trees_for(UNCHANGED, project, first)), sandboxes, spoil=spoil), project)
