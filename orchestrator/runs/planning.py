"""From a sample to its program, and from that to the job that judges it."""

from collections.abc import Mapping
from functools import lru_cache

from gauntlet_workers.contract import Compiler, Job, Language, Result, SourceForm, Toolchain, Verdict
from orchestrator.dispatch.session import JobRequest
from orchestrator.extraction import Strategy, Wanted, extract
from orchestrator.generation.endings import is_cut_off, is_refusal
from orchestrator.records.runs import Planned, Unplanned
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import RunSpec, SuiteUse
from orchestrator.records.variants import DEFAULT_BUILD, NOT_AVAILABLE, Build
from orchestrator.suites.model import Suite, Task


def program_of(sample: Sample, strategy: Strategy, suite: Suite) -> str:
    """Blank where the sample holds no code."""
    task, text = suite.by_id[sample.task_id], sample.text or ""
    if sample.form is Form.PROGRAM or not text.strip():
        return text
    if sample.form is Form.COMPLETION:
        return task.prefix + text
    wanted = Wanted(
        form=task.form or SourceForm.FREE,
        units=task.driver is not None,
        given=tuple(task.given.values()),
        around=suite.source_around(task.replaces) if task.replaces else None,
        line=task.replaces.first_line if task.replaces else 0,
        script=suite.language is Language.PYTHON and task.check is None,
    )
    procedure = task.replaces.procedure if task.replaces else task.procedure
    entry_point = task.check.entry_point if task.check else procedure
    cut_off = None if sample.finish_reason is None else is_cut_off(sample.finish_reason)
    return extract(text, strategy, suite.language, task.prefix, entry_point, wanted, cut_off)


def job_for(
    program: str, suite: Suite, task: Task, use: SuiteUse, toolchain: Toolchain, build: Build = DEFAULT_BUILD
) -> Job:
    return Job(
        files=task.files_of(program, suite.language),
        place=task.replaces,
        tests=suite.tests_of(task).id,
        rules=use.rules_for(task, build),
        toolchain=toolchain.id,
    )


def compilers_needed(spec: RunSpec, suites: Mapping[str, Suite]) -> list[Compiler]:
    """A compiler that can judge none of the tasks needs no image and no worker."""

    def is_needed(build: Build) -> bool:
        return any(not use.why_unavailable(task, build) for use in spec.suites for task in suites[use.name].tasks)

    return list(dict.fromkeys(build.compiler for build in spec.builds if is_needed(build)))


class Planner:
    def __init__(self, spec: RunSpec, suites: Mapping[str, Suite], toolchains: Mapping[Compiler, Toolchain]) -> None:
        self._suites, self.toolchains = suites, toolchains
        self._uses = {use.name: use for use in spec.suites}
        # A sample's builds are planned one after another, and share its program.
        self._program_of = lru_cache(1)(lambda sample, strategy: program_of(sample, strategy, suites[sample.suite]))

    def plan(self, entry: Unplanned) -> tuple[Planned, JobRequest | None]:
        sample = entry.sample
        suite = self._suites[sample.suite]
        task, use, build = suite.by_id[sample.task_id], self._uses[suite.name], entry.variant.build
        program = self._program_of(sample, entry.variant.extraction)
        if why := use.why_unavailable(task, build):
            return Planned(entry.seq, entry.variant, program, None, not_available(why)), None
        if not program.strip():
            return Planned(entry.seq, entry.variant, "", None, no_code(sample)), None
        job = job_for(program, suite, task, use, self.toolchains[build.compiler], build)
        label = f"{sample.model}, {suite.name} task {sample.task_id}, sample {sample.number}"
        request = JobRequest(job, suite.tests_of(task), label)
        return Planned(entry.seq, entry.variant, program, job.id, None, self.is_reusable(request)), request

    def is_reusable(self, request: JobRequest) -> bool:
        """Without an image, a job's libraries are the host's. Its id does not hold them, and they may have changed."""
        rules = request.job.rules
        uses_libraries = request.tests.project or any(flag.startswith(("-l", "-L", "-I", "/")) for flag in rules.flags)
        return self.toolchains[rules.compiler].image is not None or not uses_libraries


def not_available(why: str) -> Result:
    return Result(verdict=Verdict.UNJUDGED, reason=NOT_AVAILABLE, message=f"Not available: {why}.")


def no_code(sample: Sample) -> Result:
    if is_refusal(sample.finish_reason):
        return Result(verdict=Verdict.NO_CODE, reason="refusal", message="The model or its provider refused to answer.")
    if is_cut_off(sample.finish_reason):
        return Result(verdict=Verdict.NO_CODE, reason="cut_off", message="The reply ended before any code.")
    return Result(verdict=Verdict.NO_CODE, reason="empty", message="The response holds no code.")
