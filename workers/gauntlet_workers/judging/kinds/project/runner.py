"""A project is built once on each worker. For an answer, its test command runs again on what that build has left."""

import threading
from dataclasses import replace

from cachetools import LRUCache, cached

from gauntlet_workers.compilers import runtime
from gauntlet_workers.contract import Job, Profile, Project, Result, Verdict
from gauntlet_workers.errors import InputError, SandboxLostError
from gauntlet_workers.grading import project as grading
from gauntlet_workers.grading import verdicts
from gauntlet_workers.grading.races import REPORT
from gauntlet_workers.judging import race_search
from gauntlet_workers.judging.build import BuildFlags
from gauntlet_workers.judging.kinds.project import harness, tree
from gauntlet_workers.judging.leases import Sandboxes
from gauntlet_workers.judging.start_failures import raise_if_doubtful, require_started
from gauntlet_workers.sandbox.session import Invocation, Outcome, Stage

_KEPT_BYTES = 256 << 20


class ProjectRunner:
    """Safe from many threads. A job with no files runs the tests on the project as it is."""

    def __init__(self) -> None:
        self._unfit: dict[tuple[str, tuple[str, ...]], str] = {}
        # One thread builds, and the others wait for its products.
        self._products_for = cached(
            LRUCache(_KEPT_BYTES, lambda products: sum(map(len, products.values())) + 1),
            key=lambda job, *_: (job.tests, job.rules.flags),
            condition=threading.Condition(),
        )(_first_build)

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
                self._products_for(job, project, sandboxes)  # raises if the profile is not the cause
                why = self._unfit[key] = f"The project itself does not pass under the profile {profile}: {error}"
        return Result(verdict=Verdict.UNJUDGED, reason="not_available", message=why)

    def _judge(self, job: Job, project: Project, sandboxes: Sandboxes) -> Result:
        if job.answer.files and (refusal := grading.of_source(job.answer.text)):
            return refusal
        # Even where they are of no use, the first build shows that a failure here will be the answer's.
        products = self._products_for(job, project, sandboxes) if job.answer.files or project.incremental else {}
        outcome = _test(job, project, products, sandboxes)
        modules_changed = isinstance(outcome.files[harness.MODULES_CHANGED], bytes)
        if modules_changed and project.incremental and not tree.tracks_modules(products):
            outcome = _test(job, project, {}, sandboxes)
        calls = harness.read_calls(outcome.files[harness.CALLS]) if job.answer.files else None
        grade = grading.of_build if job.build_only else grading.of_tests
        result = grade(outcome, calls, job).but(**verdicts.measures([outcome]))
        if not (calls and calls.entered):  # or the answer may have printed what looks like a fault
            raise_if_doubtful(replace(outcome, stderr=outcome.stdout + outcome.stderr), result)
        return (
            _search_for_races(job, project, sandboxes, result)
            if job.answer.files and race_search.is_due(job, result)
            else result
        )


def _first_build(job: Job, project: Project, sandboxes: Sandboxes) -> tree.Products:
    """Samples link with gold only if the project's tests pass with it here.

    gold takes no BLOCK DATA from a library for a common block's sake, which the tests might not show.
    """
    gold = project.incremental and not tree.has_common_blocks(project)
    linkers: list[tree.Products] = [{harness.GOLD: b""}, {}] if gold else [{}]
    for linker in linkers:
        files = {harness.ARCHIVE: tree.archive_of(project, linker, job.rules.flags)}
        with sandboxes.for_answers() as sandbox:
            stage = Stage(files, [harness.first_build_command(project.test)])
            (outcome,) = sandbox.build([stage], job.rules.limits.timeout)
            if require_started(outcome).ok:
                products = tree.read_products(sandbox.save(), project)
                return {**products, **linker} if project.incremental else {}
        if outcome.limit:
            break
    failure = grading.of_tests(_plain(outcome, job), None, job)
    raise InputError(
        f"with no answer in place, `{project.test}` fails in this sandbox, so it can judge none:\n"
        f"{grading.evidence(failure)}"
    )


def _search_for_races(job: Job, project: Project, sandboxes: Sandboxes, result: Result) -> Result:
    """All of the project is built again, since threads may be ordered anywhere in it."""
    hooked = job.but(rules=job.rules.but(flags=(*job.rules.flags, *runtime.RACES.compiled)))
    outcome = _test(hooked, project, {}, sandboxes)
    if found := race_search.with_report(result, outcome.files[REPORT], job, harness.ANSWER):
        return found
    ran = harness.read_calls(outcome.files[harness.CALLS]).entered and not outcome.limit
    return (
        result
        if ran
        else race_search.unchecked(result, "with the hooks the project does not build, or is over the limits")
    )


def _test(job: Job, project: Project, products: tree.Products, sandboxes: Sandboxes) -> Outcome:
    archive = tree.archive_of(project, products, job.rules.flags, job.answer, job.build_only)
    test, limits = Invocation(archive, collect=[harness.CALLS, harness.MODULES_CHANGED, REPORT]), job.rules.limits
    with sandboxes.for_program() as sandbox:
        outcomes = sandbox.run([test], limits.test_timeout, limits.timeout, harness.test_command(project.test))
    if not outcomes:
        raise SandboxLostError("the sandbox ran no command")
    return _plain(require_started(outcomes[0]), job)


def _plain(outcome: Outcome, job: Job) -> Outcome:
    return replace(outcome, stdout=harness.plain(outcome.stdout, job.answer.name))
