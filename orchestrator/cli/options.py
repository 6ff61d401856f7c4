"""Options that several commands share, and turning their values into the models that the rest of the code takes."""

import shlex
from collections.abc import Callable
from typing import Any, TypeVar

import click

from gauntlet_workers.contract import Language
from gauntlet_workers.sandbox.choice import SandboxChoice
from orchestrator.files import inputs
from orchestrator.files.sizes import mebibytes
from orchestrator.records.spec import Options, Placement

Function = TypeVar("Function", bound=Callable[..., Any])
_SECONDS = click.FloatRange(0, 1e6, min_open=True)


class Memory(click.ParamType[int]):
    name = "size"

    def __init__(self, least: int = 64, most: int = 1 << 24) -> None:
        self._least, self._most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        size = mebibytes(value) or 0
        if not self._least <= size <= self._most:
            self.fail(f"{value!r} is not a size of {self._least} MiB or more, such as 512, 512m or 2g.", param, ctx)
        return size


def text(value: str) -> str:
    """A command line may hold bytes that are not UTF-8, which no store takes. Click reports the ValueError."""
    return value.encode().decode()


def _together(*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def apply(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return apply


broker = click.option(
    "--broker", envvar="ORCHESTRATOR_BROKER", show_envvar=True, metavar="URL", help="Redis, for Celery workers."
)
placement = _together(
    broker,
    click.option("--jobs", "-j", type=click.IntRange(1, 4096), metavar="N", help="Sandboxes at once. [usable cores]"),
    click.option(
        "--sandbox",
        type=click.Choice(["docker", "podman", "bubblewrap", "apptainer"]),
        help="[Docker if an engine answers, else bubblewrap]",
    ),
    click.option(
        "--base-image",
        envvar="ORCHESTRATOR_BASE_IMAGE",
        metavar="IMAGE",
        help="Build the sandbox on this image, for another gfortran. [Debian 12]",
    ),
    click.option("--runtime", envvar="ORCHESTRATOR_RUNTIME", metavar="NAME", help="An OCI runtime, such as runsc."),
)
limits = _together(
    click.option(
        "--timeout",
        "-t",
        type=_SECONDS,
        metavar="S",
        help="For one program: compile and all tests. [120, or twice --test-timeout]",
    ),
    click.option(
        "--test-timeout", type=_SECONDS, metavar="S", help="CPU time for one test. [10; under upstream, as --timeout]"
    ),
    click.option("--memory", "memory_mib", type=Memory(), help="For one program, in MiB or as 2g. [512]"),
    click.option("--stack", "stack_mib", type=Memory(1, 1 << 20), help="For one program, in MiB or as 1g. [8]"),
    click.option("--cpus", type=click.FloatRange(0.01, 4096), metavar="N", help="Cores for one program. [1]"),
    click.option(
        "--flags",
        type=lambda flags: shlex.split(text(flags)),
        metavar="FLAGS",
        help="Compiler flags, as one argument. [the suite's]",
    ),
    click.option("--fresh-containers", is_flag=True, help="Give each program a sandbox of its own. Slower."),
)
builds = _together(
    click.option("--compiler", metavar="NAME[,NAME]|all", help="gfortran or flang. Each gives a verdict. [gfortran]"),
    click.option("--profile", metavar="NAME[,NAME]|all", help="default, checked, optimised or standard. [default]"),
)
one_build = _together(
    click.option("--compiler", metavar="NAME", help="gfortran or flang. [gfortran]"),
    click.option("--profile", metavar="NAME", help="default, checked, optimised or standard. [default]"),
)
language = click.option(
    "--language",
    type=click.Choice(Language, case_sensitive=False),
    help="Of the answers, for contest problems. [the suite's]",
)
max_ranks = click.option(
    "--max-ranks", type=click.IntRange(0, 16), default=0, show_default=True, help="The most MPI ranks for a job."
)
tasks = click.option("--tasks", metavar="0-9,ID", help="Only these tasks: ids, or positions from 0.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
submission = _together(
    click.option("--extract", metavar="NAME[,NAME]|all", help="How code is cut out of raw replies. [auto]"),
    click.option("--name", type=text, metavar="NAME", help="A name to find the run by."),
    click.option(
        "--no-cache", is_flag=True, help="Judge again what earlier runs have judged. Replies are still reused."
    ),
    click.option("--dry-run", is_flag=True, help="Say what would be asked, and what it might cost."),
    as_json,
)
generate_only = click.option("--generate-only", is_flag=True, help="Store the models' replies, and judge nothing.")
output = click.option("--output", "-o", type=click.Path(dir_okay=False), help="Write to this file.")


def to_placement(values: dict[str, Any]) -> Placement:
    choice = SandboxChoice(kind=values["sandbox"], base_image=values["base_image"], runtime=values["runtime"])
    return Placement(broker=values["broker"] or None, jobs=values["jobs"], sandbox=choice)


def to_options(values: dict[str, Any]) -> Options:
    given = {name: value for name, value in values.items() if name in Options.model_fields and value is not None}
    return inputs.validate(Options, given, "the options")
