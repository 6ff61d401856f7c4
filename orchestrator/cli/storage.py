"""Commands that bring a run into the store, or take runs out of it."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from orchestrator.bundles.exchange import export_bundle, import_bundle
from orchestrator.bundles.redaction import MARK
from orchestrator.cli.display import notify
from orchestrator.cli.output import check_output, write_bytes
from orchestrator.records.runs import Run, State
from orchestrator.reports.text import count, printable
from orchestrator.runs import deletion
from orchestrator.store.removal import PaidReplies, Removal
from orchestrator.store.transfer import Transfer


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
def import_(file: Path) -> None:
    """Add the run in FILE, which `export --bundle` wrote, to the store.

    Its verdicts are its maker's word, and no other run reuses them or its replies. `rescore` judges it here.
    """
    with Transfer() as store:
        run, head, new = import_bundle(store, file)
    if not new:
        click.echo(printable(f"The store already has this run, as {_called(run)}. Nothing changed."))
        return
    if run.id != head.id:
        notify(f"Another run has the id {head.id}, so this one is {run.id}.")
    if run.name != head.name:
        notify(f"Another run has the name {head.name}, so this one is {run.name}.")
    click.echo(printable(f"Imported run {_called(run)}."))
    notify(f"Its verdicts are as the bundle states them. To judge its replies here: orchestrator rescore {run.id}")


@click.command()
@click.argument("which", metavar="RUN...", nargs=-1, required=True)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@click.option("--replies", is_flag=True, help="Also delete the models' replies that no other run uses.")
def delete(which: tuple[str, ...], yes: bool, replies: bool) -> None:
    """Delete runs, with all that no other run uses, and shrink the store. On a terminal it asks first.

    Replies that a model was asked for are kept, so that the same sweep need not pay for them again.
    """

    def confirm(runs: Sequence[Run], paid: PaidReplies) -> None:
        if not yes and sys.stdin is not None and sys.stdin.isatty():
            for run in runs:
                notify(f"{_called(run)}: {run.state}, {count(store.sample_count(run), 'sample')}")
            also = f" and {_paid(paid)}" if replies and paid.number else ""
            click.confirm(f"Delete {count(len(runs), 'run')}{also}?", abort=True, err=True)

    with Removal() as store:
        runs, paid, freed = deletion.delete(store, which, replies, confirm)
        namesakes = {run.name: run for run in reversed(store.runs()) if run.name}
    for run in runs:
        click.echo(printable(f"Deleted run {_called(run)}."))
    for name in dict.fromkeys(run.name for run in runs if run.name in namesakes):
        notify(f"The name {name} now means run {namesakes[str(name)].id}.")
    if paid.number:
        notify(f"Deleted {_paid(paid)}." if replies else f"Kept {_paid(paid)}, which the same sweep will reuse.")
    if freed is None:
        notify("The store's file could not shrink, which takes room for a copy of it. New runs will reuse the space.")
    else:
        notify(f"Freed {freed / 2**20:,.1f} MiB." if freed >= 1 << 20 else f"Freed {freed >> 10:,} KiB.")


def write_bundle(which: str, path: str, with_project: bool) -> None:
    """By way of a temporary file, so that a slow reader of a pipe does not hold up the store."""

    check_output(path, option="--bundle")
    if path == "-" and sys.stdout.isatty():
        raise click.UsageError("a bundle is not text. Name a file, or send stdout to one.")
    with tempfile.TemporaryFile() as draft:
        with Transfer() as store:
            check_output(path, store.inputs([store.run(which)]), "--bundle")
            run, redacted, lacks_project = export_bundle(store, which, draft, with_project)
        draft.seek(0)
        write_bytes(path, iter(lambda: draft.read(1 << 20), b""))
    if lacks_project:
        notify(
            "The project's files are left out, but prompts, references and agents' steps quote it. See --with-project."
        )
    if redacted:
        notify(f"What may be a key or a password was replaced by {MARK} in the bundle.")
    if run.state is not State.COMPLETE:
        notify(f"Run {run.id} is {run.state}. The bundle holds what it has so far.")


def _called(run: Run) -> str:
    return f"{run.id} ({run.name})" if run.name else run.id


def _paid(paid: PaidReplies) -> str:
    return count(paid.number, "generated reply", "generated replies") + (f" (${paid.cost:,.2f})" if paid.cost else "")
