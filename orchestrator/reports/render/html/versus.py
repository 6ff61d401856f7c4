"""The page's comparison of a run's models: the tables of `compare`, and any pair that has no row in them."""

from dataclasses import dataclass
from typing import Any

from gauntlet_workers.errors import InputError
from orchestrator.reports.comparison import comparison
from orchestrator.reports.render.html.address import address
from orchestrator.reports.report import Report
from orchestrator.reports.tables.comparison import comparison_tables, in_words, to_solution
from orchestrator.reports.tables.table import Table
from orchestrator.reports.text import printable
from orchestrator.scores.pass_rates import best_first
from orchestrator.store.reader import Reader


@dataclass(frozen=True)
class Versus:
    tables: list[Table]
    warnings: list[str]
    pairs: dict[str, Any] | None  # for `pairs.js`, where the models are too many for a row for each pair


def versus(store: Reader, report: Report) -> Versus | None:
    if len({score.model for score in report.scores}) < 2:
        return None
    try:
        found = comparison(store, [report.run])
    except InputError:  # no two have a judged task in common, which the scores' notes already say
        return None
    tables = list(comparison_tables(found, None))
    if not found.large_groups:
        return Versus(tables, list(found.told), None)
    ranks = {id(score): rank for rank, score in enumerate(best_first([side.score for side in found.sides.values()]))}
    labels = sorted(
        {one for pair in found.pairs for one in (pair.a, pair.b)},
        key=lambda one: (ranks[id(found.sides[one].score)], one),
    )
    places = {label: place for place, label in enumerate(labels)}
    pairs = {
        # Each address lacks only its task.
        "sides": [(printable(one), address(to_solution(found, one)._replace(task=""))) for one in labels],
        "pairs": [
            (
                places[pair.a],
                places[pair.b],
                printable(in_words(pair)),
                *([*map(printable, own)] for own in (pair.only_a, pair.only_b)),
            )
            for pair in found.pairs
        ],
    }
    return Versus(tables, list(found.told), pairs)
