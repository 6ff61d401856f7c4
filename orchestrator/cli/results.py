"""Commands that read the store."""

import time

import click

from orchestrator.cli import options, storage

_run = click.argument("which", metavar="RUN", default="latest")
_REPORT_FORMS = ("table", "json", "markdown", "csv", "html", "latex")
_COMPARISON_FORMS = ("table", "json", "markdown", "csv", "latex")
_BY_ENDING = "[by the ending of --output, else table]"


@click.command()
@options.as_json
def runs(as_json: bool) -> None:
    """List the stored runs, the newest first."""
    from orchestrator.cli.display import notify, print_json, print_table
    from orchestrator.runs.status import status_of
    from orchestrator.store.reader import Reader

    with Reader() as store:
        found = [status_of(store, run) for run in store.runs()]
    if as_json:
        print_json([one.as_json() for one in found])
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
    from orchestrator.cli.display import counts, print_json, verdicts
    from orchestrator.reports.text import printable
    from orchestrator.runs.status import status_of
    from orchestrator.store.reader import Reader

    with Reader() as store:
        found = status_of(store, store.run(which))
    if as_json:
        print_json(found.as_json())
        return
    lines = [
        f"Run {found.run.id}{f' ({found.run.name})' if found.run.name else ''}: {found.state}",
        f"{found.progress.stage.capitalize()}: {counts(found.progress)}",
        f"Verdicts: {verdicts(found.progress) or 'none yet'}",
    ]
    if found.state == "running":
        lines.append(f"Workers: {'; '.join(found.progress.workers) or 'none'}")
    elif found.run.imported:
        lines.append(f"It came from a bundle. `orchestrator rescore {found.run.id}` judges its replies here.")
    elif found.state != "complete":
        lines.append(f"`orchestrator resume {found.run.id}` does what is missing.")
    click.echo(printable("\n".join(lines)))


@click.command(short_help="Report a run, or rank the models of several.")
@click.argument("which", metavar="RUN...", nargs=-1)
@click.option("--format", "form", type=click.Choice(_REPORT_FORMS), help=_BY_ENDING)
@click.option("--by", type=click.Choice(["tag"]), help="Also break the scores down by the tasks' tags.")
@click.option("--figures", type=click.Path(file_okay=False), metavar="DIR", help="Write each chart there, as SVG.")
@options.output
def report(which: tuple[str, ...], form: str | None, by: str | None, figures: str | None, output: str | None) -> None:
    """Report a run: scores with intervals, failure reasons, and how it was made.

    With several runs, rank their models on the tasks that they share. RUN defaults to `latest`.
    """
    from orchestrator.cli.output import check_output, format_for
    from orchestrator.cli.reporting import print_runs
    from orchestrator.store.reader import Reader

    check_output(output)
    form = form or format_for(output, _REPORT_FORMS)
    with Reader() as store:
        runs = [store.run(one) for one in which or ["latest"]]
        check_output(output, store.inputs(runs))
        print_runs(store, runs, form, output, by == "tag", figures)


@click.command()
@click.argument("which", metavar="RUN")
@click.argument("task")
@click.option("--model", help="Only this model's samples.")
@click.option("--sample", type=click.IntRange(0), metavar="N", help="Only this sample, counted from 0.")
def show(which: str, task: str, model: str | None, sample: int | None) -> None:
    """Show one task's replies, programs, diagnostics and failing tests."""
    from orchestrator.cli.display import console
    from orchestrator.reports.render.show import print_task
    from orchestrator.store.reader import Reader

    with Reader() as store:
        print_task(console(), store, store.run(which), task, model, sample)


@click.command()
@click.argument("which", metavar="RUN...", nargs=-1, required=True)
@click.option("--format", "form", type=click.Choice(_COMPARISON_FORMS), help=_BY_ENDING)
@options.as_json
@options.output
def compare(which: tuple[str, ...], form: str | None, as_json: bool, output: str | None) -> None:
    """Set models or runs side by side, on their common tasks."""
    from orchestrator.cli.output import check_output, format_for, write_output
    from orchestrator.cli.reporting import print_tables
    from orchestrator.reports.comparison import comparison
    from orchestrator.reports.render.comparison import print_comparison, render_comparison
    from orchestrator.store.reader import Reader

    check_output(output)
    form = "json" if as_json else form or format_for(output, _COMPARISON_FORMS)
    with Reader() as store:
        runs = [store.run(one) for one in which]
        check_output(output, store.inputs(runs))
        compared = comparison(store, runs)
    if form == "table":
        print_tables(lambda console: print_comparison(console, compared), output)
    else:
        write_output(output, [render_comparison(compared, form)])


@click.command()
@_run
@click.option("--replies", is_flag=True, help="The raw replies, as a responses file that `submit` takes.")
@click.option("--bundle", metavar="FILE", help="Write the whole run to FILE, which `import` takes.")
@click.option("--with-project", is_flag=True, help="Put a project's files into the bundle, so that it can be rescored.")
@options.output
def export(which: str, replies: bool, bundle: str | None, with_project: bool, output: str | None) -> None:
    """Print one JSON line for each sample and variant, or write the run as a bundle."""
    from orchestrator.cli.output import check_output, format_for, write_output
    from orchestrator.reports.render.export import export_lines, reply_lines
    from orchestrator.store.reader import Reader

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
        lines = (reply_lines if replies else export_lines)(store, run)
        write_output(output, (line.rstrip("\n") + "\n" for line in lines))
