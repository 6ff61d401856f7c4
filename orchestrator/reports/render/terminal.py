"""A run's summary on the terminal."""

from rich.console import Console

from gauntlet_workers.contract import Profile
from orchestrator.records.runs import Run
from orchestrator.reports.render.console import print_code, print_line, print_table, print_warnings
from orchestrator.reports.report import load_report
from orchestrator.reports.tables.outline import tables
from orchestrator.reports.tables.race import winner_title
from orchestrator.reports.tables.run import judged_with
from orchestrator.store.reader import Reader

_DISAGREEMENTS = 10


def print_report(console: Console, store: Reader, run: Run, by_tag: bool = False) -> None:
    report = load_report(store, run, by_tag)
    print_line(console, report.title, "bold")
    if run.toolchain:
        own = run.spec.race and run.spec.profiles[0] is not Profile.DEFAULT  # a ranking's title does not name it
        profile = f", {run.spec.profiles[0]} profile" if own else ""
        print_line(console, f"Judged in {run.toolchain.sandbox} with {judged_with(run)}{profile}", "dim")
    for table in tables(report, _DISAGREEMENTS):
        print_table(console, table)
    if report.winners:
        console.print()
        print_line(console, winner_title(report.winners), "bold")
        print_code(console, report.winners[0].program, run.spec.suites[0].rules.language)
    print_warnings(console, report.warnings)
