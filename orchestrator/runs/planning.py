"""From a sample to its program, and from that to the job that judges it."""

from collections.abc import Mapping

from gauntlet_workers.contract import Job, Language, Result, SourceForm, Toolchain, Verdict
from orchestrator.dispatch.session import JobRequest
from orchestrator.extraction import Strategy, Wanted, extract
from orchestrator.generation.endings import is_refusal
from orchestrator.records.runs import Planned, Unplanned
from orchestrator.records.samples import CUT_OFF, Form, Sample
from orchestrator.records.spec import RunSpec, SuiteUse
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
    return extract(text, strategy, suite.language, task.prefix, entry_point, wanted=wanted)


def job_for(program: str, suite: Suite, task: Task, use: SuiteUse, toolchain: Toolchain) -> Job:
    return Job(
        files=task.files_of(program, suite.language),
        place=task.replaces,
        tests=suite.tests_of(task).id,
        rules=use.rules_for(task),
        toolchain=toolchain.id,
    )


class Planner:
    def __init__(self, spec: RunSpec, suites: Mapping[str, Suite], toolchain: Toolchain) -> None:
        self._suites, self.toolchain = suites, toolchain
        self._uses = {use.name: use for use in spec.suites}

    def plan(self, entry: Unplanned) -> tuple[Planned, JobRequest | None]:
        sample = entry.sample
        suite = self._suites[sample.suite]
        program = program_of(sample, entry.variant.extraction, suite)
        if not program.strip():
            return Planned(entry.seq, entry.variant, "", None, no_code(sample)), None
        task = suite.by_id[sample.task_id]
        job = job_for(program, suite, task, self._uses[suite.name], self.toolchain)
        label = f"{sample.model}, {suite.name} task {sample.task_id}, sample {sample.number}"
        return Planned(entry.seq, entry.variant, program, job.id, None), JobRequest(job, suite.tests_of(task), label)


def no_code(sample: Sample) -> Result:
    if is_refusal(sample.finish_reason):
        return Result(verdict=Verdict.NO_CODE, reason="refusal", message="The model or its provider refused to answer.")
    said_nothing = sample.finish_reason is not None and not (sample.text or "").strip()
    if sample.finish_reason == CUT_OFF or said_nothing:
        return Result(verdict=Verdict.NO_CODE, reason="cut_off", message="The reply ended before any code.")
    return Result(verdict=Verdict.NO_CODE, reason="empty", message="The response holds no code.")
