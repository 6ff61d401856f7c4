"""The life of a run: submitting, resuming and cancelling."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from gauntlet_workers.contract import Compiler, Result, Toolchain
from gauntlet_workers.errors import InputError, SetupError
from orchestrator.dispatch.scorer import open_scorer
from orchestrator.dispatch.session import Needs, Scorer, Session
from orchestrator.records.runs import Run, State
from orchestrator.records.spec import Placement, RunSpec
from orchestrator.runs.attempt import execute
from orchestrator.runs.placement import as_before, must_keep_toolchain, storable, usable_broker
from orchestrator.runs.planning import compilers_needed
from orchestrator.runs.progress import Watcher
from orchestrator.store.claims import claim, is_claimed
from orchestrator.store.turns import TurnStore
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
                generation = submission.spec.generation
                run = store.set_max_cost(store.run(run_id), generation.max_cost if generation else None)
                store.add_inputs(run, submission.inputs)
                needs = _needs(store, run, scorer.placement)
                with _session(store, scorer, run_id, run.spec, suites, needs, watcher) as session:
                    return _attempt(store, run, suites, scorer.placement, session, submission.keys, watcher)
    run_id, namesake = new_run_id(), store.newest_named(name)
    # The session comes first, so that a missing engine or broker leaves no empty run behind.
    with (
        claim(store.folder, run_id),
        _session(store, scorer, run_id, submission.spec, suites, Needs(), watcher) as session,
    ):
        run = store.create_run(run_id, name, fingerprint, submission.spec, submission.suites, submission.samples)
        store.add_inputs(run, submission.inputs)
        watcher.notify(f"Run {run_id}: {submission.samples.count:,} samples.")
        if namesake:
            watcher.notify(f"The name {name} now means this run. Run {namesake}, which had it, is kept under its id.")
        try:
            return _attempt(store, run, suites, scorer.placement, session, submission.keys, watcher)
        except InputError:  # only a sandbox can refuse the flags, and only a worker the limits
            if not store.has_judged(run):
                store.delete_run(run)
            raise


def resume(
    store: Store, run: Run, placement: Placement, watcher: Watcher, rejudge: bool = False, max_cost: float | None = None
) -> Run:
    """Where `placement` is silent, the run goes on where it ran before. `rejudge` accepts another toolchain."""
    if run.state is State.COMPLETE:
        watcher.notify(f"Run {run.id} is complete. Nothing is left to do.")
        return run
    _refuse_imported(run, "resumed")
    with claim(store.folder, run.id) as ours:
        if not ours:
            raise InputError(f"run {run.id} is still running in another process. `orchestrator status` shows it.")
        run = store.run(run.id)  # before the claim, another process could delete it
        run = run if max_cost is None else store.set_max_cost(run, max_cost)
        placement, suites = as_before(run, placement), store.suites(run)
        needs = Needs(toolchains=run.toolchains) if rejudge else _needs(store, run, placement)
        if run.state is State.CANCELLED:  # now, so that a cancel which comes while the sandbox starts is kept
            store.set_state(run, State.INCOMPLETE)
        with (
            open_scorer(placement) as scorer,
            _session(store, scorer, run.id, run.spec, suites, needs, watcher) as session,
        ):
            return _attempt(store, run, suites, placement, session, {}, watcher)


def cancel(store: Store, run: Run, broker: str | None, watcher: Watcher) -> Run:
    """Stop a run and keep its results. A live submitter sees the mark within a second, and clears Redis itself."""
    if run.state is State.COMPLETE:
        watcher.notify(f"Run {run.id} is complete. There is nothing to cancel.")
        return run
    _refuse_imported(run, "cancelled")
    store.end(run, State.CANCELLED)
    if is_claimed(store.folder, run.id):
        deadline = time.monotonic() + 30
        while is_claimed(store.folder, run.id) and time.monotonic() < deadline:
            time.sleep(0.1)
    elif run.placement.broker and (address := broker or usable_broker(run)):
        _collect_and_clear(store, address, run)
    elif run.placement.broker:
        watcher.notify(f"To clear its jobs from {run.placement.broker}, cancel it again with --broker.")
    return store.run(run.id)


def _refuse_imported(run: Run, done: str) -> None:
    """Going on would send the user's keys to the bundle's servers, and mix its verdicts with this machine's."""
    if run.imported:
        raise InputError(
            f"run {run.id} came from a bundle, so it cannot be {done} here. To judge the replies that it has: "
            f"orchestrator rescore {run.id}"
        )


def _collect_and_clear(store: Store, address: str, run: Run) -> None:
    """Take what a killed submitter left in Redis: first the results that workers have finished since."""
    from gauntlet_workers.cluster.broker import Broker
    from orchestrator.dispatch.celery.session import clear_run

    def save(results: Mapping[str, Result]) -> None:
        store.save_results(run, results)
        TurnStore(store, run).save_results(results)

    clear_run(Broker(address), run.id, save)


def _needs(store: Store, run: Run, placement: Placement) -> Needs:
    return Needs(toolchains=run.toolchains, required=must_keep_toolchain(run, placement) and store.has_judged(run))


@contextmanager
def _session(
    store: Store,
    scorer: Scorer,
    run_id: str,
    spec: RunSpec,
    suites: Mapping[str, Suite],
    needs: Needs,
    watcher: Watcher,
) -> Iterator[Session | None]:
    if spec.generate_only:
        yield None
        return
    needs = needs._replace(limits=[use.rules.limits for use in spec.suites], compilers=compilers_needed(spec, suites))
    with closing(scorer.session(run_id, needs, watcher.notify)) as session:
        for compiler in needs.compilers:
            toolchain, used = _toolchain(store, session, compiler), needs.used(compiler)
            if needs.required and used and toolchain and toolchain.id != used.id:
                raise SetupError(
                    f"this sandbox cannot go on with run {run_id}: {toolchain.differences(used)}. Its results are "
                    f"kept. Bring that back, or have all of it judged again: orchestrator resume {run_id} --rejudge"
                )
        yield session


def _toolchain(store: Store, session: Session, compiler: Compiler) -> Toolchain | None:
    """With the toolchain remembered, a run whose results are all cached starts no container."""
    key = session.toolchain_key(compiler)
    known = store.known_toolchain(key) if key else None
    toolchain = session.toolchain(known, compiler)
    if key and toolchain and not known:
        store.remember_toolchain(key, toolchain)
    return toolchain


def _attempt(
    store: Store,
    run: Run,
    suites: Mapping[str, Suite],
    placement: Placement,
    session: Session | None,
    keys: Mapping[str, str],
    watcher: Watcher,
) -> Run:
    if run.placement.broker and not placement.broker and (left := usable_broker(run)):
        with suppress(SetupError):  # its absence may be why the run has moved
            _collect_and_clear(store, left, run)
    store.begin_attempt(run, storable(placement))
    execute(store, run, suites, session, keys, watcher)
    return store.run(run.id)
