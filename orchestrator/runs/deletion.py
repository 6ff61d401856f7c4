"""Deleting runs. Each is claimed first, so that none is running, or starts to, while it goes."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from gauntlet_workers.errors import InputError
from orchestrator.records.runs import Run
from orchestrator.store.claims import claim, forget
from orchestrator.store.removal import PaidReplies, Removal


def delete(
    store: Removal, which: Sequence[str], replies: bool, confirm: Callable[[Sequence[Run], PaidReplies], None]
) -> tuple[list[Run], PaidReplies, int | None]:
    """All of the runs or none. `confirm` raises to keep them. Gives the bytes freed too, if the file could shrink."""
    ids = list(dict.fromkeys(store.run(one).id for one in which))
    with ExitStack() as claims:
        for run_id in ids:
            if not claims.enter_context(claim(store.folder, run_id)):
                raise InputError(
                    f"run {run_id} is running, so nothing was deleted. Stop it first: orchestrator cancel {run_id}"
                )
        runs = [store.run(run_id) for run_id in ids]  # again: before the claim, another process could delete one
        paid = store.paid_replies(runs)
        confirm(runs, paid)
        before = store.size()
        store.remove(runs, replies)
        for run_id in ids:
            forget(store.folder, run_id)
    return runs, paid, max(0, before - store.size()) if store.shrink() else None
