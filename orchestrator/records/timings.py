"""What is stored of timed programs."""

from gauntlet_workers.contract import Frozen, Result
from orchestrator.records.variants import DEFAULT_BUILD, Build


class Times(Frozen):
    """One program's timed runs, without a warm-up."""

    wall_s: tuple[tuple[float, ...], ...] = ()  # for each workload, a time from each round
    cpu_s: tuple[tuple[float, ...], ...] = ()
    peak_kib: tuple[int, ...] = ()  # for each workload
    compile_s: float | None = None
    cut_off_s: float | None = None  # how long it had taken in a round, when it was stopped for being slow
    failure: Result | None = None  # its `test` counts workloads. It may quote one, so it is never an entry's result


class TimedAnswer(Frozen):
    entries: tuple[tuple[int, int], ...]  # those that have this program: each a sample's seq and a variant's position
    times: Times
    flags_alone: Times | None = None  # of only its changes to a project's build files


class Batch(Frozen):
    """Answers to one task, timed in turn on one worker. A race is one batch."""

    suite: str
    task_id: str
    worker: str
    baseline: Times  # empty where the task has none. With a failure, nothing could be timed
    reference: Times | None  # it is timed in one batch of a task
    answers: tuple[TimedAnswer, ...]
    build: Build = DEFAULT_BUILD  # of all its programs
    floor: Times | None = None  # of an empty program, in a race
