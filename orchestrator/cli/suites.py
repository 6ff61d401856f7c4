"""Commands about suites and examples."""

import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from gauntlet_workers.sandbox.backends.image import OFFICIAL_BASE
from orchestrator.authoring.check import check_suite
from orchestrator.authoring.export.folders import export, write_folder
from orchestrator.authoring.export.harbor import HarborWriter
from orchestrator.authoring.from_project import summary
from orchestrator.authoring.from_project.make import make_suite
from orchestrator.authoring.from_project.stages import MakeOptions, TaskKind
from orchestrator.authoring.lint import Flaw
from orchestrator.cli import options
from orchestrator.cli.display import print_json, print_table, watching
from orchestrator.files.examples import copy_examples
from orchestrator.records.runs import Progress
from orchestrator.reports.text import count, printable
from orchestrator.submissions.submission import select_tasks
from orchestrator.suites.catalog import CATALOG, fetch_suite, load_suite


@click.group()
def suites() -> None:
    """List, fetch, make, export and check suites."""


@suites.command("list")
def list_suites() -> None:
    """List the suites that have names."""
    print_table(["Suite", "State", "Content"], [(name, one.state, one.description) for name, one in CATALOG.items()])


@suites.command()
@click.argument("name")
@click.option("--from", "origin", type=click.Path(path_type=Path), metavar="DIR", help="Take the files from a folder.")
def fetch(name: str, origin: Path | None) -> None:
    """Download a suite, or take it from a folder, and check its checksums."""
    folder = fetch_suite(name, origin)
    click.echo(f"{name} is in {folder}." if folder else f"{name} ships with the package.")


def _repeated(name: str, metavar: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(name, multiple=True, type=options.text, metavar=metavar, help=f"{help} May be repeated.")


@suites.command(short_help="Make a suite from your own code base.")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--output", "-o", "out", required=True, type=click.Path(path_type=Path), help="The suite's new folder.")
@click.option("--test", type=options.text, metavar="COMMAND", help="Runs the tests; builds too if need be. [fpm test]")
@click.option("--build", type=options.text, metavar="COMMAND", help="Configures and builds, once for each worker.")
@_repeated("--run", "COMMAND", "Runs the program. Its output is the right answer; all but the first are hidden.")
@_repeated("--outputs", "GLOB", "Of the files that runs write, compare only these.")
@_repeated("--ignore", "REGEX", "Do not compare the runs' lines that match.")
@_repeated("--hide", "PATTERN", "Keep these files from models and from the build, as in .gitignore.")
@click.option("--ranks", type=click.IntRange(1, 16), metavar="N", help="The most MPI ranks that the tests start.")
@_repeated("--only", "PATTERN", "Make tasks only of this file, folder, module or procedure.")
@click.option(
    "--kind",
    type=click.Choice([kind.value for kind in TaskKind]),
    multiple=True,
    default=["write"],
    help="Write or repair a procedure; or find a bug, redo a commit, speed up or modernise the project. The last "
    "two and bug may be given together. [write]",
)
@click.option("--threads", type=click.IntRange(1, 48), metavar="N", help="Build with OpenMP, and run on N threads.")
@click.option(
    "--faults",
    multiple=True,
    type=click.IntRange(1, 20),
    metavar="N",
    help="Seeded in each task of --kind bug. Repeat it for a mix. [1]",
)
@click.option("--hint", type=click.Choice(["none", "file", "procedure"]), help="Where a bug is said to be. [none]")
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="Keep a seeded sample of N tasks of each kind. [all; 20 bugs]"
)
@click.option("--seed", type=int, default=0, metavar="N", help="For the sample and the faults. [0]")
@click.option(
    "--budget",
    type=click.IntRange(0),
    metavar="CHARS",
    help="How much code a prompt shows. [12000 around a procedure; 120000 for a change]",
)
@_repeated("--exclude", "PATTERN", "Leave files behind, as in .gitignore; !PATTERN takes them along.")
@options.limits
@options.placement
@options.as_json
def make(folder: Path, out: Path, as_json: bool, **values: Any) -> None:
    """Make tasks of the code in DIR, which the project's own tests or runs judge. They run only in a sandbox, with
    2g of memory unless --memory is given, and DIR is not changed. The exit status is 1 if no task can be judged."""
    chosen = {one.name: values[one.name] for one in fields(MakeOptions) if one.name != "kinds"}
    recipe = MakeOptions(kinds=[*map(TaskKind, dict.fromkeys(values["kind"]))], **chosen)
    with watching() as watcher:
        made = make_suite(folder, out, recipe, options.to_options(values), options.to_placement(values), watcher)
    if as_json:
        print_json(summary.as_document(made, out))
    click.echo(printable(summary.as_text(made, out)), err=as_json)
    sys.exit(int(not made.suite.tasks))


@suites.command("export", short_help="Write a folder for each task, for any tool or person to work in.")
@click.argument("name", metavar="SUITE")
@click.option("--output", "-o", "out", required=True, type=click.Path(path_type=Path), help="A new folder.")
@click.option("--format", "form", type=click.Choice(["folders", "harbor"]), default="folders", help="[folders]")
@options.tasks
@click.option("--base-image", metavar="IMAGE", help=f"Of Harbor's containers. [{OFFICIAL_BASE}]")
@click.option("--open-network", is_flag=True, help="Let Harbor's agents reach the internet, and so a public original.")
def export_suite(
    name: str, out: Path, form: str, tasks: str | None, base_image: str | None, open_network: bool
) -> None:
    """Write each task of SUITE as a git repository with its statement in TASK.md, or as a task for Harbor.
    `orchestrator submit DIR --suite SUITE` judges the changed folders, or Harbor's job."""
    if form != "harbor" and (base_image or open_network):
        raise click.UsageError("--base-image and --open-network go with --format harbor.")
    if base_image is not None and not re.fullmatch(r"\w[\w./:@-]*", base_image):
        raise click.UsageError(f"{base_image!r} is not the name of an image.")
    suite = load_suite(name)
    write = HarborWriter(base_image or OFFICIAL_BASE, open_network) if form == "harbor" else write_folder
    with watching() as watcher:

        def show(done: int, total: int) -> None:
            watcher.show(Progress(stage="writing folders", done=done, total=total))

        written = export(suite, select_tasks(suite, tasks), out, write, show)
    click.echo(printable(f"Wrote {count(written, 'task')} to {out}."))
    if form == "harbor":
        click.echo(printable(f"Next: harbor run -p {shlex.quote(str(out))} -a AGENT -m MODEL"))
    else:
        click.echo("Give a tool one folder at a time: beside another, or the suite, it can find the answer.")


@suites.command(short_help="Find a suite's faults.")
@click.argument("name", metavar="NAME|FILE")
@options.tasks
@options.language
@options.builds
@options.limits
@options.placement
@options.as_json
def check(name: str, tasks: str | None, as_json: bool, **values: Any) -> None:
    """Find a suite's faults: references that fail, wrong examples, answers that cannot be printed, loose tolerances,
    and tasks that a constant, an echo or an empty answer passes. The exit status is 1 if there is a fault."""
    suite = load_suite(name, language=values["language"])
    suite = suite.but(tasks=tuple(select_tasks(suite, tasks)))
    with watching() as watcher:
        findings, strength = check_suite(suite, options.to_options(values), options.to_placement(values), watcher)
    faulty = {finding.task_id for finding in findings if finding.flaw.is_fault}
    if as_json:
        document = {"format": 1, "suite": suite.name, "tasks": len(suite.tasks), "findings": findings}
        print_json(document | ({"strength": strength} if strength else {}))
    else:
        lines = ["The strength of each task's judge:"] * bool(strength)
        lines += [f"  task {task_id}: {own}" for task_id, own in strength.items()]
        for flaw in Flaw:
            found = [finding for finding in findings if finding.flaw is flaw]
            if found and (flaw.is_fault or flaw is Flaw.WEAK_JUDGE):
                lines += [
                    f"{'Fault' if flaw.is_fault else 'Note'}: {flaw.meaning}",
                    *(f"  task {one.task_id}: {one.detail}" for one in found),
                ]
            elif found:
                ids = dict.fromkeys(one.task_id for one in found)
                tasks = "all tasks" if len(ids) == len(suite.tasks) else ", ".join(ids)
                if flaw is Flaw.NOT_AVAILABLE:
                    tasks += f", under {', '.join(dict.fromkeys(one.detail for one in found))}"
                lines += [f"Note: {flaw.meaning}", f"  {tasks}"]
        click.echo(
            printable("\n".join([*lines, f"{suite.name}: {len(faulty)} of {len(suite.tasks)} tasks have faults."]))
        )
    sys.exit(int(bool(faulty)))


@click.command()
@click.argument("folder", metavar="[DIR]", default="examples", type=click.Path(path_type=Path))
def examples(folder: Path) -> None:
    """Copy the example files to DIR, by default ./examples. No file is replaced."""
    written, kept = copy_examples(folder)
    for file in kept:
        click.echo(printable(f"{file} differs from the example, and is left as it is."), err=True)
    click.echo(printable(f"Wrote {count(written, 'file')} to {folder}. Its README.md says what each is."))
