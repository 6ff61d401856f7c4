"""Running many trials at once. A trial is a generator: it yields a job, and is sent the result."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from gauntlet_workers.contract import Result, Toolchain, Verdict
from gauntlet_workers.errors import SetupError
from orchestrator.dispatch.session import JobRequest, Session
from orchestrator.runs.progress import ProgressCounter, Watcher

Outcome = TypeVar("Outcome")
Trial = Generator[JobRequest, Result, Outcome]
_WAIT_SECONDS = 0.2


def await_toolchain(session: Session) -> Toolchain:
    while (toolchain := session.toolchain()) is None:
        session.collect(_WAIT_SECONDS)
    return toolchain


def run_trials(
    session: Session,
    watcher: Watcher,
    stage: str,
    trials: Sequence[Trial[Outcome]],
    enough: int = 1,
    counts: Callable[[Outcome], bool] = lambda _: True,
) -> list[Outcome]:
    """Trials begin in order, and only as many as it takes for `enough` outcomes that count. No two may share a job."""
    progress = ProgressCounter(session.workers)
    progress.begin(stage, len(trials))
    waiting = deque(trials)
    under_way: dict[str, Trial[Outcome]] = {}
    outcomes: list[Outcome] = []

    def advance(trial: Trial[Outcome], result: Result | None) -> None:
        nonlocal enough
        try:
            request = next(trial) if result is None else trial.send(result)
        except StopIteration as end:
            progress.advance(1)
            outcomes.append(end.value)
            enough -= counts(end.value)
        else:
            under_way[request.job.id] = trial
            session.send(request)

    def more() -> int:
        return min(len(waiting), enough - len(under_way))

    while under_way or more() > 0:
        while more() > 0 and session.room() > 0:
            advance(waiting.popleft(), None)
        answers = session.collect(_WAIT_SECONDS)
        session.acknowledge()
        for job, answer in answers.items():
            if job in under_way and isinstance(answer, Result):
                if answer.verdict is Verdict.UNJUDGED:
                    raise SetupError(f"the project's tests could not be run: {answer.message}")
                advance(under_way.pop(job), answer)
        progress.total = progress.done + len(under_way) + max(0, more())
        watcher.show(progress.snapshot())
    return outcomes
