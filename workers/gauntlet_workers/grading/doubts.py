"""Failures that may be the task's fault, and not the answer's."""

from gauntlet_workers.contract import Result, Verdict

_EVIDENCE_CHARS = 1000


class Doubtful(Result):
    """The answer's verdict, if the task is sound. A right answer that fails in the same way shows that it is not."""

    fault: Result  # the verdict then
    likely: bool = False  # what to believe where no right answer can tell

    @classmethod
    def of(cls, failure: Result, reason: str, message: str, likely: bool = False) -> "Doubtful":
        fault = Result(verdict=Verdict.UNJUDGED, reason=reason, message=message)
        return cls(**dict(plain(failure)), fault=fault, likely=likely)

    def settled(self, of_right_answer: Result | None) -> Result:
        if isinstance(of_right_answer, Doubtful) and of_right_answer.fault.reason == self.fault.reason:
            return of_right_answer.fault
        cleared = of_right_answer is not None and of_right_answer.verdict is Verdict.PASSED
        return self.fault if self.likely and not cleared else plain(self)


def of_workload(failure: Result, number: int, count: int) -> Result:
    """Without what the program printed, which may repeat the workload: a result may be shown to a model."""
    if failure.verdict is Verdict.UNJUDGED:
        return failure.but(test=None)
    message = f"It passes the tests, and fails hidden workload {number + 1} of {count}."
    message += f"\n{failure.message}" if failure.reason == "data_race" else ""
    return failure.but(message=message, test=None, stdout="", stderr="", file=None, exit_code=None)


def baseline_fault(failure: Result) -> str:
    """The message for a baseline that fails a workload. `failure.test` counts those."""
    evidence = (failure.message or failure.stdout).strip()[:_EVIDENCE_CHARS]
    return (
        f"The task's baseline fails on workload {(failure.test or 0) + 1}, with {failure.verdict} "
        f"({failure.reason}). Mend the task or raise the limit; `orchestrator suites check` tries it.\n{evidence}"
    ).strip()


def plain(result: Result) -> Result:
    return Result(**{name: getattr(result, name) for name in Result.model_fields})
