"""Every reason that a result can carry. docs/reasons.md shows this table."""

from gauntlet_workers.contract import Verdict
from gauntlet_workers.grading.reasons.compile_reasons import COMPILE_REASONS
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
    *_reasons(
        Verdict.WRONG_OUTPUT,
        no_output="The program printed nothing, or only blanks.",
        field_overflow="A value did not fit its format's width and came out as `****`; `I0` and `G0` always fit.",
        garbage_output="The output holds control characters, usually from a string that was never set.",
        not_text="The output is not UTF-8, usually from a string that was never set.",
        not_finite="The program printed `NaN` or `Infinity` for a number, or an answer gave NaN to a project's tests.",
        wrong_layout="The right values in the wrong form: run together, padded, quoted, or with other separators.",
        extra_text="The right answer, with a prompt or label around it.",
        wrong_case="The right text but for upper and lower case.",
        wrong_order="The right values in another order.",
        integer_overflow="The right integer wrapped round in 32 or 64 bits; it needs a larger kind.",
        near_miss="Reals that are within 1% but outside the tolerance: single precision, or too few digits.",
        wrong_count="The output has more or fewer values than the expected list.",
        wrong_value="The answer is well formed and wrong.",
        early_stop="The answer ended the program, as with `stop`, before the task's driver or tests had finished.",
        tests_failed="With the answer in place, the project's own tests fail.",
        never_called="The project's tests and runs pass, and yet never called the answer.",
        run_differs="With the answer in place, a project's run gives other words, or numbers beyond rounding.",
        forbidden_access="The answer used a file, a unit or a command that the project's own procedure does not.",
        check_failed="The task's driver checks the answer by itself, and stopped before its end.",
        checker_rejected="The task's checker refused the output, or could not read it.",
        data_race="Two threads use a variable, one of them writes it, and nothing orders them. So the output is luck.",
        missing_file="The program did not write a file that the test expects.",
        irregular_file="An expected output file is a link, a pipe or a folder.",
    ),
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
        file_flood="An output file is larger than the limit allows.",
    ),
    *_reasons(
        Verdict.NO_CODE,
        empty="The reply is empty, or holds no program.",
        refusal="The provider refused the request, or filtered the reply.",
        too_large="A patch, or a reply or program that was given to a scorer, is over the limit on size.",
        bad_patch="The change does not apply to the task's starting tree, or names a file outside it.",
    ),
    *_reasons(
        Verdict.UNJUDGED,
        request_failed="The model's provider gave no reply. This does not count against the model.",
        over_budget="The sweep reached its `max_cost` before this reply was asked for.",
        sandbox_fault="The sandbox failed on every try. This does not count against the model.",
        bad_driver="The task is at fault: its driver does not build.",
        bad_checker="The task is at fault: its checker has a bug, or returns neither true nor false.",
        baseline_fails="The task is at fault: its baseline fails a workload, so no answer can be timed.",
        job_lost="No worker returned a result for the job. This does not count against the model.",
        job_refused="A worker would not take the job. This does not count against the model.",
        not_available="The task was left out, or this compiler cannot give the profile. It counts in no score.",
        pending="The sample has not been judged yet; resume the run.",
    ),
    Reason(
        OTHER,
        (Verdict.COMPILE_ERROR, Verdict.RUNTIME_ERROR, Verdict.WRONG_OUTPUT),
        "No rule fits; read the message.",
    ),
)

_BY_NAME = {reason.name: reason for reason in REASONS}
_RAISED = "raised_"
_LONGEST_EXCEPTION = 60


def exception_reason(name: str) -> str:
    """The reason for a Python exception. The program chooses its name, which must never read as one of ours."""
    if not (name.isascii() and name.isidentifier() and len(name) <= _LONGEST_EXCEPTION):
        return OTHER
    return name if name[0].isupper() else _RAISED + name


def describe(reason: str) -> str:
    """One line on what a reason means, or nothing for one that is unknown."""
    if reason in _BY_NAME:
        return _BY_NAME[reason].description
    raised = reason.isidentifier() and (reason[0].isupper() or reason.startswith(_RAISED))
    return f"Python raised {reason.removeprefix(_RAISED)}." if raised else ""
