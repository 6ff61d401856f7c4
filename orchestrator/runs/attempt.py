"""One attempt at a run: doing what the store lacks, until all is done or the run is stopped."""

import time
from collections.abc import Callable, Mapping
from contextlib import closing

from orchestrator.dispatch.session import Session
from orchestrator.records.runs import Run, State
from orchestrator.runs.pipeline import Pipeline
from orchestrator.runs.progress import ProgressCounter, Watcher
from orchestrator.runs.replies import ReplyFetcher
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite


class _CancelledError(Exception):
    """Another process has cancelled the run."""


def execute(
    store: Store,
    run: Run,
    suites: Mapping[str, Suite],
    session: Session | None,
    keys: Mapping[str, str],
    watcher: Watcher,
) -> None:
    """Without a session, only replies are fetched. `keys` are API keys by model, where the environment has none."""
    progress = ProgressCounter(session.workers if session else tuple)
    periodic = [
        _every(0.2, lambda: watcher.show(progress.snapshot())),
        _every(1, lambda: store.save_progress(run, progress.snapshot())),  # for `status`
        _every(1, lambda: _raise_if_cancelled(store, run)),
    ]

    def tick() -> None:
        for action in periodic:
            action()

    try:
        with closing(ReplyFetcher(store, run, suites, watcher.notify)) as replies:
            replies.start(keys)
            if session is None:
                complete = _await_replies(replies, progress, store.sample_count(run), tick)
            else:
                Pipeline(store, run, suites, session, replies, progress, watcher.notify).execute(tick)
                complete = not store.has_unjudged(run)
    except _CancelledError:
        watcher.notify(f"Run {run.id} was cancelled.")
    except KeyboardInterrupt:
        how = "the same command" if keys else f"`orchestrator resume {run.id}`"  # a key from a file is not stored
        watcher.notify(f"Interrupted. Every finished result is stored: {how} does the rest.")
        raise
    else:
        if complete:
            store.end(run, State.COMPLETE)


def _await_replies(replies: ReplyFetcher, progress: ProgressCounter, samples: int, tick: Callable[[], None]) -> bool:
    """True if all came."""
    progress.begin("generating", samples, samples - replies.awaited)
    failures = 0
    while replies.awaited:
        answered, failed = replies.take(0.2)
        failures += failed
        progress.advance(len(answered) + failed)
        tick()
    return not failures


def _raise_if_cancelled(store: Store, run: Run) -> None:
    if store.state(run) is State.CANCELLED:
        raise _CancelledError


def _every(seconds: float, action: Callable[[], None]) -> Callable[[], None]:
    """`action`, made to do nothing if it ran less than `seconds` ago."""
    due = 0.0

    def throttled() -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + seconds
            action()

    return throttled
