"""One attempt at a run: doing what the store lacks, until all is done or the run is stopped."""

import time
from collections import Counter
from collections.abc import Mapping
from contextlib import closing

from gauntlet_workers.contract import Compiler, Result, Toolchain
from orchestrator.dispatch.dispatcher import Dispatcher
from orchestrator.records.runs import Run, State
from orchestrator.runs.episodes import Episodes
from orchestrator.runs.lives import Lives
from orchestrator.runs.planning import Planner, compilers_needed
from orchestrator.runs.progress import ProgressCounter, Watcher
from orchestrator.runs.replies import ReplyFetcher
from orchestrator.runs.timing import plan_timing
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite

_SHOW_SECONDS, _STORE_SECONDS = 0.2, 1


class _CancelledError(Exception):
    """Another process has cancelled the run."""


class Attempt:
    """Its dispatcher may be connected before the run is stored. Without a session, only replies are fetched."""

    _run: Run
    _replies: ReplyFetcher
    _episodes: Episodes

    def __init__(self, store: Store, suites: Mapping[str, Suite], watcher: Watcher) -> None:
        self._store, self._suites, self._watcher = store, suites, watcher
        self.dispatcher = Dispatcher(self._save, self._tick)
        self._progress = ProgressCounter(self.dispatcher)
        self._timing_jobs = 0
        self._shown = self._stored = self._counted = 0.0

    def execute(self, run: Run, keys: Mapping[str, str]) -> None:
        """`keys` are API keys by model, where the environment has none."""
        self._run, self._replies = run, ReplyFetcher(self._store, run, self._suites, keys, self._watcher.notify)
        self._episodes = Episodes(self._store, run, self._suites, self._replies, self.dispatcher)
        try:
            with closing(self._replies), closing(self.dispatcher):
                self._live()
        except _CancelledError:
            self._watcher.notify(f"Run {run.id} was cancelled.")
        except KeyboardInterrupt:
            how = "the same command" if keys else f"`orchestrator resume {run.id}`"  # a key from a file is not stored
            self._watcher.notify(f"Interrupted. Every finished result is stored: {how} does the rest.")
            raise
        else:
            if not self._store.has_unjudged(run):
                self._store.end(run, State.COMPLETE)

    def _live(self) -> None:
        store, run, dispatcher = self._store, self._run, self.dispatcher
        lives = Lives(store, run, self._suites, self._replies, self._episodes)
        asked = store.pending(run, answered=False)
        for tries in store.conversations(run, asked):  # models are asked while workers are awaited
            dispatcher.start(lives.of(tries))
        if run.spec.generate_only:
            dispatcher.run()
            return
        toolchains = self._find_toolchains()
        lives.planner = Planner(run.spec, self._suites, toolchains)
        unsettled = set(range(store.sample_count(run))) if run.spec.feedback_rounds else store.pending(run, True)
        dispatcher.run(map(lives.of, store.conversations(run, unsettled - asked)))
        timings = plan_timing(store, run, self._suites)
        self._timing_jobs = len(timings)
        dispatcher.run(timing.life(store) for timing in timings)

    def _find_toolchains(self) -> dict[Compiler, Toolchain]:
        found = self.dispatcher.toolchains(compilers_needed(self._run.spec, self._suites))
        for before in self._store.set_toolchains(self._run, found):
            self._watcher.notify(
                f"This run began with {before.compiler} under {before.sandbox}, version {before.judge}. "
                "Toolchains are never mixed in a score, so all that it judged is being judged again."
            )
        return found

    def _save(self, results: Mapping[str, Result]) -> None:
        self._store.save_results(self._run, results)

    def _tick(self) -> None:
        if (now := time.monotonic()) - self._shown < _SHOW_SECONDS:
            return
        if now >= self._counted:
            self._count()
            self._counted = now + 50 * (time.monotonic() - now)  # a large run is counted less often
        self._shown, progress = now, self._progress.snapshot(self._replies.awaited, self._episodes.under_way)
        self._watcher.show(progress)
        if now - self._stored >= _STORE_SECONDS:
            self._stored = now
            self._store.save_progress(self._run, progress)  # for `status`
            if self._store.state(self._run) is State.CANCELLED:
                raise _CancelledError

    def _count(self) -> None:
        run, session, left = self._run, self.dispatcher.session, len(self.dispatcher.lives)
        samples = self._store.sample_count(run)
        verdicts = self._progress.verdicts = self._store.tally(run) if session else Counter()
        if session is None:
            self._progress.set("generating", samples - self._replies.awaited, samples)
        elif jobs := self._timing_jobs:
            self._progress.set("timing", *(session.timing_progress() if jobs == 1 else (jobs - left, jobs)))
        elif verdicts.total() < samples * len(run.spec.variants) or not run.spec.feedback_rounds:
            self._progress.set("scoring", verdicts.total(), samples * len(run.spec.variants))
        else:
            self._progress.set("repairing", samples - left, samples)
