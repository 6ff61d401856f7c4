"""The one way through: plan what has no result, dispatch it, and store each result before it is acknowledged."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress

from gauntlet_workers.contract import Verdict
from gauntlet_workers.errors import GauntletError
from orchestrator.dispatch.session import Dispatcher, JobRequest
from orchestrator.records.runs import Run, Unplanned
from orchestrator.runs.planning import Planner
from orchestrator.runs.progress import CancelledError, Meter
from orchestrator.runs.replies import ReplyFetcher
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite

_PAGE = 250  # samples planned in one transaction
_WAIT_SECONDS = 0.2


class Pipeline:
    def __init__(
        self,
        store: Store,
        run: Run,
        suites: Mapping[str, Suite],
        dispatcher: Dispatcher,
        supply: ReplyFetcher,
        meter: Meter,
        notify: Callable[[str], None],
    ) -> None:
        self._store, self._run, self._suites = store, run, suites
        self._dispatcher, self._supply, self._meter, self._notify = dispatcher, supply, meter, notify
        self._planner: Planner | None = None
        self._pages = deque(range(0, store.sample_count(run), _PAGE))
        self._answered: deque[int] = deque()  # samples whose replies have come since
        self._backlog: deque[JobRequest] = deque()
        self._wanted: set[str] = set()  # jobs in the backlog or in flight

    def score(self) -> None:
        """Return when every entry has a result."""
        self._collect(0)  # what workers finished after a submitter was killed
        self._meter.begin_scoring()
        try:
            while self._pages or self._answered or self._wanted or self._supply.awaited:
                self._take_replies()
                self._find_planner()
                self._plan()
                while self._backlog and self._dispatcher.room() > 0:
                    order = self._backlog.popleft()
                    if order.job.id in self._wanted:
                        self._dispatcher.send(order)
                busy = self._can_plan() or not (self._wanted or self._supply.awaited or self._planner is None)
                self._collect(0 if busy else _WAIT_SECONDS)
                self._meter.tick()
        except (KeyboardInterrupt, CancelledError):
            with suppress(GauntletError):
                self._store.save_results(self._run, self._dispatcher.collect(0))
            raise
        self._meter.tick(last=True)

    def _take_replies(self) -> None:
        answered, failed = self._supply.take(0)
        self._answered += answered
        self._meter.count({Verdict.UNJUDGED: failed * len(self._run.spec.extractions)}, worked=False)
        self._meter.replies_awaited = self._supply.awaited

    def _find_planner(self) -> None:
        if self._planner is None and (toolchain := self._dispatcher.toolchain()):
            self._store.set_toolchain(self._run, toolchain)
            if (before := self._run.toolchain) and before.id != toolchain.id:
                self._notify(
                    f"This run began with {before.compiler} under {before.sandbox}, version {before.judge}. "
                    "Toolchains are never mixed in a score, so all of it is being judged again."
                )
                self._meter.begin_scoring()
            self._planner = Planner(self._run.spec, self._suites, toolchain)

    def _can_plan(self) -> bool:
        room = max(_PAGE // 2, self._dispatcher.room())
        return self._planner is not None and bool(self._pages or self._answered) and len(self._backlog) < room

    def _plan(self) -> None:
        if self._planner is None or not self._can_plan():
            return
        entries: list[Unplanned] = []
        if self._pages:
            first = self._pages.popleft()
            entries = self._store.unplanned(self._run, first, first + _PAGE - 1)
        else:
            for _ in range(min(_PAGE, len(self._answered))):
                seq = self._answered.popleft()
                entries += self._store.unplanned(self._run, seq, seq)
        plans = [self._planner.plan(entry) for entry in entries]
        wanted, settled = self._store.plan(self._run, [planned for planned, _ in plans])
        self._meter.count(settled, worked=False)
        for _, order in plans:
            if order and order.job.id in wanted and order.job.id not in self._wanted:
                self._wanted.add(order.job.id)
                self._backlog.append(order)

    def _collect(self, seconds: float) -> None:
        if results := self._dispatcher.collect(seconds):
            self._meter.count(self._store.save_results(self._run, results))
            self._wanted -= results.keys()
        self._dispatcher.acknowledge()
