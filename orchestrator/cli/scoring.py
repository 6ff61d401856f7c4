"""Commands that start, continue or stop a run."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from orchestrator.cli import options
from orchestrator.cli.display import notify, print_json, print_table, watching
from orchestrator.cli.output import check_output, format_for, write_output, write_page
from orchestrator.files import inputs
from orchestrator.records.runs import Run, State
from orchestrator.records.spec import Placement
from orchestrator.reports.render.export import upstream_document
from orchestrator.reports.render.run import RunPage
from orchestrator.runs import lifecycle
from orchestrator.runs.estimate import estimate
from orchestrator.runs.placement import for_rescoring
from orchestrator.runs.progress import Watcher
from orchestrator.store.reader import Reader
from orchestrator.store.writer import Store
from orchestrator.submissions.arena import primes
from orchestrator.submissions.arena.entrants import from_arena, load_config
from orchestrator.submissions.rescore import from_run
from orchestrator.submissions.submission import Submission, from_files
from orchestrator.submissions.sweep import from_sweep
from orchestrator.suites.catalog import load_suite

_tags = click.option("--tags", type=options.text, metavar="A,B", help="Only the tasks that have any of these tags.")
_scoring = click.option(
    "--scoring", type=click.Choice(["upstream", "strict"]), help="[the suite's; upstream for Fortran HumanEval]"
)
_detailed = click.option(
    "--output", "-o", type=click.Path(dir_okay=False), help="Also write Fortran HumanEval's detailed results file."
)


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True))
@click.option("--suite", metavar="NAME|FILE", help="The suite that the responses answer.")
@options.tasks
@_tags
@options.language
@_scoring
@options.builds
@options.limits
@options.placement
@options.generate_only
@options.submission
@_detailed
def submit(files: tuple[Path, ...], suite: str | None, tasks: str | None, tags: str | None, **values: Any) -> None:
    """Score responses, or generate and score a sweep.

    \b
      orchestrator submit RESPONSES BENCHMARK
      orchestrator submit RESPONSES... --suite NAME|FILE
      orchestrator submit DIR... --suite NAME|FILE    (folders from `suites export`)
      orchestrator submit SWEEP.yaml

    A file may be gzipped, or - for standard input. The same command again runs only what is missing.
    """
    _check_detailed(values["output"], files)
    _submit(lambda: _from_arguments(files, suite, tasks, tags, values), values)


def _from_arguments(
    files: tuple[Path, ...], suite: str | None, tasks: str | None, tags: str | None, values: dict[str, Any]
) -> Submission:

    chosen, language = options.to_options(values), values["language"]
    if (len(files) == 1 and suite is None and files[0] == inputs.STDIN) or inputs.suffix(files[0]) in (".yaml", ".yml"):
        if len(files) > 1 or suite is not None:
            raise click.UsageError("a sweep file comes alone, and names its own suites. Responses come before a suite.")
        submission = from_sweep(files[0], chosen, tasks, values["generate_only"], language, tags)
    elif values["generate_only"]:
        raise click.UsageError("--generate-only is for a sweep file. Responses are generated already.")
    elif suite is not None:
        submission = from_files(files, suite, chosen, tasks, language, tags)
    elif len(files) == 2:
        named = files[1] if os.path.exists(files[1]) else str(files[1])
        submission = from_files(files[:1], named, chosen, tasks, language, tags)
    elif len(files) == 1 and os.path.isfile(beside := files[0].parent / "benchmark.json"):
        click.echo("No suite is named, so the benchmark.json beside the responses is used.", err=True)
        submission = from_files(files, beside, chosen, tasks, language, tags)
    else:
        raise click.UsageError("name the suite with --suite NAME|FILE. `orchestrator suites list` shows the names.")
    return submission


@click.command()
@click.argument("config", required=False, type=click.Path(path_type=Path, allow_dash=True))
@click.option("--suite", metavar="NAME|FILE", help="Race on a speed task of this suite. [prime-sum]")
@click.option("--tasks", metavar="ID", help="Which task, if the suite has several.")
@_tags
@click.option("--programs", multiple=True, type=click.Path(path_type=Path), metavar="DIR", help="Enter its .f90 files.")
@click.option("--examples", is_flag=True, help="Enter the shipped examples, or the baseline and reference.")
@click.option("--bound", "bounds", multiple=True, metavar="N", help="Outranks the config. Repeat it to see times grow.")
@click.option("--repeats", type=click.IntRange(1), metavar="N", help="Timed runs. [as many as separate the field]")
@options.one_build
@options.limits
@options.placement
@options.generate_only
@options.submission
def arena(
    config: Path | None,
    suite: str | None,
    tasks: str | None,
    tags: str | None,
    programs: tuple[Path, ...],
    examples: bool,
    bounds: tuple[str, ...],
    repeats: int | None,
    **values: Any,
) -> None:
    """Race programs on one task, and rank them: prime sums, or a speed task of a suite.

    Without --suite, CONFIG defaults to config.yaml, if there is one. With no model and no programs, the examples race.
    """
    of_a_suite = suite not in (None, primes.NAME)
    if of_a_suite and bounds:
        raise click.UsageError("--bound is for prime sums. A suite's task is timed on its own workloads.")
    if tasks is not None and suite is None:
        raise click.UsageError("--tasks chooses from a suite. Name one with --suite.")
    if tags is not None and not of_a_suite:
        raise click.UsageError("--tags chooses from a suite of speed tasks. Name one with --suite.")
    if config is None and suite is None and Path("config.yaml").is_file():
        config = Path("config.yaml")
        click.echo("Using config.yaml.", err=True)

    def read() -> Submission:
        loaded, chosen = load_config(config, bounds, repeats), options.to_options(values)
        return from_arena(loaded, programs, examples, chosen, values["generate_only"], suite, tasks, tags)

    _submit(read, values)


@click.command()
@click.argument("which", metavar="RUN")
@click.option("--suite", metavar="NAME|FILE", help="Judge by this suite's tests, matching tasks by id.")
@options.tasks
@_tags
@options.language
@_scoring
@options.builds
@options.limits
@options.placement
@options.submission
@_detailed
def rescore(which: str, suite: str | None, tasks: str | None, tags: str | None, **values: Any) -> None:
    """Make a new run of RUN's replies. No model is asked, and none of the original files is needed.

    An option that is not given stays as RUN had it, whatever its default below. `orchestrator compare` on the two runs
    lists the samples that changed.
    """
    if values["language"] and suite is None:
        raise click.UsageError("--language goes with --suite. The replies' own language cannot change.")
    with Reader() as store:
        run = store.run(which)

        def read() -> Submission:
            other = None if suite is None else load_suite(suite, language=values["language"])
            return replace(
                from_run(store, run, options.to_options(values), other, tasks, tags), inputs=store.inputs([run])
            )

        new = _submit(read, values, for_rescoring(run, options.to_placement(values)))
    if new and not (run.spec.race or run.spec.generate_only):
        notify(f"To list the samples that changed: orchestrator compare {run.id} {new.id}")


@click.command()
@click.argument("which", metavar="RUN", default="latest")
@click.option("--rejudge", is_flag=True, help="Accept another toolchain than the run's, and then judge all again.")
@click.option(
    "--max-cost", type=click.FloatRange(0, 1e12), metavar="DOLLARS", help="A new max_cost for the whole sweep."
)
@options.placement
@options.as_json
@_detailed
def resume(which: str, rejudge: bool, max_cost: float | None, **values: Any) -> None:
    """Run what a run still lacks: missing results, failed requests, and whatever was left unjudged.

    RUN is an id, a name or `latest`. Without options it goes on where it ran before.
    """
    _check_detailed(values["output"], [])
    with Store() as store:
        run = store.run(which)
        _check_detailed(values["output"], store.inputs([run]))
        with watching() as watcher:
            run = lifecycle.resume(store, run, options.to_placement(values), watcher, rejudge, max_cost)
        _print_outcome(store, run, values)


@click.command()
@click.argument("which", metavar="RUN")
@options.broker
def cancel(which: str, broker: str | None) -> None:
    """Stop a run, and keep its results."""
    with Store() as store:
        run = lifecycle.cancel(store, store.run(which), broker, Watcher(notify))
    click.echo(f"Run {run.id} is {run.state}.")


def _check_detailed(output: str | None, sources: Iterable[Path]) -> None:
    check_output(output, sources)
    format_for(output, ("json", "jsonl"))


def _submit(read: Callable[[], Submission], values: dict[str, Any], placement: Placement | None = None) -> Run | None:
    """Gives the run, unless it is a dry one."""
    with inputs.recording() as paths:
        submission = read()
    submission = replace(submission, inputs=[*submission.inputs, *paths])
    _check_detailed(values.get("output"), submission.inputs)
    with Store() as store:
        if values["dry_run"]:
            _print_estimate(store, submission, values["as_json"])
            return None
        with watching() as watcher:
            run = lifecycle.submit(
                store, submission, values["name"], placement or options.to_placement(values), watcher
            )
        _print_outcome(store, run, values)
    return run


def _print_estimate(store: Store, submission: Submission, as_json: bool) -> None:
    for notice in submission.notices:
        notify(notice)
    estimates = estimate(store, submission)
    if as_json:
        print_json({"format": 1, "dry_run": True, "models": estimates})
        return
    costs = ["price unknown" if one.max_cost is None else f"at most ${one.max_cost:,.2f}" for one in estimates]
    requests = [
        f"{one.requests:,}, and up to {one.max_repair_requests:,} to repair"
        if one.max_repair_requests
        else one.requests
        for one in estimates
    ]
    print_table(
        ["Model", "Samples", "Already cached", "Requests to make", "Estimated cost"],
        [(one.model, one.samples, one.cached, *rest) for one, *rest in zip(estimates, requests, costs, strict=True)],
    )


def _print_outcome(store: Store, run: Run, values: dict[str, Any]) -> None:
    try:
        if values.get("output"):  # first, since the reader of stdout may leave, as `head` does
            detailed = json.dumps(upstream_document(store, run), indent=2, ensure_ascii=False)
            write_output(values["output"], [detailed, "\n"])
    finally:
        write_page(RunPage(store, run), "json" if values["as_json"] else "table")
    if run.state is not State.COMPLETE:
        notify(f"Run {run.id} is {run.state}. The same command, or `orchestrator resume {run.id}`, does the rest.")
        sys.exit(1)
