"""The terminal: notices and progress on stderr, results on stdout."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from orchestrator.records.runs import Progress
from orchestrator.reports.json_output import json_text
from orchestrator.reports.text import count, printable
from orchestrator.runs.progress import Watcher

_LOG_SECONDS = 10


def console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else 200)


def notify(message: str) -> None:
    click.echo(printable(message), err=True)


def counts(progress: Progress) -> str:
    """Such as "57/164, 38.2/s, 0:00:03 left"."""
    parts = [f"{progress.done:,}/{progress.total:,}"]
    if progress.rate and progress.seconds_left is not None:
        parts += [f"{progress.rate:.3g}/s" if progress.rate < 100 else f"{progress.rate:,.0f}/s"]
        parts += [f"{timedelta(seconds=round(progress.seconds_left))} left"] if progress.seconds_left else []
    if progress.episodes:
        parts.append(f"{count(len(progress.episodes), 'episode')} under way")
    elif progress.replies_awaited:
        parts.append(f"{progress.replies_awaited:,} replies to come")
    return ", ".join(parts)


def verdicts(progress: Progress) -> str:
    return ", ".join(
        f"{number:,} {name}" for name, number in sorted(progress.verdicts.items(), key=lambda item: -item[1])
    )


@contextmanager
def watching() -> Iterator[Watcher]:
    """A progress bar on a terminal; elsewhere a line now and then, as suits a log."""
    if not sys.stderr.isatty():
        logged = time.monotonic()

        def log(progress: Progress) -> None:
            nonlocal logged
            if time.monotonic() - logged >= _LOG_SECONDS:
                logged = time.monotonic()
                notify(f"{progress.stage}: {counts(progress)}; {verdicts(progress)}".removesuffix("; "))

        yield Watcher(notify, log)
        return

    from rich.console import Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar

    with Live(console=Console(stderr=True, highlight=False), auto_refresh=False, transient=True) as live:

        def draw(progress: Progress) -> None:
            line = Table.grid(padding=(0, 1))
            line.add_row(progress.stage, ProgressBar(progress.total or 1, progress.done, width=24), counts(progress))
            live.update(Group(line, Text(verdicts(progress), style="dim")), refresh=True)

        yield Watcher(lambda message: live.console.print(Text(printable(message)), soft_wrap=True), draw)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console().print(table)


def print_json(value: object) -> None:
    click.echo(json_text(value), nl=False)
