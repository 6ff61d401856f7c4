"""What is stored of a speed task's timing."""

from gauntlet_workers.contract import Frozen, Result, added
from orchestrator.records.variants import DEFAULT_BUILD, Build


class Times(Frozen):
    """One program's timed runs."""

    wall_s: tuple[tuple[float, ...], ...] = ()  # for each workload, a time from each round
    cut_off_s: float | None = None  # how long it had taken in a round, when it was stopped for being slow
    failure: Result | None = None  # its `test` counts workloads. It may quote one, so it is never an entry's result


class TimedAnswer(Frozen):
    entries: tuple[tuple[int, int], ...]  # those that have this program: each a sample's seq and a variant's position
    times: Times


class Batch(Frozen):
    """Answers to one task, timed in turn with its baseline on one worker."""

    suite: str
    task_id: str
    worker: str
    baseline: Times
    reference: Times | None  # it is timed in one batch of a task
    answers: tuple[TimedAnswer, ...]
    build: Build = added(DEFAULT_BUILD)  # of all its programs
