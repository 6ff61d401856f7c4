"""A comparison's report."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rich.console import Console

from orchestrator.reports.comparison import Comparison
from orchestrator.reports.json_output import FORMAT, plain
from orchestrator.reports.render.console import print_line
from orchestrator.reports.render.page import Page
from orchestrator.reports.tables.comparison import comparison_tables
from orchestrator.reports.tables.table import Table
from orchestrator.reports.tables.value import value_tables

_TASKS_SHOWN = 40
_FIGURES_WIDTH = 73


class ComparisonPage(Page):
    def __init__(self, comparison: Comparison) -> None:
        self._whole, self.title, self.warnings = comparison, comparison.title, comparison.told
        self.conclusions = comparison.summary.said

    def tables(self, form: str) -> Iterator[Table]:
        yield from value_tables(self._whole.summary.found)
        yield from comparison_tables(self._whole, None if form == "markdown" else _TASKS_SHOWN)

    def print_tables(self, console: Console) -> None:
        """Numbers stand for names that do not fit."""
        whole = self._whole
        labels = dict.fromkeys(label for pair in whole.pairs for label in (pair.a, pair.b))
        if not whole.large_groups and 2 * max(map(len, labels)) + _FIGURES_WIDTH > console.width:
            marks = {label: f"({number})" for number, label in enumerate(labels, 1)}
            console.print()
            for label, mark in marks.items():
                print_line(console, f"{mark} {label}")
            marked: dict[str, Any] = {
                name: tuple(replace(pair, a=marks[pair.a], b=marks[pair.b]) for pair in getattr(whole, name))
                for name in ("pairs", "speed_pairs", "changed")
            }
            whole = replace(whole, **marked, sides={mark: whole.sides[label] for label, mark in marks.items()})
        Page.print_tables(ComparisonPage(whole), console)

    def document(self) -> dict[str, Any]:
        return {"format": FORMAT, **plain(self._whole), "conclusions": self.conclusions}

    def records(self) -> Iterator[dict[str, Any]]:
        speeds = {(pair.a, pair.b): plain(pair) for pair in self._whole.speed_pairs}
        changed = {(one.a, one.b): one.samples for one in self._whole.changed}
        for pair in self._whole.pairs:
            speed = {key: value for key, value in speeds.get((pair.a, pair.b), {}).items() if key not in ("a", "b")}
            named = {key if key.endswith("_speedup") else f"speed_{key}": value for key, value in speed.items()}
            if (samples := changed.get((pair.a, pair.b))) is not None:
                named["changed"] = " ".join(f"{one.task_id}#{one.sample}" for one in samples)
            yield plain(pair) | {"only_a": " ".join(pair.only_a), "only_b": " ".join(pair.only_b)} | named
