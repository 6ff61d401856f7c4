"""The way of every run: plan what has no result, send it to the scorer, and store each answer before acknowledging it.

Once every entry has a result, the work that follows from those results is planned, and goes the same way:
first repair rounds, and then timing.
"""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.errors import GauntletError
from orchestrator.dispatch.session import Answer, JobRequest, Notify, Session
from orchestrator.records.runs import Run, Unplanned
from orchestrator.runs.planning import Planner, compilers_needed
from orchestrator.runs.progress import ProgressCounter
from orchestrator.runs.repair import Repairs
from orchestrator.runs.replies import ReplyFetcher
from orchestrator.runs.timing import FollowUp, plan_timing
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
        session: Session,
        replies: ReplyFetcher,
        progress: ProgressCounter,
        notify: Notify,
    ) -> None:
        self._store, self._run, self._suites = store, run, suites
        self._session, self._replies, self._progress, self._notify = session, replies, progress, notify
        self._compilers = compilers_needed(run.spec, suites)
        self._planner: Planner | None = None
        self._pages = deque(range(0, store.sample_count(run), _PAGE))
        self._answered: deque[int] = deque()  # samples whose replies have come since
        self._backlog: deque[JobRequest] = deque()
        self._wanted: set[str] = set()  # jobs in the backlog or in flight
        # By job id, since two tasks may be alike in all but their names. None until they have been planned.
        self._follow_ups: dict[str, list[FollowUp]] | None = None
        self._timing_jobs = 0
        self._repairs: Repairs | None = None

    def execute(self, tick: Callable[[], None]) -> None:
        """Return when nothing is left to do. `tick` is called several times a second, and may raise to stop."""
        self._collect(0)  # what workers finished after a submitter was killed
        self._count_stored()
        try:
            while self._has_work() or self._plan_repairs() or self._plan_follow_ups():
                self._take_replies()
                self._find_planner()
                self._plan()
                self._repair()
                self._send()
                waiting = self._wanted or self._replies.awaited or self._planner is None or self._is_repairing()
                self._collect(0 if self._can_plan() or self._can_repair() or not waiting else _WAIT_SECONDS)
                tick()
        except BaseException:
            with suppress(GauntletError):
                self._save(self._session.collect(0))
            raise

    def _has_work(self) -> bool:
        return bool(self._pages or self._answered or self._wanted or self._replies.awaited or self._is_repairing())

    def _count_stored(self) -> None:
        self._progress.verdicts = self._store.tally(self._run)
        entries = self._store.sample_count(self._run) * len(self._run.spec.variants)
        self._progress.begin("scoring", entries, self._progress.verdicts.total())

    def _take_replies(self) -> None:
        answered, failed = self._replies.take(0)
        self._answered += answered
        self._progress.count({Verdict.UNJUDGED: failed * len(self._run.spec.variants)}, worked=False)
        self._progress.replies_awaited = self._replies.awaited

    def _find_planner(self) -> None:
        """Nothing is planned until every compiler has a judge."""
        if self._planner is not None:
            return
        found = {name: toolchain for name in self._compilers if (toolchain := self._session.toolchain(None, name))}
        if len(found) == len(self._compilers):
            for before in self._store.set_toolchains(self._run, found):
                self._notify(
                    f"This run began with {before.compiler} under {before.sandbox}, version {before.judge}. "
                    "Toolchains are never mixed in a score, so all that it judged is being judged again."
                )
                self._count_stored()
            self._planner = Planner(self._run.spec, self._suites, found)

    def _can_plan(self) -> bool:
        room = max(_PAGE // 2, self._session.room())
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
        self._progress.count(settled, worked=False)
        for _, request in plans:
            if request and request.job.id in wanted:
                self._queue(request)

    def _plan_repairs(self) -> bool:
        """Whether this has made new work."""
        if self._repairs is None and self._planner and self._run.spec.feedback_rounds:
            toolchains = self._planner.toolchains
            self._repairs = Repairs(self._store, self._run, self._suites, toolchains, self._replies, self._queue)
            self._progress.begin("repairing", self._repairs.total)
        return self._has_work()

    def _is_repairing(self) -> bool:
        return bool(self._repairs and self._repairs.left)

    def _can_repair(self) -> bool:
        return bool(self._repairs and self._repairs.can_step) and len(self._backlog) < _PAGE

    def _repair(self) -> None:
        if self._repairs and self._repairs.left and len(self._backlog) < _PAGE:
            self._repairs.step()
            self._progress.advance(self._repairs.total - self._repairs.left - self._progress.done)

    def _plan_follow_ups(self) -> bool:
        """Whether this has made new work."""
        if self._follow_ups is None and self._planner:
            self._follow_ups = {}
            for one in plan_timing(self._store, self._run, self._suites, self._planner.toolchains):
                self._follow_ups.setdefault(one.request.job.id, []).append(one)
                self._queue(one.request)
            self._timing_jobs = len(self._follow_ups)
            if self._timing_jobs:
                self._progress.begin("timing", 0)
        return self._has_work()

    def _queue(self, request: JobRequest) -> None:
        if request.job.id not in self._wanted:
            self._wanted.add(request.job.id)
            self._backlog.append(request)

    def _send(self) -> None:
        while self._backlog and self._session.room() > 0 and not self._every_worker_is_timing():
            request = self._backlog.popleft()
            if request.job.id in self._wanted:
                self._session.send(request)

    def _every_worker_is_timing(self) -> bool:
        """A timing job has its host alone, so a second one would wait there while another worker fell idle."""
        in_flight = len(self._wanted) - len(self._backlog)
        return bool(self._follow_ups) and in_flight >= max(1, len(self._session.workers()))

    def _collect(self, seconds: float) -> None:
        self._save(self._session.collect(seconds))
        self._session.acknowledge()
        if self._follow_ups:
            jobs = self._timing_jobs - len(self._follow_ups), self._timing_jobs
            done, self._progress.total = self._session.timing_progress() if self._timing_jobs == 1 else jobs
            self._progress.advance(done - self._progress.done)

    def _save(self, answers: Mapping[str, Answer]) -> None:
        results = {}
        for job, answer in answers.items():
            if self._follow_ups and job in self._follow_ups:
                for one in self._follow_ups.pop(job):
                    one.save(self._store, answer)
            elif isinstance(answer, Result):
                results[job] = answer
        if results:
            self._progress.count(self._store.save_results(self._run, results))
            if self._repairs:
                self._repairs.save(results)
        self._wanted -= answers.keys()
