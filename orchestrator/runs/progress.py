"""Counting how far a run has got, and how fast it goes."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gauntlet_workers.contract import Verdict
from orchestrator.dispatch.dispatcher import Dispatcher
from orchestrator.records.runs import Progress

_RATE_SECONDS = 30


@dataclass(frozen=True)
class Watcher:
    """Where a run's notices and progress go."""

    notify: Callable[[str], None] = lambda _: None
    show: Callable[[Progress], None] = lambda _: None


class ProgressCounter:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher, self._now = dispatcher, Progress(stage="")
        self._history: deque[tuple[float, int]] = deque()
        self.verdicts = Counter[Verdict]()

    def set(self, stage: str, done: int, total: int) -> None:
        if stage != self._now.stage or done < self._now.done:
            self._history.clear()
        self._history.append((now := time.monotonic(), done))
        while len(self._history) > 2 and now - self._history[0][0] > _RATE_SECONDS:
            self._history.popleft()
        since, then = self._history[0]
        self._now = Progress(stage=stage, total=total, done=done, rate=(done - then) / max(now - since, 1e-9) or None)

    def snapshot(self, replies_awaited: int = 0, episodes: Sequence[str] = ()) -> Progress:
        workers = session.workers() if (session := self._dispatcher.session) else ()
        return self._now.but(
            verdicts=+self.verdicts, replies_awaited=replies_awaited, episodes=episodes, workers=workers
        )
