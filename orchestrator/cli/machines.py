"""Commands about a machine: serving jobs, watching workers, and checking the set-up."""

import logging
import sys
from typing import Any

import click

from gauntlet_workers.contract import Compiler
from gauntlet_workers.host.cores import usable_cores
from gauntlet_workers.sandbox.choice import open_backend
from orchestrator.cli import options
from orchestrator.cli.display import notify
from orchestrator.doctor import Grade, examine
from orchestrator.reports.text import printable


def _compilers(context: click.Context, _: click.Parameter, names: str) -> tuple[Compiler, ...]:
    if names.strip() == "all":
        return tuple(Compiler)
    choice = click.Choice([str(compiler) for compiler in Compiler])
    return tuple(dict.fromkeys(Compiler(choice.convert(name.strip(), None, context)) for name in names.split(",")))


_COMPILERS = click.option(
    "--compiler",
    "compilers",
    default="gfortran",
    show_default=True,
    metavar="NAME[,NAME]|all",
    callback=_compilers,
    help="gfortran or flang.",
)


@click.command()
@options.placement
@_COMPILERS
@click.option("--max-memory", type=options.Memory(), default=4096, show_default=True, help="The most MiB for a job.")
@click.option("--max-cpus", type=click.FloatRange(0.01), default=4, show_default=True, help="The most cores for a job.")
@click.option("--max-timeout", type=click.FloatRange(1), default=3600, show_default=True, help="The longest --timeout.")
@options.max_ranks
@click.option("--verbose", "-v", is_flag=True, help="Log every job.")
def worker(
    compilers: tuple[Any, ...], max_memory: int, max_cpus: float, max_timeout: float, verbose: bool, **values: Any
) -> None:
    """Judge jobs from a broker, after proving that the sandbox's limits hold.

    SIGTERM or Ctrl-C lets the jobs in hand finish first.
    """
    from gauntlet_workers.cluster.broker import Broker
    from gauntlet_workers.cluster.state import Caps
    from gauntlet_workers.cluster.worker import run_worker

    placement = options.to_placement(values)
    broker = Broker(_required(placement.broker))
    logging.basicConfig(level=logging.INFO if verbose else logging.WARNING, format="%(asctime)s %(message)s")
    caps = Caps(memory_mib=max_memory, cpus=max_cpus, timeout=max_timeout, ranks=values["max_ranks"])
    backends = {compiler: open_backend(placement.sandbox, notify, compiler) for compiler in compilers}
    sys.exit(run_worker(broker, backends, placement.jobs or usable_cores(), caps, notify))


@click.command()
@options.broker
@click.option("--address", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=5555, show_default=True)
def flower(broker: str | None, address: str, port: int) -> None:
    """Serve Flower, to watch the workers in a browser. FLOWER_BASIC_AUTH holds its login, as USER:PASSWORD."""
    from gauntlet_workers.cluster.broker import Broker
    from gauntlet_workers.cluster.flower import run_flower

    run_flower(Broker(_required(broker)), address, port)


@click.command()
@options.placement
@_COMPILERS
@click.option("--projects", is_flag=True, help="Also build the image for projects, and prove MPI in it.")
def doctor(compilers: tuple[Any, ...], projects: bool, **values: Any) -> None:
    """Check the store, the engine, the image, the broker and its workers, and prove that each limit bites."""
    failed = False
    for finding in examine(options.to_placement(values), notify, compilers, projects):
        colour = {Grade.OK: "green", Grade.WEAKER: "yellow", Grade.FAILED: "red"}[finding.grade]
        click.echo(f"{click.style(finding.grade.ljust(7), fg=colour)}{printable(finding.text)}")
        failed = failed or finding.grade is Grade.FAILED
    sys.exit(int(failed))


def _required(broker: str | None) -> str:
    if not broker:
        raise click.UsageError("name the broker with --broker URL or ORCHESTRATOR_BROKER.")
    return broker
