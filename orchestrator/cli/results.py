"""Commands that read the store."""

import json
import time
from pathlib import Path

import click

from orchestrator.cli import options, storage
from orchestrator.cli.display import console, counts, notify, print_json, print_table, verdicts
from orchestrator.cli.output import check_output, format_for, write_figures, write_output, write_page
from orchestrator.reports.comparison import comparison
from orchestrator.reports.leaderboard import leaderboard
from orchestrator.reports.render.atif import write_trajectories
from orchestrator.reports.render.comparison import ComparisonPage
from orchestrator.reports.render.export import export_records, reply_records
from orchestrator.reports.render.leaderboard import LeaderboardPage
from orchestrator.reports.render.run import RunPage, status_record
from orchestrator.reports.render.show import print_task
from orchestrator.reports.text import count, printable
from orchestrator.runs.status import status_of
from orchestrator.store.reader import Reader

_run = click.argument("which", metavar="RUN", default="latest")
_REPORT_FORMS = ("table", "json", "markdown", "csv", "html", "latex")
_COMPARISON_FORMS = ("table", "json", "markdown", "csv", "latex")
_BY_ENDING = "[by the ending of --output, else table]"


@click.command()
@options.as_json
def runs(as_json: bool) -> None:
    """List the stored runs, the newest first."""
    with Reader() as store:
        found = [status_of(store, run) for run in store.runs()]
    if as_json:
        print_json(list(map(status_record, found)))
    elif not found:
        notify("No runs yet. `orchestrator submit` makes one.")
    else:
        print_table(
            ["Run", "Name", "Started", "State", "Suites", "Done"],
            [
                (
                    one.run.id,
                    one.run.name or "",
                    time.strftime("%Y-%m-%d %H:%M", time.localtime(one.run.created)),
                    f"{one.state}, imported" if one.run.imported else one.state,
                    ", ".join(use.name for use in one.run.spec.suites),
                    f"{one.progress.done:,}/{one.progress.total:,}",
                )
                for one in found
            ],
        )


@click.command()
@_run
@options.as_json
def status(which: str, as_json: bool) -> None:
    """Show a run's progress, rate, time left and workers."""
    with Reader() as store:
        found = status_of(store, store.run(which))
    if as_json:
        print_json(status_record(found))
        return
    lines = [
        f"Run {found.run.id}{f' ({found.run.name})' if found.run.name else ''}: {found.state}",
        f"{found.progress.stage.capitalize()}: {counts(found.progress)}",
        f"Verdicts: {verdicts(found.progress) or 'none yet'}",
    ]
    if found.state == "running":
        lines.append(f"Workers: {'; '.join(found.progress.workers) or 'none'}")
        lines += [f"Episode: {label}" for label in found.progress.episodes]
    elif found.run.imported:
        lines.append(f"It came from a bundle. `orchestrator rescore {found.run.id}` judges its replies here.")
    elif found.state != "complete":
        lines.append(f"`orchestrator resume {found.run.id}` does what is missing.")
    click.echo(printable("\n".join(lines)))


@click.command()
@click.argument("which", metavar="RUN...", nargs=-1)
@click.option("--format", "form", type=click.Choice(_REPORT_FORMS), help=_BY_ENDING)
@click.option("--by", type=click.Choice(["tag"]), help="Also break the scores down by the tasks' tags.")
@click.option("--figures", type=click.Path(file_okay=False), metavar="DIR", help="Write each chart there, as SVG.")
@options.output
def report(which: tuple[str, ...], form: str | None, by: str | None, figures: str | None, output: str | None) -> None:
    """Report a run: scores with intervals, failure reasons, and how it was made.

    With several runs, rank their models on the tasks that they share. RUN defaults to `latest`.
    """
    check_output(output)
    form = form or format_for(output, _REPORT_FORMS)
    with Reader() as store:
        runs = list({run.id: run for run in map(store.run, which or ["latest"])}.values())
        check_output(output, store.inputs(runs))
        by_tag = by == "tag"
        page = LeaderboardPage(leaderboard(store, runs, by_tag)) if runs[1:] else RunPage(store, runs[0], by_tag)
        if figures is not None:  # first, since the reader of stdout may leave
            from orchestrator.reports.render.figures import leaderboard_figures, report_figures  # brings in Jinja

            drawn = report_figures(page.report) if isinstance(page, RunPage) else leaderboard_figures(page.whole)
            write_figures(figures, drawn)
        write_page(page, form, output)


@click.command()
@click.argument("which", metavar="RUN")
@click.argument("task")
@click.option("--model", help="Only this model's samples.")
@click.option("--sample", type=click.IntRange(0), metavar="N", help="Only this sample, counted from 0.")
def show(which: str, task: str, model: str | None, sample: int | None) -> None:
    """Show one task's replies, programs, diagnostics and failing tests."""
    with Reader() as store:
        print_task(console(), store, store.run(which), task, model, sample)


@click.command()
@click.argument("which", metavar="RUN...", nargs=-1, required=True)
@click.option("--format", "form", type=click.Choice(_COMPARISON_FORMS), help=_BY_ENDING)
@options.as_json
@options.output
def compare(which: tuple[str, ...], form: str | None, as_json: bool, output: str | None) -> None:
    """Set models or runs side by side, on their common tasks."""
    check_output(output)
    form = "json" if as_json else form or format_for(output, _COMPARISON_FORMS)
    with Reader() as store:
        runs = [store.run(one) for one in which]
        check_output(output, store.inputs(runs))
        write_page(ComparisonPage(comparison(store, runs)), form, output)


@click.command()
@_run
@click.option("--replies", is_flag=True, help="The raw replies, as a responses file that `submit` takes.")
@click.option("--bundle", metavar="FILE", help="Write the whole run to FILE, which `import` takes.")
@click.option("--with-project", is_flag=True, help="Put a project's files into the bundle, so that it can be rescored.")
@click.option(
    "--atif", type=click.Path(path_type=Path), metavar="DIR", help="Write each episode there, in Harbor's ATIF."
)
@options.output
def export(
    which: str, replies: bool, bundle: str | None, with_project: bool, atif: Path | None, output: str | None
) -> None:
    """Print one JSON line for each sample and variant, or write the run as a bundle."""
    if atif is not None:
        if replies or with_project or bundle or output:
            raise click.UsageError("--atif names its own folder. Give it alone.")
        with Reader() as store:
            written = write_trajectories(store, store.run(which), atif)
        click.echo(printable(f"Wrote {count(written, 'trajectory', 'trajectories')} to {atif}."))
        return
    if with_project and bundle is None:
        raise click.UsageError("--with-project goes with --bundle.")
    if bundle is not None:
        if replies or output is not None:
            raise click.UsageError("--bundle names its own file, and holds the replies. Give it alone.")
        storage.write_bundle(which, bundle, with_project)
        return
    check_output(output)
    format_for(output, ("jsonl", "json"))
    with Reader() as store:
        run = store.run(which)
        check_output(output, store.inputs([run]))
        records = (reply_records if replies else export_records)(store, run)
        write_output(output, (json.dumps(record) + "\n" for record in records))
