"""How far a run has got, seen from another process."""

from dataclasses import dataclass

from orchestrator.records.runs import Progress, Run, State
from orchestrator.store.claims import is_claimed
from orchestrator.store.reader import Reader


@dataclass(frozen=True)
class Status:
    run: Run
    state: str  # the run's own, or "running" while a submitter is at it
    progress: Progress


def status_of(store: Reader, run: Run) -> Status:
    running = run.state is State.INCOMPLETE and is_claimed(store.folder, run.id)
    if running and run.progress:
        return Status(run, "running", run.progress)
    samples = store.sample_count(run)
    if run.spec.generate_only:
        progress = Progress(stage="generating", total=samples, done=sum(one.replies for one in store.usage(run)))
    else:
        verdicts = store.tally(run)
        progress = Progress(total=samples * len(run.spec.variants), done=verdicts.total(), verdicts=verdicts)
    return Status(run, "running" if running else run.state, progress)
