"""The `orchestrator` command. Each command's module is imported when it runs, so that `--help` is instant."""

import gc
import os
import sys
from functools import cache
from importlib import import_module
from types import ModuleType

import click

from gauntlet_workers import __version__
from gauntlet_workers.errors import GauntletError, InputError
from orchestrator.cli import hangup

_COMMANDS = {
    "submit": ("scoring", "Score responses, or generate and score a sweep."),
    "rescore": ("scoring", "Judge a run's replies under other options."),
    "arena": ("scoring", "Race programs on one task, and rank them."),
    "resume": ("scoring", "Run what a run still lacks."),
    "cancel": ("scoring", "Stop a run, and keep its results."),
    "runs": ("results", "List the stored runs, the newest first."),
    "status": ("results", "Show a run's progress, rate, time left and workers."),
    "report": ("results", "Report a run, or rank the models of several."),
    "show": ("results", "Show one task's replies, programs, diagnostics and failing tests."),
    "compare": ("results", "Set models or runs side by side, on their common tasks."),
    "export": ("results", "Print a run as JSON lines, or write it as a bundle."),
    "import": ("storage", "Add a bundle's run to the store."),
    "delete": ("storage", "Delete runs, and free their space."),
    "worker": ("machines", "Judge jobs from a broker."),
    "flower": ("machines", "Serve Flower, to watch the workers in a browser."),
    "doctor": ("machines", "Check the set-up, and prove that each limit bites."),
    "suites": ("suites", "List, fetch, make and check suites."),
    "examples": ("suites", "Copy the example files to a folder."),
    "serve": ("training", "Score programs over HTTP, for training."),
    "executor": ("training", "Judge programs for Agnostics, on stdin and stdout."),
}


@cache
def _load(module: str) -> ModuleType:
    """What imports make stays alive, and searching it for garbage would take a fifth of a short command's time."""
    gc.disable()
    try:
        return import_module(module)
    finally:
        gc.freeze()
        gc.enable()


class _LazyGroup(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = vars(_load(f"{__name__}.{_COMMANDS[cmd_name][0]}")) if cmd_name in _COMMANDS else {}
        return module.get(f"{cmd_name}_") or module.get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, words) for name, (_, words) in _COMMANDS.items()])


@click.group(
    cls=_LazyGroup,
    commands=[click.Command(name) for name in _COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, message="fortran-gauntlet %(version)s")
def cli() -> None:
    """Measure how well language models write Fortran.

    Results go to stdout, progress and notices to stderr. The exit status is 0 for a complete run whatever its score,
    1 for an incomplete run or a broken environment, and 2 for bad input.
    """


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
