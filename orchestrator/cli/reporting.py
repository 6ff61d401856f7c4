"""What `report` and the commands that end in a report print and write."""

import io
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console

from gauntlet_workers.errors import InputError
from orchestrator.cli.display import console, notify
from orchestrator.cli.output import check_output, write_output
from orchestrator.records.runs import Run
from orchestrator.reports.render.terminal import print_report
from orchestrator.store.reader import Reader


def print_run(store: Reader, run: Run, form: str, output: str | None = None, by_tag: bool = False) -> None:
    if form == "table":
        print_tables(lambda console: print_report(console, store, run, by_tag), output)
    else:
        from orchestrator.reports.render.formats import render

        write_output(output, [render(store, run, form, by_tag)])


def print_runs(
    store: Reader, runs: Sequence[Run], form: str, output: str | None, by_tag: bool, figures: str | None
) -> None:
    """One run's report, or the leaderboard of several. Figures come first, since the reader of stdout may leave."""
    first, *others = runs = list({run.id: run for run in runs}.values())
    if not others:
        if figures is not None:
            from orchestrator.reports.render.figures import report_figures
            from orchestrator.reports.report import load_report

            _write_figures(figures, report_figures(load_report(store, first, by_tag)))
        print_run(store, first, form, output, by_tag)
        return
    from orchestrator.reports.leaderboard import leaderboard
    from orchestrator.reports.render.leaderboard import print_leaderboard, render_leaderboard

    whole = leaderboard(store, runs, by_tag)
    if figures is not None:
        from orchestrator.reports.render.figures import leaderboard_figures

        _write_figures(figures, leaderboard_figures(whole))
    if form == "table":
        print_tables(lambda console: print_leaderboard(console, whole), output)
    else:
        write_output(output, [render_leaderboard(whole, form)])


def print_tables(print_to: Callable[[Console], Any], output: str | None) -> None:
    if output is None:
        print_to(console())
    else:
        text = io.StringIO()
        print_to(Console(file=text, width=200, highlight=False))
        write_output(output, [text.getvalue()])


def _write_figures(folder: str, figures: Mapping[str, str]) -> None:
    if not figures:
        notify("This report has no charts, so --figures writes nothing.")
        return
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise InputError(f"--figures {folder}: cannot make that folder: {error.strerror}.") from error
    paths = {str(Path(folder, name)): text for name, text in figures.items()}
    for path in paths:
        check_output(path)
    for path, text in paths.items():
        write_output(path, [text])
