"""A comparison on the terminal, or as the text of a file."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from rich.console import Console

from gauntlet_workers.errors import InputError
from orchestrator.reports.comparison import Comparison
from orchestrator.reports.render.console import print_line, print_table, print_warnings
from orchestrator.reports.render.document import FORMAT, json_text
from orchestrator.reports.render.latex import latex_page
from orchestrator.reports.render.plain import csv_table, markdown_page, markdown_table
from orchestrator.reports.tables.comparison import comparison_tables
from orchestrator.reports.tables.sheet import of_records

_TASKS_ON_TERMINAL = 40
_FIGURES_WIDTH = 62


def print_comparison(console: Console, comparison: Comparison) -> None:
    print_line(console, comparison.title, "bold")
    labels = dict.fromkeys(label for pair in comparison.pairs for label in (pair.a, pair.b))
    if not comparison.large_groups and 2 * max(map(len, labels)) + _FIGURES_WIDTH > console.width:
        marks = {label: f"({number})" for number, label in enumerate(labels, 1)}
        for label, mark in marks.items():
            print_line(console, f"{mark} {label}")
        marked = tuple(replace(pair, a=marks[pair.a], b=marks[pair.b]) for pair in comparison.pairs)
        speeds = tuple(replace(pair, a=marks[pair.a], b=marks[pair.b]) for pair in comparison.speed_pairs)
        changed = tuple(replace(one, a=marks[one.a], b=marks[one.b]) for one in comparison.changed)
        sides = {mark: comparison.sides[label] for label, mark in marks.items()}
        comparison = replace(comparison, pairs=marked, speed_pairs=speeds, changed=changed, sides=sides)
    for table in comparison_tables(comparison, _TASKS_ON_TERMINAL):
        print_table(console, table)
    print_warnings(console, comparison.told)


def _records(comparison: Comparison) -> Iterator[dict[str, Any]]:
    speeds = {(pair.a, pair.b): asdict(pair) for pair in comparison.speed_pairs}
    changed = {(one.a, one.b): one.samples for one in comparison.changed}
    for pair in comparison.pairs:
        speed = {key: value for key, value in speeds.get((pair.a, pair.b), {}).items() if key not in ("a", "b")}
        named = {key if key.endswith("_speedup") else f"speed_{key}": value for key, value in speed.items()}
        if (samples := changed.get((pair.a, pair.b))) is not None:
            named["changed"] = " ".join(f"{one.task_id}#{one.sample}" for one in samples)
        yield asdict(pair) | {"only_a": " ".join(pair.only_a), "only_b": " ".join(pair.only_b)} | named


def render_comparison(comparison: Comparison, format: str) -> str:
    match format:
        case "json":
            whole = {
                key: value
                for key, value in asdict(replace(comparison, large_groups=(), sides={})).items()
                if key not in ("large_groups", "told", "sides") and (value or key not in ("speed_pairs", "changed"))
            }
            return json_text({"format": FORMAT, **whole})
        case "markdown":
            return markdown_page(
                comparison.title, comparison.told, map(markdown_table, comparison_tables(comparison, None))
            )
        case "latex":
            return latex_page(comparison.title, comparison.told, comparison_tables(comparison, _TASKS_ON_TERMINAL))
        case "csv":
            return csv_table(of_records(list(_records(comparison))))
        case _:
            raise InputError(f"a comparison has no format {format!r}. Choose json, markdown, csv or latex.")
