"""Counting how far a run has got, and how fast it goes."""

import time
from collections import Counter, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import Progress

_RATE_SECONDS = 30


@dataclass(frozen=True)
class Watcher:
    """Where a run's notices and progress go."""

    notify: Callable[[str], None] = lambda _: None
    show: Callable[[Progress], None] = lambda _: None


class ProgressCounter:
    def __init__(self, workers: Callable[[], tuple[str, ...]]) -> None:
        self._workers = workers
        self.verdicts = Counter[Verdict]()
        self.replies_awaited = 0
        self.begin("scoring", 0)

    def begin(self, stage: str, total: int, done: int = 0) -> None:
        self._stage, self.total, self.done = stage, total, done
        self._worked = 0
        self._history = deque([(time.monotonic(), 0)])

    def count(self, verdicts: Mapping[Verdict, int], worked: bool = True) -> None:
        """What took no work, such as a cached result, says nothing about the rate."""
        self.verdicts.update(verdicts)
        self.advance(sum(verdicts.values()), worked)

    def advance(self, steps: int, worked: bool = True) -> None:
        self.done += steps
        self._worked += steps if worked else 0

    def snapshot(self) -> Progress:
        now = time.monotonic()
        self._history.append((now, self._worked))
        while len(self._history) > 2 and now - self._history[0][0] > _RATE_SECONDS:
            self._history.popleft()
        since, worked_then = self._history[0]
        return Progress(
            stage=self._stage,
            total=self.total,
            done=self.done,
            verdicts=dict(+self.verdicts),
            replies_awaited=self.replies_awaited,
            rate=max(0, self._worked - worked_then) / max(now - since, 1e-9) or None,
            workers=self._workers(),
        )
