"""The `orchestrator` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import os
import sys

import click

from gauntlet_workers import __version__
from gauntlet_workers.errors import GauntletError, InputError
from orchestrator.cli import hangup, machines, results, scoring, storage, suites, training


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="fortran-gauntlet %(version)s")
def cli() -> None:
    """Measure how well language models write Fortran.

    Results go to stdout, progress and notices to stderr. The exit status is 0 for a complete run whatever its score,
    1 for an incomplete run or a broken environment, and 2 for bad input.
    """


for command in (
    *(scoring.submit, scoring.rescore, scoring.arena, scoring.resume, scoring.cancel),
    *(results.runs, results.status, results.report, results.show, results.compare, results.export),
    *(storage.import_, storage.delete),
    *(machines.worker, machines.flower, machines.doctor, suites.suites, suites.examples),
    *(training.serve, training.executor),
):
    cli.add_command(command)


def main() -> None:
    hangup.stop_on_signals()
    hangup.outlive_stderr()
    try:
        cli(prog_name="orchestrator")
    except (GauntletError, OSError) as error:  # an OSError that gets here is the machine's: a full disk, a lost right
        from orchestrator.reports.text import printable

        click.echo(f"Error: {printable(str(error))}", err=True)
        if isinstance(error, OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or a full stdout fails once more, at exit
        sys.exit(2 if isinstance(error, InputError) else 1)
