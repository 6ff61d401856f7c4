"""From a sample to its program, and from that to the job that judges it."""

from collections.abc import Mapping
from functools import lru_cache

from gauntlet_workers.contract import Compiler, Job, Result, Rules, Tests, Toolchain, Verdict
from orchestrator.dispatch.session import JobRequest
from orchestrator.extraction import Strategy, extract
from orchestrator.generation.endings import is_cut_off, is_refusal
from orchestrator.records.runs import FeedbackCheck, Planned, Try
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import RunSpec, SuiteUse
from orchestrator.records.variants import DEFAULT_BUILD, NOT_AVAILABLE, Build, Variant
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from orchestrator.suites.patches.applying import PatchError


def program_of(sample: Sample, strategy: Strategy, suite: Suite) -> str:
    """Blank where the sample holds no code."""
    task, text = suite.by_id[sample.task_id], sample.text or ""
    if sample.form is Form.PROGRAM or not text.strip():
        return text
    if sample.form is Form.COMPLETION:
        return task.prefix + text
    wanted = task.wanted(suite)
    cut_off = None if sample.finish_reason is None else is_cut_off(sample.finish_reason)
    return extract(text, strategy, suite.language, task.prefix, wanted.entry_point, wanted, cut_off)


def job_for(
    program: str, suite: Suite, task: Task, use: SuiteUse, build: Build = DEFAULT_BUILD, toolchain: str = ""
) -> Job:
    """Without a `toolchain`, it gets that of its workers when it is sent. Raises PatchError."""
    return Job(
        answer=task.answer(program, suite),
        tests=task.tests_in(suite).id,
        rules=use.rules_for(task, build),
        toolchain=toolchain,
    )


def workspace_rules(spec: RunSpec, suite: Suite, task: Task, command_timeout: float) -> Rules:
    """In the sandbox of the first compiler that the run has. A speed task has the cores on which it is timed."""
    use = next(use for use in spec.suites if use.name == suite.name)
    build = next((build for build in spec.builds if not use.why_unavailable(task, build)), spec.builds[0])
    rules = use.rules_for(task, Build(build.compiler))
    cpus = max(rules.limits.cpus, rules.limits.busy_cores * task.is_timed)
    return rules.but(limits=rules.limits.but(timeout=max(rules.limits.timeout, command_timeout), cpus=cpus))


def compilers_needed(spec: RunSpec, suites: Mapping[str, Suite]) -> list[Compiler]:
    """A compiler that can judge none of the tasks needs no image and no worker."""

    def is_needed(build: Build) -> bool:
        return any(not use.why_unavailable(task, build) for use in spec.suites for task in suites[use.name].tasks)

    return list(dict.fromkeys(build.compiler for build in spec.builds if is_needed(build)))


class Planner:
    def __init__(self, spec: RunSpec, suites: Mapping[str, Suite], toolchains: Mapping[Compiler, Toolchain]) -> None:
        self._suites, self._toolchains = suites, toolchains
        self._uses = {use.name: use for use in spec.suites}
        # A sample's builds are planned one after another, and share its program.
        self._program_of = lru_cache(1)(lambda sample, strategy: program_of(sample, strategy, suites[sample.suite]))

    def plan(
        self, one: Try, variant: Variant, check: tuple[FeedbackCheck, Tests] | None = None
    ) -> tuple[Planned, JobRequest | None]:
        """Under a variant; or one of the checks, with that variant's program and build."""
        sample = one.sample
        suite = self._suites[sample.suite]
        task, use, build = suite.by_id[sample.task_id], self._uses[suite.name], variant.build
        program = self._program_of(sample, variant.extraction)
        planned = Planned(one.seq, check[0] if check else variant, program, None, None, round=one.round)
        if why := use.why_unavailable(task, build):
            return planned._replace(result=not_available(why)), None
        if not program.strip():
            return planned._replace(program="", result=no_code(sample)), None
        toolchain, tests = self._toolchains[build.compiler], check[1] if check else task.tests_in(suite)
        try:
            job = job_for(program, suite, task, use, build, toolchain.id)
        except PatchError as error:
            return planned._replace(result=no_change(error)), None
        planned = planned._replace(program=task.as_judged(program, suite))
        job = job.but(tests=tests.id, build_only=check[0] is FeedbackCheck.COMPILES) if check else job
        # Without an image, a job's libraries are the host's. Its id does not hold them, and they may have changed.
        linked = any(flag.startswith(("-l", "-L", "-I", "/")) for flag in job.rules.flags)
        uses_libraries = linked or tests.project or task.ranks
        label = (
            f"{sample.model}, {suite.name} task {task.id}, sample {sample.number}{', check for repair' * bool(check)}"
        )
        reusable = toolchain.image is not None or not uses_libraries
        return planned._replace(job=job.id, reusable=reusable), JobRequest(job, tests, label)


def not_available(why: str) -> Result:
    return Result(verdict=Verdict.UNJUDGED, reason=NOT_AVAILABLE, message=f"Not available: {why}.")


def no_change(error: PatchError) -> Result:
    return Result(verdict=Verdict.NO_CODE, reason=error.reason, message=str(error))


def no_code(sample: Sample) -> Result:
    if is_refusal(sample.finish_reason):
        return Result(verdict=Verdict.NO_CODE, reason="refusal", message="The model or its provider refused to answer.")
    if is_cut_off(sample.finish_reason):
        return Result(verdict=Verdict.NO_CODE, reason="cut_off", message="The reply ended before any code.")
    return Result(verdict=Verdict.NO_CODE, reason="empty", message="The response holds no code.")
