"""A project is built once on each worker. For an answer, its commands run again on what that build has left."""

import threading
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache, cached

from gauntlet_workers.compilers import runtime
from gauntlet_workers.contract import Answer, Job, Profile, Project, Result, Verdict, digest
from gauntlet_workers.errors import InputError, SandboxLostError
from gauntlet_workers.grading import lacking, verdicts
from gauntlet_workers.grading import project as grading
from gauntlet_workers.grading.races import REPORT
from gauntlet_workers.judging import race_search
from gauntlet_workers.judging.build import BuildFlags
from gauntlet_workers.judging.kinds.project import harness
from gauntlet_workers.judging.kinds.project.tree import Tree, has_common_blocks
from gauntlet_workers.judging.leases import Sandboxes
from gauntlet_workers.judging.start_failures import raise_if_doubtful, require_started
from gauntlet_workers.sandbox.session import Invocation, Outcome, Stage

_KEPT_BYTES = 1 << 30
_COLLECTED = (harness.CALLS, harness.BUILD_FAILED, harness.MODULES_CHANGED, REPORT, harness.COVERAGE)


class _FirstBuild(NamedTuple):
    clean: Tree
    built: Tree
    cpu_s: float


class _FirstBuildError(InputError):
    def __init__(self, project: Project, failure: Result, remedy: str | None) -> None:
        super().__init__(
            f"with no answer in place, {project.commands} fails in this sandbox, so it can judge none:\n"
            f"{grading.evidence(failure)}\n{remedy or ''}".strip()
        )
        self.failure = failure


class ProjectRunner:
    """Safe from many threads. `on_host` says that the sandbox's tools are the host's.

    A job with no files tests the project as it is. Its `compile_s` is the CPU time of the first build with its tests,
    or None if that failed.
    """

    def __init__(self, on_host: bool) -> None:
        self._on_host = on_host
        self._unfit: dict[tuple[str, tuple[str, ...]], str] = {}
        name = cached(LRUCache(64), lambda job, _: job.tests, threading.Lock())(_name_of_build)
        # One thread builds, and the others wait for its products.
        self._first_build = cached(
            LRUCache(_KEPT_BYTES, lambda first: first.built.size),
            key=lambda job, project, _: (name(job, project), job.rules.flags, job.rules.limits.ranks),
            condition=threading.Condition(),
        )(self._build)

    def judge(self, job: Job, project: Project, sandboxes: Sandboxes) -> Result:
        """A profile is extra flags for the whole project. It is not available where the project itself fails it."""
        profile = job.rules.profile
        if profile is Profile.DEFAULT:
            return self._judge(job, project, sandboxes)
        flagged = job.but(rules=job.rules.but(flags=BuildFlags.of(job.rules).answer_flags))
        key = job.tests, flagged.rules.flags
        if (why := self._unfit.get(key)) is None:
            try:
                return self._judge(flagged, project, sandboxes)
            except InputError as error:
                self._first_build(job, project, sandboxes)  # raises if the profile is not the cause
                why = self._unfit[key] = f"The project itself does not pass under the profile {profile}: {error}"
        return Result(verdict=Verdict.UNJUDGED, reason="not_available", message=why)

    def _judge(self, job: Job, project: Project, sandboxes: Sandboxes) -> Result:
        answered = bool(job.answer.files)
        if answered and (refusal := grading.of_source(job.answer.text)):
            return refusal
        try:  # even where its products are of no use, it shows that a failure here will be the answer's
            first = self._first_build(job, project, sandboxes)
        except _FirstBuildError as error:
            if answered:
                raise
            return error.failure
        tree = first.built if project.incremental else first.clean
        outcome = _test(job, project, tree, sandboxes)
        if answered and tree.is_built and _exists(outcome, harness.MODULES_CHANGED) and not tree.tracks_modules:
            outcome = _test(job, project, first.clean, sandboxes)
        calls = harness.read_calls(outcome.files[harness.CALLS]) if answered else None
        if job.build_only:
            result = grading.of_build(outcome, calls, job)
        else:
            result = grading.of_tests(outcome, calls, job, built=not _exists(outcome, harness.BUILD_FAILED))
        result = result.but(**verdicts.measures([outcome]))
        if not (calls and calls.entered):  # or the answer may have printed what looks like a fault
            raise_if_doubtful(replace(outcome, stderr=outcome.stdout + outcome.stderr), result)
        if not answered:
            return result.but(compile_s=first.cpu_s, coverage=harness.read_coverage(outcome.files[harness.COVERAGE]))
        due = race_search.is_due(job, result)
        return _search_for_races(job, project, first.clean, sandboxes, result) if due else result

    def _build(self, job: Job, project: Project, sandboxes: Sandboxes) -> _FirstBuild:
        """Samples link with gold only if the project's tests pass with it here.

        gold takes no BLOCK DATA from a library for a common block's sake, which the tests might not show.
        """
        job, clean = job.but(answer=Answer(files={}), coverage=(), build_only=False), Tree(project)
        for gold in [False] if has_common_blocks(project) else [True, False]:
            changes, _ = Tree(project, clean.archives, gold).changes(job)
            with sandboxes.for_answers(_room_mib(clean)) as sandbox:
                sandbox.keep(clean.archives)
                command = harness.first_build_command(sandbox.facts["interpreter"], project)
                (outcome,) = sandbox.build([Stage({harness.CHANGES: changes}, [command])], job.rules.limits.timeout)
                if require_started(outcome).ok:
                    return _FirstBuild(clean, clean.with_products(sandbox.save(), gold), outcome.cpu_s)
            failure = grading.of_tests(_plain(outcome, job), None, job).but(**verdicts.measures([outcome]))
            if outcome.limit or (failure.verdict is Verdict.COMPILE_ERROR and failure.reason != "link_error"):
                break
        raise_if_doubtful(replace(outcome, stderr=outcome.stdout), failure)
        raise _FirstBuildError(project, failure, lacking.remedy(f"{failure.message}\n{failure.stdout}", self._on_host))


def _name_of_build(_: Job, project: Project) -> str:
    """The first build is the same, whatever samples do on top of it."""
    return digest(project.but(incremental=True, rebuild=None))


def _room_mib(tree: Tree) -> int:
    """Its archives, and the files from them, count towards no limit."""
    return 2 * (tree.size >> 20)


def _exists(outcome: Outcome, name: str) -> bool:
    return isinstance(outcome.files[name], bytes)


def _search_for_races(job: Job, project: Project, clean: Tree, sandboxes: Sandboxes, result: Result) -> Result:
    """All of the project is built again, since threads may be ordered anywhere in it."""
    hooked = job.but(rules=job.rules.but(flags=(*job.rules.flags, *runtime.RACES.compiled)))
    outcome = _test(hooked, project, clean, sandboxes)
    if found := race_search.with_report(result, outcome.files[REPORT], job, harness.ANSWER):
        return found
    if harness.read_calls(outcome.files[harness.CALLS]).entered and not outcome.limit:
        return result
    return race_search.unchecked(result, "with the hooks the project does not build, or is over the limits")


def _test(job: Job, project: Project, tree: Tree, sandboxes: Sandboxes) -> Outcome:
    (changes, without), limits = tree.changes(job), job.rules.limits
    build = project.build if job.coverage or project.rebuild is None or not tree.is_built else project.rebuild
    with sandboxes.for_program(_room_mib(tree)) as sandbox:
        sandbox.keep(tree.archives)
        command = harness.test_command(sandbox.facts["interpreter"], build, project.test)
        test = Invocation(changes, collect=_COLLECTED, without=without)
        outcomes = sandbox.run([test], limits.test_timeout, limits.timeout, command)
    if not outcomes:
        raise SandboxLostError("the sandbox ran no command")
    return _plain(require_started(outcomes[0]), job)


def _plain(outcome: Outcome, job: Job) -> Outcome:
    return replace(outcome, stdout=harness.plain(outcome.stdout, job.answer.name))
