"""Telling whoever watches a run how it goes: the terminal at once, and `status` through the store."""

import time
from collections import Counter, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import Progress, Run, State
from orchestrator.store.writer import Store

_RATE_SECONDS = 30


@dataclass(frozen=True)
class Watcher:
    notify: Callable[[str], None] = lambda _: None
    show: Callable[[Progress], None] = lambda _: None


class CancelledError(Exception):
    """Another process has cancelled the run."""


class Meter:
    def __init__(self, store: Store, run: Run, watcher: Watcher, workers: Callable[[], tuple[str, ...]]) -> None:
        self._store, self._run, self._watcher, self._workers = store, run, watcher, workers
        self._verdicts = Counter[Verdict]()
        self._shown = self._stored = 0.0
        self.replies_awaited = 0
        self.begin("scoring", 0)

    def begin(self, stage: str, total: int, done: int = 0) -> None:
        self._stage, self.total, self.done = stage, total, done
        self._worked = 0
        self._history = deque([(time.monotonic(), 0)])

    def begin_scoring(self) -> None:
        self._verdicts = self._store.tally(self._run)
        entries = self._store.sample_count(self._run) * len(self._run.spec.extractions)
        self.begin("scoring", entries, self._verdicts.total())

    def count(self, verdicts: Mapping[Verdict, int], worked: bool = True) -> None:
        """What took no work, such as a cached result, says nothing about the rate."""
        self._verdicts.update(verdicts)
        self.advance(sum(verdicts.values()), worked)

    def advance(self, steps: int, worked: bool = True) -> None:
        self.done += steps
        self._worked += steps if worked else 0

    def tick(self, last: bool = False) -> None:
        """Call it often. Raises CancelledError."""
        now = time.monotonic()
        if now - self._shown < 0.2 and not last:
            return
        self._shown = now
        self._history.append((now, self._worked))
        while len(self._history) > 2 and now - self._history[0][0] > _RATE_SECONDS:
            self._history.popleft()
        since, worked_then = self._history[0]
        progress = Progress(
            stage=self._stage,
            total=self.total,
            done=self.done,
            verdicts=dict(+self._verdicts),
            replies_awaited=self.replies_awaited,
            rate=(self._worked - worked_then) / max(now - since, 1e-9) or None,
            workers=self._workers(),
        )
        self._watcher.show(progress)
        if now - self._stored >= 1 and not last:
            self._stored = now
            if self._store.report_progress(self._run, progress) is State.CANCELLED:
                raise CancelledError
