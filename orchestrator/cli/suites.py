"""Commands about suites."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from orchestrator.cli import options

if TYPE_CHECKING:
    from gauntlet_workers.contract import Language


def _language(_context: click.Context, _option: click.Parameter, name: str | None) -> "Language | None":
    from gauntlet_workers.contract import Language

    return Language(name) if name else None


language_option = click.option(
    "--language",
    type=click.Choice(["fortran", "python"]),
    callback=_language,
    help="Of the answers, for contest problems. [the suite's]",
)


@click.group()
def suites() -> None:
    """List, fetch and check suites."""


@suites.command("list")
def list_suites() -> None:
    """List the suites that have names."""
    from orchestrator.cli.display import print_table
    from orchestrator.suites.catalog import CATALOG

    print_table(["Suite", "State", "Content"], [(name, one.state, one.description) for name, one in CATALOG.items()])


@suites.command()
@click.argument("name")
@click.option("--from", "origin", type=click.Path(path_type=Path), metavar="DIR", help="Take the files from a folder.")
def fetch(name: str, origin: Path | None) -> None:
    """Download a suite, or take it from a folder, and check its checksums."""
    from orchestrator.suites.catalog import fetch_suite

    folder = fetch_suite(name, origin)
    click.echo(f"{name} is in {folder}." if folder else f"{name} ships with the package.")


@suites.command(short_help="Find a suite's faults.")
@click.argument("name", metavar="NAME|FILE")
@language_option
@options.limits
@options.placement
@options.as_json
def check(name: str, as_json: bool, **values: Any) -> None:
    """Find a suite's faults: references that fail, wrong examples, answers that cannot be printed, loose tolerances,
    and tasks that a constant, an echo or an empty answer passes. The exit status is 1 if there is a fault."""
    from orchestrator.checks.lint import Flaw
    from orchestrator.checks.suite import check_suite
    from orchestrator.cli.display import print_json, watching
    from orchestrator.reports.text import printable
    from orchestrator.suites.catalog import load_suite

    suite = load_suite(name, language=values["language"])
    with watching() as watcher:
        findings = check_suite(suite, options.to_options(values), options.to_placement(values), watcher)
    faulty = {finding.task_id for finding in findings if finding.flaw.is_fault}
    if as_json:
        listed = [
            {"task_id": one.task_id, "kind": one.flaw.name.lower(), "fault": one.flaw.is_fault, "detail": one.detail}
            for one in findings
        ]
        print_json({"format": 1, "suite": suite.name, "tasks": len(suite.tasks), "findings": listed})
    else:
        lines = []
        for flaw in Flaw:
            found = [finding for finding in findings if finding.flaw is flaw]
            if found and flaw.is_fault:
                lines += [f"Fault: {flaw.meaning}", *(f"  task {one.task_id}: {one.detail}" for one in found)]
            elif found:
                tasks = "all tasks" if len(found) == len(suite.tasks) else ", ".join(one.task_id for one in found)
                lines += [f"Note: {flaw.meaning}", f"  {tasks}"]
        click.echo(
            printable("\n".join([*lines, f"{suite.name}: {len(faulty)} of {len(suite.tasks)} tasks have faults."]))
        )
    sys.exit(int(bool(faulty)))
