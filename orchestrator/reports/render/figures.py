"""A report's charts, each as an SVG file that stands alone: on white, with its own title, key and styles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from gauntlet_workers.contract import Verdict
from orchestrator.reports.leaderboard import Leaderboard
from orchestrator.reports.render.html import charts
from orchestrator.reports.render.html.charts import LineChart, StripChart
from orchestrator.reports.render.html.page import environment
from orchestrator.reports.report import Report
from orchestrator.reports.tables.leaderboard import leaderboard_tables
from orchestrator.reports.tables.outline import tables
from orchestrator.reports.tables.scores import by_suite, label
from orchestrator.reports.tables.table import ColumnKind, Table
from orchestrator.reports.text import one_line, slugs
from orchestrator.scores.pass_rates import Score

_MOST_SERIES = 5
_MOST_LINES = 4
_NOT_XML = str.maketrans({"\ufffe": "\\ufffe", "\uffff": "\\uffff"})


class Bar(NamedTuple):
    series: int
    span: tuple[float, float, float]
    text: str


@dataclass(frozen=True)
class BarChart:
    title: str
    groups: Sequence[tuple[str, Sequence[Bar]]]
    series: Sequence[str]
    note: str = "The bar is the score, and the line its 95% interval, with the task as the unit."


@dataclass(frozen=True)
class StackChart:
    title: str
    scores: Sequence[tuple[str, Score]]
    note: str = "Shares of each model's samples, with their numbers."

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for verdict in Verdict if any(verdict in score.verdicts for _, score in self.scores)]


Chart = BarChart | StackChart | LineChart | StripChart


def report_figures(report: Report) -> dict[str, str]:
    """File names, each with its text."""
    found: list[Chart] = [chart for table in tables(report) for chart in _bars(table)]
    if ranking := report.ranking:
        found += [*filter(None, [charts.timings(ranking)]), *charts.growth(ranking)]
    for suite, scores in by_suite(report).items():
        if named := [(label(report, score), score) for score in scores if score.available]:
            found.append(StackChart(f"How samples end on {suite}", named))
    return _drawn([*found, *charts.pass_curves(report), *charts.speedups(report), *charts.costs(report.summary.found)])


def leaderboard_figures(whole: Leaderboard) -> dict[str, str]:
    found: list[Chart] = [chart for table in leaderboard_tables(whole) for chart in _bars(table)]
    for board in whole.boards:
        named = [(place.side.label, place.side.score) for place in board.places]
        found += [StackChart(f"How samples end on {board.name}", named), *charts.pass_curve(board.name, named)]
        found += charts.shared_speedups(board)
    return _drawn([*found, *charts.costs(whole.summary.found)])


def _bars(table: Table) -> Iterator[BarChart]:
    """What the HTML page draws inside a table's cells. Many series are easier read in a chart for each row."""
    drawn = [n for n in range(len(table.columns)) if any(row[n].span for row in table.rows)]
    names = [n for n, column in enumerate(table.columns) if column.kind is ColumnKind.NAME and column.title != "Rank"]
    series = [table.columns[n].title for n in drawn]
    groups = []
    for row in table.rows:
        first, *rest = [row[n].text for n in names] or [""]
        bars = [Bar(place, span, row[n].text) for place, n in enumerate(drawn) if (span := row[n].span)]
        groups += [(f"{first} ({', '.join(rest)})" if rest else first, bars)] if bars else []
    if len(series) > _MOST_SERIES:
        for name, bars in groups:
            yield BarChart(f"{table.title}: {name}", [(series[b.series], [b._replace(series=0)]) for b in bars], [])
    elif groups:
        yield BarChart(table.title, groups, series)


def _drawn(found: Iterable[Chart]) -> dict[str, str]:
    found = list(found)
    templates = environment()
    templates.filters["wrapped"] = _wrapped
    template = templates.get_template("figure.svg")
    return {
        f"{name}.svg": template.render(chart=chart, kind=type(chart).__name__).translate(_NOT_XML)
        for name, chart in zip(slugs(chart.title for chart in found), found, strict=True)
    }


def _wrapped(text: str, width: int) -> list[str]:
    """SVG does not wrap. Capitals are the widest of Latin letters."""
    text = one_line(text)[: 1000 * _MOST_LINES]
    width = round(width / (1 + 0.7 * sum(map(str.isupper, text)) / (len(text) or 1)))
    lines = [""]
    for word in (piece for whole in text.split() for piece in chop_cells(whole, width)):
        joined = f"{lines[-1]} {word}".lstrip()
        lines[-1:] = [joined] if cell_len(joined) <= width else [lines[-1], word]
    return [*lines[: _MOST_LINES - 2], "...", lines[-1]] if len(lines) > _MOST_LINES else lines
