"""The life of a run: submitting, resuming and cancelling. Each sitting does only what the store lacks."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from gauntlet_workers.contract import Toolchain, Verdict
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.sandbox.backend import SandboxKind
from orchestrator.dispatch.session import Dispatcher
from orchestrator.records.runs import Run, State
from orchestrator.records.spec import Placement, RunSpec
from orchestrator.runs.pipeline import Pipeline
from orchestrator.runs.progress import CancelledError, Meter, Watcher
from orchestrator.runs.replies import ReplyFetcher
from orchestrator.runs.timing import time_race
from orchestrator.store.claims import claim, is_claimed
from orchestrator.store.writer import Store, new_run_id
from orchestrator.submissions.submission import Submission
from orchestrator.suites.model import Suite


def submit(store: Store, submission: Submission, name: str | None, placement: Placement, watcher: Watcher) -> Run:
    """Run a submission to its end. If the same one was left unfinished, and nobody is at it, that run goes on."""
    if name == "latest":
        raise InputError("`latest` always means the newest run, so no run can have that name.")
    for notice in submission.notices:
        watcher.notify(notice)
    fingerprint, suites = submission.fingerprint(name), {suite.name: suite for suite in submission.suites}
    for run_id in store.unfinished(fingerprint):
        with claim(store.folder, run_id) as ours:
            if ours:
                watcher.notify(f"Run {run_id} of this same command is unfinished. Going on with it.")
                run = store.run(run_id)
                with _dispatcher(store, run_id, run.spec, run.toolchain, placement, watcher) as dispatcher:
                    return _sit(store, run, suites, placement, dispatcher, submission.keys, watcher)
    run_id = new_run_id()
    # The dispatcher comes first, so that a missing engine or broker leaves no empty run behind.
    with (
        claim(store.folder, run_id),
        _dispatcher(store, run_id, submission.spec, None, placement, watcher) as dispatcher,
    ):
        run = store.create_run(run_id, name, fingerprint, submission.spec, submission.suites, submission.samples)
        watcher.notify(f"Run {run_id}: {submission.samples.count:,} samples.")
        return _sit(store, run, suites, placement, dispatcher, submission.keys, watcher)


def resume(store: Store, run: Run, placement: Placement, watcher: Watcher) -> Run:
    """Where `placement` is silent, the run goes on where it ran before."""
    if run.state is State.COMPLETE:
        watcher.notify(f"Run {run.id} is complete. Nothing is left to do.")
        return run
    with claim(store.folder, run.id) as ours:
        if not ours:
            raise InputError(f"run {run.id} is still running in another process. `orchestrator status` shows it.")
        placement = _as_before(run, placement)
        suites = {use.name: store.suite(run, use.name) for use in run.spec.suites}
        with _dispatcher(store, run.id, run.spec, run.toolchain, placement, watcher) as dispatcher:
            return _sit(store, run, suites, placement, dispatcher, {}, watcher)


def cancel(store: Store, run: Run, broker: str | None, watcher: Watcher) -> Run:
    """Stop a run and keep its results. A live submitter sees the mark within a second, and clears Redis itself."""
    if run.state is State.COMPLETE:
        watcher.notify(f"Run {run.id} is complete. There is nothing to cancel.")
        return run
    store.set_state(run, State.CANCELLED)
    if is_claimed(store.folder, run.id):
        deadline = time.monotonic() + 30
        while is_claimed(store.folder, run.id) and time.monotonic() < deadline:
            time.sleep(0.1)
    elif run.placement.broker and (address := broker or _usable_broker(run)):
        _clear(address, run)
    elif run.placement.broker:
        watcher.notify(f"To clear its jobs from {run.placement.broker}, cancel it again with --broker.")
    return store.run(run.id)


def _clear(address: str, run: Run) -> None:
    from gauntlet_workers.cluster.broker import Broker
    from orchestrator.dispatch.celery.session import clear_run

    clear_run(Broker(address), run.id)


def _usable_broker(run: Run) -> str | None:
    """The stored address, unless a password was cut from it."""
    return None if "***" in (run.placement.broker or "") else run.placement.broker


def _as_before(run: Run, given: Placement) -> Placement:
    before, choice = run.placement, given.sandbox
    if given.broker or choice.kind or choice.base_image or choice.runtime:
        return given
    if before.broker:
        if _usable_broker(run) is None:
            raise InputError(
                f"run {run.id} used the broker {before.broker}, whose password is not stored. Give --broker, or "
                "--sandbox to go on with it on this machine."
            )
        return before
    # Named, so that an engine that happens to be down is an error and not a change of compiler.
    kind = SandboxKind(run.toolchain.sandbox.partition("/")[0]) if run.toolchain else before.sandbox.kind
    return Placement(jobs=given.jobs or before.jobs, sandbox=before.sandbox.but(kind=kind))


@contextmanager
def _dispatcher(
    store: Store, run_id: str, spec: RunSpec, began_with: Toolchain | None, placement: Placement, watcher: Watcher
) -> Iterator[Dispatcher | None]:
    if spec.generate_only:
        yield None
    elif placement.broker:
        from gauntlet_workers.cluster.broker import Broker
        from orchestrator.dispatch.celery.eligible import EligibleWorkers
        from orchestrator.dispatch.celery.session import ClusterDispatcher

        if placement.sandbox.base_image or placement.sandbox.runtime:
            raise InputError("with a broker, the workers choose the image and runtime: give those options to them.")
        limits = [use.rules.limits for use in spec.suites]
        eligible = EligibleWorkers(limits, began_with, placement.sandbox.kind, watcher.notify)
        with closing(ClusterDispatcher(run_id, Broker(placement.broker), eligible, watcher.notify)) as cluster:
            yield cluster
    else:
        from orchestrator.dispatch.embedded import EmbeddedDispatcher

        with closing(EmbeddedDispatcher(run_id, placement, store, watcher.notify)) as embedded:
            embedded.toolchain()
            yield embedded


def _sit(
    store: Store,
    run: Run,
    suites: Mapping[str, Suite],
    placement: Placement,
    dispatcher: Dispatcher | None,
    keys: Mapping[str, str],
    watcher: Watcher,
) -> Run:
    if run.placement.broker and not placement.broker and (left := _usable_broker(run)):
        with suppress(SetupError):  # its absence may be why the run has moved
            _clear(left, run)
    store.begin_sitting(run, _storable(placement))
    meter = Meter(store, run, watcher, dispatcher.workers if dispatcher else tuple)
    try:
        with closing(ReplyFetcher(store, run, suites, watcher.notify)) as supply:
            supply.start(keys)
            if dispatcher is None:
                complete = _generate(supply, meter, store.sample_count(run))
            else:
                Pipeline(store, run, suites, dispatcher, supply, meter, watcher.notify).score()
                complete = not store.tally(run)[Verdict.UNJUDGED]
                if run.spec.race:
                    complete &= time_race(store, store.run(run.id), dispatcher, meter, watcher.notify)
    except CancelledError:
        watcher.notify(f"Run {run.id} was cancelled.")
    except KeyboardInterrupt:
        how = "the same command" if keys else f"`orchestrator resume {run.id}`"  # a key from a file is not stored
        watcher.notify(f"Interrupted. Every finished result is stored: {how} does the rest.")
        raise
    else:
        store.set_state(run, State.COMPLETE if complete else State.INCOMPLETE)
    return store.run(run.id)


def _generate(supply: ReplyFetcher, meter: Meter, samples: int) -> bool:
    """Wait for the replies alone. True if all came."""
    meter.begin("generating", samples, samples - supply.awaited)
    failures = 0
    while supply.awaited:
        answered, failed = supply.take(0.2)
        failures += failed
        meter.advance(len(answered) + failed)
        meter.tick(last=not supply.awaited)
    return not failures


def _storable(placement: Placement) -> Placement:
    if placement.broker is None:
        return placement
    from gauntlet_workers.cluster.broker import redact

    return placement.but(broker=redact(placement.broker))
