"""Models or runs side by side, on their common tasks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from rich.console import Console

from orchestrator.reports import entries
from orchestrator.reports.console import print_line, print_table, print_warnings
from orchestrator.reports.document import FORMAT, json_text
from orchestrator.reports.pairs import Pair, Side, differences, matches, pairs
from orchestrator.reports.plain import csv_table, markdown_page, markdown_table
from orchestrator.reports.scores import scores
from orchestrator.reports.sheet import of_records
from orchestrator.reports.table import Cell, Column, Kind, Table
from orchestrator.reports.text import percent, some
from orchestrator.store.reader import Reader
from orchestrator.store.records import Run, State
from workers.errors import InputError

_LEVEL = 0.05
_TASKS_ON_TERMINAL = 40
_FIGURES_WIDTH = 62


@dataclass(frozen=True)
class Comparison:
    runs: tuple[str, ...]
    pairs: tuple[Pair, ...]
    warnings: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"Comparison of {', '.join(self.runs)}"


def comparison(store: Reader, runs: Sequence[Run]) -> Comparison:
    runs = list({run.id: run for run in runs}.values())
    sides = _labelled([side for run in runs for side in _sides(store, run)])
    if len(sides) < 2:
        raise InputError("there is nothing to compare with. Name two different runs, or one with several models.")
    matched = matches(sides)
    if not matched:
        raise InputError("there is nothing to compare: no two of these scores have a judged task in common.")
    met = {side.label for match in matched for side in match}
    warnings = [
        *(
            f"Run {run.id} is {run.state}: only what was judged counts."
            for run in runs
            if run.state is not State.COMPLETE
        ),
        *(warning for a, b in matched for warning in differences(a, b)),
        *(
            f"{side.label} is left out: nothing matches its suite, extraction and tasks."
            for side in sides
            if side.label not in met
        ),
    ]
    return Comparison(tuple(run.id for run in runs), tuple(pairs(matched)), tuple(dict.fromkeys(warnings)))


def _sides(store: Reader, run: Run) -> list[Side]:
    if run.spec.race or run.spec.generate_only:
        kind = "is a race" if run.spec.race else "only generated replies"
        raise InputError(f"run {run.id} {kind}, so it has no scores to compare. See `orchestrator report {run.id}`.")
    suites = entries.suites(store, run)
    return [Side(score.model, run, suites[score.suite], score) for score in scores(store, run)]


def _labelled(sides: Sequence[Side]) -> list[Side]:
    """Each side under its model's name, and whatever else tells it from that model's other sides."""
    names = Counter(run.name for run in {side.run.id: side.run for side in sides}.values())

    def marks(side: Side) -> tuple[str, str, str]:
        run = side.run.name if side.run.name and names[side.run.name] == 1 else side.run.id
        return run, side.suite.name, side.score.extraction

    labelled = []
    for side in sides:
        twins = [marks(other) for other in sides if other.score.model == side.score.model]
        telling = [mark for place, mark in enumerate(marks(side)) if any(twin[place] != mark for twin in twins)]
        labelled.append(replace(side, label=f"{side.label} ({', '.join(telling)})") if telling else side)
    return labelled


def print_comparison(console: Console, comparison: Comparison) -> None:
    print_line(console, comparison.title, "bold")
    labels = dict.fromkeys(label for pair in comparison.pairs for label in (pair.a, pair.b))
    if 2 * max(map(len, labels)) + _FIGURES_WIDTH > console.width:
        marks = {label: f"({number})" for number, label in enumerate(labels, 1)}
        for label, mark in marks.items():
            print_line(console, f"{mark} {label}")
        marked = tuple(replace(pair, a=marks[pair.a], b=marks[pair.b]) for pair in comparison.pairs)
        comparison = replace(comparison, pairs=marked)
    for table in _tables(comparison, _TASKS_ON_TERMINAL):
        print_table(console, table)
    print_warnings(console, comparison.warnings)


def render_comparison(comparison: Comparison, format: str) -> str:
    match format:
        case "json":
            return json_text({"format": FORMAT, **asdict(comparison)})
        case "markdown":
            return markdown_page(comparison.title, comparison.warnings, map(markdown_table, _tables(comparison, None)))
        case "csv":
            lists = [{"only_a": " ".join(pair.only_a), "only_b": " ".join(pair.only_b)} for pair in comparison.pairs]
            return csv_table(
                of_records([asdict(pair) | own for pair, own in zip(comparison.pairs, lists, strict=True)])
            )
        case _:
            raise InputError(f"a comparison has no format {format!r}. Choose json, markdown or csv.")


def _tables(comparison: Comparison, limit: int | None) -> Iterator[Table]:
    several = len(comparison.pairs) > 1
    titles = ["Tasks", "A pass@1", "B pass@1", "A - B", "95% interval", "p", *(["p (Holm)"] if several else [])]
    rows = [
        [
            Cell(pair.a),
            Cell(pair.b),
            Cell(f"{pair.tasks:,}"),
            Cell(percent(pair.a_pass_at_1)),
            Cell(percent(pair.b_pass_at_1)),
            Cell(f"{100 * pair.difference:+z.1f}", strong=pair.p_holm < _LEVEL),
            Cell(f"{100 * pair.low:+z.1f} to {100 * pair.high:+z.1f}"),
            *(Cell("<0.001" if p < 0.001 else f"{p:.3f}") for p in (pair.p_value, pair.p_holm)[: 1 + several]),
        ]
        for pair in comparison.pairs
    ]
    columns = [Column("A", Kind.NAME), Column("B", Kind.NAME), *map(Column, titles)]
    notes = ["Differences are in points, paired by task.", _conclusion(comparison.pairs)]
    yield Table("pass@1 on common tasks", columns, rows, notes)
    solved = [
        [Cell(solver), Cell(other), Cell(f"{len(tasks):,}"), Cell(some(tasks, limit))]
        for pair in comparison.pairs
        for solver, other, tasks in ((pair.a, pair.b, pair.only_a), (pair.b, pair.a, pair.only_b))
    ]
    columns = [
        Column("Solved by", Kind.NAME),
        Column("Not by", Kind.NAME),
        Column("Count"),
        Column("Tasks", Kind.WORDS),
    ]
    yield Table("Tasks that only one solves", columns, solved, ["A task is solved if any of its samples passes."])


def _conclusion(found: Sequence[Pair]) -> str:
    clear = [pair for pair in found if pair.p_holm < _LEVEL]
    if len(found) > 1:
        return f"{len(clear)} of {len(found)} pairs differ at the 5% level, after Holm's correction for their number."
    if clear:
        return f"{clear[0].a if clear[0].difference > 0 else clear[0].b} is ahead, at the 5% level."
    return "These tasks do not tell the two apart, at the 5% level."
