"""The life of a run: submitting, resuming and cancelling."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial

from gauntlet_workers.errors import InputError, SetupError
from orchestrator.dispatch.session import Needs
from orchestrator.records.runs import Run, State
from orchestrator.records.spec import Placement, RunSpec
from orchestrator.runs.attempt import Attempt
from orchestrator.runs.placement import as_before, must_keep_toolchain, storable, usable_broker
from orchestrator.runs.planning import compilers_needed, workspace_rules
from orchestrator.runs.progress import Watcher
from orchestrator.store.claims import claim, is_claimed
from orchestrator.store.writer import Store, new_run_id
from orchestrator.submissions.submission import Submission
from orchestrator.suites.model import Suite


def submit(store: Store, submission: Submission, name: str | None, placement: Placement, watcher: Watcher) -> Run:
    """Run a submission to its end. An unfinished run of the same submission goes on, unless it is running."""
    if name == "latest":
        raise InputError("`latest` always means the newest run, so no run can have that name.")
    for notice in submission.notices:
        watcher.notify(notice)
    spec, samples, suites = submission.spec, submission.samples, {suite.name: suite for suite in submission.suites}
    for run in (run for run in store.unfinished(name, samples.digest) if run.spec.same_work() == spec.same_work()):
        with claim(store.folder, run.id) as ours:
            if ours:
                watcher.notify(f"Run {run.id} of this same command is unfinished. Going on with it.")
                run = store.set_max_cost(store.run(run.id), spec.generation.max_cost if spec.generation else None)
                store.add_inputs(run, submission.inputs)
                with _connected(
                    store, placement, run.id, spec, suites, _needs(store, run, placement), watcher
                ) as attempt:
                    return _execute(store, run, attempt, placement, submission.keys)
    run_id, namesake = new_run_id(), next((run.id for run in (store.runs() if name else ()) if run.name == name), None)
    # The session comes first, so that a missing engine or broker leaves no empty run behind.
    with claim(store.folder, run_id), _connected(store, placement, run_id, spec, suites, Needs(), watcher) as attempt:
        store.add_episodes(submission.episodes)
        run = store.create_run(run_id, name, samples.digest, spec, submission.suites, samples)
        store.add_inputs(run, submission.inputs)
        watcher.notify(f"Run {run_id}: {samples.count:,} samples.")
        if namesake:
            watcher.notify(f"The name {name} now means this run. Run {namesake}, which had it, is kept under its id.")
        try:
            return _execute(store, run, attempt, placement, submission.keys)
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
        placement = as_before(run, placement)
        needs = Needs(toolchains=run.toolchains) if rejudge else _needs(store, run, placement)
        if run.state is State.CANCELLED:  # now, so that a cancel which comes while the sandbox starts is kept
            store.set_state(run, State.INCOMPLETE)
        with _connected(store, placement, run.id, run.spec, store.suites(run), needs, watcher) as attempt:
            return _execute(store, run, attempt, placement, {})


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

    clear_run(Broker(address), run.id, partial(store.save_results, run))


def _needs(store: Store, run: Run, placement: Placement) -> Needs:
    return Needs(toolchains=run.toolchains, required=must_keep_toolchain(run, placement) and store.has_judged(run))


@contextmanager
def _connected(
    store: Store,
    placement: Placement,
    run_id: str,
    spec: RunSpec,
    suites: Mapping[str, Suite],
    needs: Needs,
    watcher: Watcher,
) -> Iterator[Attempt]:
    attempt = Attempt(store, suites, watcher)
    if spec.generate_only:
        yield attempt
        return
    is_asking = spec.rescored_from is None
    limits = {use.rules_for(task).limits for use in spec.suites for task in suites[use.name].tasks if not task.left_out}
    for seconds in {entry.agent.command_timeout for entry in spec.models.values() if entry.agent and is_asking}:
        tasks = ((suite, task) for suite in suites.values() for task in suite.tasks if not task.left_out)
        limits |= {workspace_rules(spec, suite, task, seconds).limits for suite, task in tasks}
    needs = needs._replace(limits=list(limits), compilers=compilers_needed(spec, suites), recall=store.toolchain)
    with attempt.dispatcher.connected(placement, run_id, needs, watcher.notify) as session:
        for compiler, toolchain in session.toolchains.items():
            if needs.required and (used := needs.toolchains.get(compiler)) and toolchain.id != used.id:
                raise SetupError(
                    f"this sandbox cannot go on with run {run_id}: {toolchain.differences(used)}. Its results are "
                    f"kept. Bring that back, or have all of it judged again: orchestrator resume {run_id} --rejudge"
                )
        yield attempt


def _execute(store: Store, run: Run, attempt: Attempt, placement: Placement, keys: Mapping[str, str]) -> Run:
    if run.placement.broker and not placement.broker and (left := usable_broker(run)):
        with suppress(SetupError):  # its absence may be why the run has moved
            _collect_and_clear(store, left, run)
    store.begin_attempt(run, storable(placement))
    attempt.execute(run, keys)
    return store.run(run.id)
