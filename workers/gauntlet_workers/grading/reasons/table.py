"""Every reason that a result can carry. docs/reasons.md shows this table."""

from gauntlet_workers.contract import Verdict
from gauntlet_workers.grading.reasons.compile_reasons import COMPILE_REASONS
from gauntlet_workers.grading.reasons.output import OUTPUT_REASONS
from gauntlet_workers.grading.reasons.reason import OTHER, Reason
from gauntlet_workers.grading.reasons.runtime import RUNTIME_REASONS


def _reasons(verdict: Verdict, **descriptions: str) -> tuple[Reason, ...]:
    return tuple(Reason(name, (verdict,), description) for name, description in descriptions.items())


REASONS: tuple[Reason, ...] = (
    *COMPILE_REASONS,
    *RUNTIME_REASONS,
    *_reasons(
        Verdict.RUNTIME_ERROR,
        process_limit="The program started more processes or threads than the sandbox allows.",
        bad_task_input="The task is at fault, not the program: this test's input is not text.",
        early_exit="The Python program exited before its function had answered every call.",
        missing_function="The Python program does not define the function that the task names.",
        bad_reply="The Python function returned what is not plain data, or broke the exchange with the checker.",
    ),
    *OUTPUT_REASONS,
    *_reasons(
        Verdict.TIMEOUT,
        cpu_time="The program used up its CPU time: an endless loop, or too slow an algorithm.",
        wall_time="The program ran out of time while asleep or blocked.",
        compile_time="The compiler ran out of time, often on a huge constant array.",
    ),
    *_reasons(
        Verdict.MEMORY_LIMIT,
        memory="The program touched more memory than the limit allows.",
        compile_memory="The compiler ran out of memory, often on a huge constant array.",
    ),
    *_reasons(
        Verdict.OUTPUT_LIMIT,
        stdout_flood="The program printed more than the limit allows, usually in an endless loop.",
        stderr_flood="The program wrote more to stderr than the limit allows.",
    ),
    *_reasons(Verdict.NO_CODE, empty="The reply is empty, or holds no program."),
    *_reasons(
        Verdict.UNJUDGED,
        request_failed="The model's provider gave no reply. This does not count against the model.",
        sandbox_fault="The sandbox failed on every try. This does not count against the model.",
        job_lost="No worker returned a result for the job. This does not count against the model.",
        job_refused="A worker would not take the job. This does not count against the model.",
        pending="The sample has not been judged yet; resume the run.",
    ),
    Reason(
        OTHER,
        (Verdict.COMPILE_ERROR, Verdict.RUNTIME_ERROR, Verdict.WRONG_OUTPUT),
        "No rule fits; read the message.",
    ),
)

_DESCRIPTIONS = {reason.name: reason.description for reason in REASONS}


def describe(reason: str) -> str:
    """One line on what a reason means, or nothing for one that is unknown."""
    # Python's failures go by exception type. Programs define their own, so only the spelling tells.
    if reason.isidentifier() and reason[0].isupper():
        return f"Python raised {reason}."
    return _DESCRIPTIONS.get(reason, "")
