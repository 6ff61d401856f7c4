"""The search for data races: a second build of an answer, with a hook at every access to memory, on the same tests."""

import re
from collections.abc import Mapping, Sequence

from gauntlet_workers.contract import Answer, Case, Job, Result, Verdict
from gauntlet_workers.fortran.project_names import stem
from gauntlet_workers.grading import races
from gauntlet_workers.sandbox.session import FileFault, Invocation, Sandbox


def is_due(job: Job, result: Result) -> bool:
    """A race may also have made a test fail, and is then the better reason."""
    ran = result.verdict in (Verdict.PASSED, Verdict.WRONG_OUTPUT, Verdict.RUNTIME_ERROR)
    return ran and not job.build_only and (job.rules.limits.threads or 1) > 1


def search(sandbox: Sandbox, job: Job, cases: Sequence[Case], result: Result) -> Result:
    """`result`, after the binary in the sandbox has run the tests up to the one that failed."""
    limits, left = job.rules.limits, job.rules.limits.timeout
    for number, case in enumerate(cases[: None if result.test is None else result.test + 1]):
        test = Invocation(str(case.input).encode(), case.args, case.files, [races.REPORT, *case.output_files])
        for outcome in sandbox.run([test], limits.test_timeout, left):
            left -= outcome.time_s
            if after := with_report(result, outcome.files[races.REPORT], job, f"/{job.answer.name}"):
                return after.but(test=number) if after.reason == "data_race" else after
        if sandbox.spent or left <= 0:
            return unchecked(result, "with the hooks it is over the limits")
    return result


def with_report(result: Result, report: bytes | FileFault, job: Job, answer_path: str) -> Result | None:
    """None if the report has nothing to say."""
    text = report.decode(errors="replace") if isinstance(report, bytes) else ""
    if race := races.of_report(text, job, answer_path):
        kept = result.model_dump(include={"compile_s", "wall_s", "cpu_s", "peak_kib"})
        return race.but(**kept, tests_passed=0 if job.all_tests else None)
    why = races.why_unchecked(text)
    return unchecked(result, why) if why else None


def in_files(result: Result, report: bytes | FileFault, job: Job, files: Mapping[str, bytes]) -> Result | None:
    """As `with_report`, for a change to these files. What was compiled may be a preprocessed copy of one."""
    named = set(re.findall(r"(?m)^(.*):\d", report.decode(errors="replace"))) if isinstance(report, bytes) else set()
    found = None
    for path, content in files.items():
        own = job.but(answer=Answer(files={path: content.decode("latin-1")}))
        for compiled in [one for one in named if stem(one) == stem(path)] or [f"/{path}"]:
            if (found := with_report(result, report, own, compiled)) and found.reason == "data_race":
                return found
    return found


def unchecked(result: Result, why: str) -> Result:
    passed = result.verdict is Verdict.PASSED
    return result.but(message=f"It could not be searched for data races: {why}.") if passed else result
