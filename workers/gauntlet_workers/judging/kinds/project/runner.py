"""A project is built once on each worker. For an answer, its commands run again on what that build has left."""

import threading
from collections.abc import Collection
from dataclasses import replace

from cachetools import LRUCache, cached

from gauntlet_workers.compilers import runtime
from gauntlet_workers.contract import Answer, Condition, Job, Profile, Project, Result, Verdict, digest
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.roles import is_source
from gauntlet_workers.grading import lacking, reach, verdicts
from gauntlet_workers.grading import project as grading
from gauntlet_workers.grading.races import REPORT
from gauntlet_workers.judging import race_search
from gauntlet_workers.judging.build import BuildFlags
from gauntlet_workers.judging.kinds.project import access, changes, harness
from gauntlet_workers.judging.kinds.project.objects import HarnessObjects
from gauntlet_workers.judging.kinds.project.starting_tree import built_start
from gauntlet_workers.judging.kinds.project.timed import time_run
from gauntlet_workers.judging.kinds.project.tree import FirstBuild, Tree
from gauntlet_workers.judging.kinds.project.trial import Trial, plain, try_out
from gauntlet_workers.judging.leases import Sandboxes, SavedBinary
from gauntlet_workers.judging.start_failures import raise_if_doubtful, require_started
from gauntlet_workers.sandbox.session import Stage

_KEPT_BYTES = 1 << 30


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
        self._on_host, self._objects = on_host, HarnessObjects()
        self._unfit: dict[tuple[str, tuple[str, ...]], str] = {}
        name = cached(LRUCache(64), lambda job, _: job.tests, threading.Lock())(_name_of_build)
        # One thread builds, and the others wait for its products.
        self._first_build = cached(
            LRUCache(_KEPT_BYTES, lambda first: first.built.size),
            key=lambda job, project, _: (name(job, project), job.rules.flags, job.rules.limits.ranks),
            condition=threading.Condition(),
        )(self._build)
        self.built_start = cached(
            LRUCache(_KEPT_BYTES, len),
            key=lambda job, *_: (job.tests, digest(job.answer), job.rules.flags, job.rules.limits.ranks),
            condition=threading.Condition(),
        )(self._build_start)
        self._access, self._changes = access.AccessRules(), changes.ChangeTrials()
        self._prove_runs = cached(
            LRUCache(256),
            key=lambda job, *_: (job.tests, job.rules.flags, job.rules.limits.ranks, job.rules.limits.threads),
            condition=threading.Condition(),
        )(_prove_runs)

    def judge(self, job: Job, project: Project, sandboxes: Sandboxes, saved: SavedBinary | None = None) -> Result:
        """A profile is extra flags for the whole project. It is not available where the project itself fails it."""
        profile = job.rules.profile
        if profile is Profile.DEFAULT:
            return self._judge(job, project, sandboxes, saved)
        flagged = job.but(rules=job.rules.but(flags=BuildFlags.of(job.rules).answer_flags))
        key = job.tests, flagged.rules.flags
        if (why := self._unfit.get(key)) is None:
            try:
                return self._judge(flagged, project, sandboxes, saved)
            except InputError as error:
                self._first_build(job, project, sandboxes)  # raises if the profile is not the cause
                why = self._unfit[key] = f"The project itself does not pass under the profile {profile}: {error}"
        return Result(verdict=Verdict.UNJUDGED, reason="not_available", message=why)

    def _judge(self, job: Job, project: Project, sandboxes: Sandboxes, saved: SavedBinary | None) -> Result:
        answered = bool(job.answer.files or job.answer.edit)
        if saved is None and (refusal := changes.of_sources(job.answer, project)):
            return refusal
        try:  # even where its products are of no use, it shows that a failure here will be the answer's
            first = self._first_build(job, project, sandboxes)
        except _FirstBuildError as error:
            if answered:
                raise
            return error.failure
        if job.answer.span and (refusal := reach.of_source(job.answer, first.clean.names)):
            return refusal
        if saved is not None:
            return time_run(job, project, first, sandboxes, saved)

        def attempt(job: Job, allowed: Collection[str]) -> Trial:
            anew = job.recording and job.recording.condition is Condition.REBUILT
            tree = first.built if project.incremental and not anew else first.clean
            trial = try_out(job, project, tree, sandboxes, allowed)
            if answered and trial.has(harness.MODULES_CHANGED):
                return try_out(job, project, first.clean, sandboxes, allowed)
            return trial

        if job.answer.edit:
            trial = self._changes.trial(job, project, first, sandboxes)
        else:
            trial = self._access.trial(job, project, attempt) if job.answer.span else attempt(job, ())
        result, last = trial.result, trial.outcomes[-1]
        if not (trial.calls and trial.calls.entered):  # or the answer may have printed what looks like a fault
            raise_if_doubtful(replace(last, stderr=last.stdout + last.stderr), result)
        if not answered:
            return result.but(compile_s=first.cpu_s, generated=first.built.generated)
        if trial.failed_in_a_run and result.verdict is not Verdict.TIMEOUT:
            self._prove_runs(job, project, first, sandboxes)
        due = race_search.is_due(job, result) and result.reason != "forbidden_access"
        search = _search_a_change if job.answer.edit else _search_for_races
        return search(job, project, first.clean, sandboxes, result) if due else result

    def _build_start(self, job: Job, project: Project, sandboxes: Sandboxes) -> bytes:
        return built_start(job, project, self._first_build(job, project, sandboxes), sandboxes)

    def _build(self, job: Job, project: Project, sandboxes: Sandboxes) -> FirstBuild:
        """Samples link with gold only if the project's tests pass with it here."""
        job, clean = _as_it_is(job), Tree(project, self._objects)
        clean.prepare(job, sandboxes)
        for gold in (True, False):
            ours = Tree(project, self._objects, clean.archives, gold).harness(job)
            with sandboxes.for_answers(clean.room_mib) as sandbox:
                sandbox.keep(clean.archives)
                command = harness.first_build_command(sandbox.facts["interpreter"], project)
                files = {harness.CHANGES: ours, harness.HIDDEN: clean.hidden(job.answer)}
                (outcome,) = sandbox.build([Stage(files, [command])], job.rules.limits.timeout)
                if require_started(outcome).ok:
                    return FirstBuild(clean, clean.with_products(sandbox.save(), gold), outcome.cpu_s)
            failure = grading.of_tests(plain(outcome, job), None, job).but(**verdicts.measures([outcome]))
            if outcome.limit or (failure.verdict is Verdict.COMPILE_ERROR and failure.reason != "link_error"):
                break
        raise_if_doubtful(replace(outcome, stderr=outcome.stdout), failure)
        raise _FirstBuildError(project, failure, lacking.remedy(f"{failure.message}\n{failure.stdout}", self._on_host))


def _name_of_build(_: Job, project: Project) -> str:
    """The first build is the same, whatever samples do on top of it."""
    return digest(project.but(incremental=True, rebuild=None, runs=(), generated=()))


def _as_it_is(job: Job) -> Job:
    return job.but(answer=Answer(files={}), coverage=(), build_only=False, recording=None, runs=None, sampled=False)


def _prove_runs(job: Job, project: Project, first: FirstBuild, sandboxes: Sandboxes) -> None:
    """The numbers were recorded elsewhere, perhaps with another compiler or on another kind of machine."""
    trial = try_out(_as_it_is(job), project, first.built if project.incremental else first.clean, sandboxes)
    if trial.result.verdict in (Verdict.WRONG_OUTPUT, Verdict.RUNTIME_ERROR):
        raise InputError(
            "with no answer in place, the project's runs do not give the suite's numbers in this sandbox, so they can "
            f"judge none:\n{trial.result.message}\nMake the suite again here."
        )


def _search_for_races(job: Job, project: Project, clean: Tree, sandboxes: Sandboxes, result: Result) -> Result:
    """All of the project is built again, since threads may be ordered anywhere in it."""
    trial = try_out(_hooked(job), project, clean, sandboxes, access.ALL)
    if found := race_search.with_report(result, trial.file(REPORT), job, harness.ANSWER):
        return found
    if trial.calls and trial.calls.entered and not trial.outcomes[-1].limit:
        return result
    return race_search.unchecked(result, "with the hooks the project does not build, or is over the limits")


def _search_a_change(job: Job, project: Project, clean: Tree, sandboxes: Sandboxes, result: Result) -> Result:
    """On the tests and the shown run, since hidden ones are mostly too long for the hooks."""
    assert job.answer.edit is not None
    own, project = [*filter(is_source, job.answer.edit.before)], project.but(runs=project.runs[:1])

    def race_of(answer: Answer) -> tuple[Trial, Result | None]:
        trial = try_out(_hooked(job.but(answer=answer)), project, clean, sandboxes)
        whole = {path: text for path, text in answer.tree(project).items() if path in own}
        return trial, race_search.in_files(result, trial.file(REPORT), job, whole)

    if not own or not any(b"$omp" in content.lower() for content in job.answer.tree(project).values()):
        return result
    trial, found = race_of(job.answer)
    if (
        found
        and found.reason == "data_race"
        and (before := race_of(changes.UNCHANGED)[1])
        and before.reason == "data_race"
    ):
        return race_search.unchecked(result, "the project has one of its own in the same files")
    if found or (trial.result.verdict is not Verdict.COMPILE_ERROR and not trial.outcomes[-1].limit):
        return found or result
    return race_search.unchecked(result, "with the hooks the project does not build, or is over the limits")


def _hooked(job: Job) -> Job:
    return job.but(rules=job.rules.but(flags=(*job.rules.flags, *runtime.RACES.compiled)), coverage=())
