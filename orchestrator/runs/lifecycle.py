"""The life of a run: submitting, resuming and cancelling."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from gauntlet_workers.contract import Toolchain
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.sandbox.backend import SandboxKind
from orchestrator.dispatch.scorer import open_scorer
from orchestrator.dispatch.session import Needs, Scorer, Session
from orchestrator.records.runs import Run, State
from orchestrator.records.spec import Placement, RunSpec
from orchestrator.runs.attempt import execute
from orchestrator.runs.progress import Watcher
from orchestrator.store.claims import claim, is_claimed
from orchestrator.store.writer import Store, new_run_id
from orchestrator.submissions.submission import Submission
from orchestrator.suites.model import Suite


def submit(store: Store, submission: Submission, name: str | None, scorer: Scorer, watcher: Watcher) -> Run:
    """Run a submission to its end. An unfinished run of the same submission goes on, unless it is running."""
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
                with _session(store, scorer, run_id, run.spec, run.toolchain, watcher) as session:
                    return _attempt(store, run, suites, scorer.placement, session, submission.keys, watcher)
    run_id = new_run_id()
    # The session comes first, so that a missing engine or broker leaves no empty run behind.
    with (
        claim(store.folder, run_id),
        _session(store, scorer, run_id, submission.spec, None, watcher) as session,
    ):
        run = store.create_run(run_id, name, fingerprint, submission.spec, submission.suites, submission.samples)
        watcher.notify(f"Run {run_id}: {submission.samples.count:,} samples.")
        return _attempt(store, run, suites, scorer.placement, session, submission.keys, watcher)


def resume(store: Store, run: Run, placement: Placement, watcher: Watcher) -> Run:
    """Where `placement` is silent, the run goes on where it ran before."""
    if run.state is State.COMPLETE:
        watcher.notify(f"Run {run.id} is complete. Nothing is left to do.")
        return run
    with claim(store.folder, run.id) as ours:
        if not ours:
            raise InputError(f"run {run.id} is still running in another process. `orchestrator status` shows it.")
        placement = _as_before(run, placement)
        with (
            open_scorer(placement) as scorer,
            _session(store, scorer, run.id, run.spec, run.toolchain, watcher) as session,
        ):
            return _attempt(store, run, store.suites(run), placement, session, {}, watcher)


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
def _session(
    store: Store, scorer: Scorer, run_id: str, spec: RunSpec, began_with: Toolchain | None, watcher: Watcher
) -> Iterator[Session | None]:
    if spec.generate_only:
        yield None
        return
    needs = Needs([use.rules.limits for use in spec.suites], began_with)
    with closing(scorer.session(run_id, needs, watcher.notify)) as session:
        # With the toolchain remembered, a run whose results are all cached starts no container.
        key = session.toolchain_key
        known = store.known_toolchain(key) if key else None
        toolchain = session.toolchain(known)
        if key and toolchain and not known:
            store.remember_toolchain(key, toolchain)
        yield session


def _attempt(
    store: Store,
    run: Run,
    suites: Mapping[str, Suite],
    placement: Placement,
    session: Session | None,
    keys: Mapping[str, str],
    watcher: Watcher,
) -> Run:
    if run.placement.broker and not placement.broker and (left := _usable_broker(run)):
        with suppress(SetupError):  # its absence may be why the run has moved
            _clear(left, run)
    store.begin_attempt(run, _storable(placement))
    execute(store, run, suites, session, keys, watcher)
    return store.run(run.id)


def _storable(placement: Placement) -> Placement:
    if placement.broker is None:
        return placement
    from gauntlet_workers.cluster.broker import redact

    return placement.but(broker=redact(placement.broker))
