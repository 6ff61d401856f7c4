"""What each model scores beside what it costs, for the same tasks."""

from collections.abc import Iterator, Sequence

from orchestrator.reports.names import marked
from orchestrator.reports.tables.scores import estimate
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Table
from orchestrator.reports.text import NOTHING, count, dollars, times
from orchestrator.scores.conclusions import Conclusion, Contender, Lag

_LAGS = {Lag.UNSEEN: "cannot be told from the top", Lag.PROBABLE: "probably behind", Lag.CLEAR: "clearly behind"}


def lag_in_words(found: Conclusion, one: Contender) -> str:
    return "top" if one is found.best else _LAGS[one.lag]


def value_tables(conclusions: Sequence[Conclusion]) -> Iterator[Table]:
    for found in conclusions:
        scores = [one.score for one in found.contenders]
        agents = any(score.steps is not None for score in scores)
        if not agents and all(score.cost is None for score in scores):
            continue
        columns = [
            Column("Model", ColumnKind.NAME),
            *[Column("Speed-up", main=True)] * found.by_speed,
            Column("Passes", main=not found.by_speed),
            *[Column("Standing", ColumnKind.WORDS)] * (len(scores) > 1),
            Column("Cost a task"),
            Column("Cost a solution"),
            *[Column("Steps")] * agents,
        ]
        notes = ["Cost a task is that of one sample. Cost a solution also pays for the samples that fail."]
        notes += [f"Scores and costs include {count(found.rounds, 'round')} of repair."] * bool(found.rounds)
        notes += ["Steps: the median number of commands in an agent's episode."] * agents
        title = f"Score and cost on {count(scores[0].tasks, 'task')} of {marked(found.suite, found.variant)}"
        yield Table(title, columns, [_row(found, one, agents) for one in found.contenders], notes)


def _row(found: Conclusion, one: Contender, agents: bool) -> list[Cell]:
    score = one.score
    unsolved = score.cost is not None and score.cost_per_solved is None
    return [
        Cell(one.name),
        *[Cell(times(score.speedup), strong=True)] * found.by_speed,
        estimate(score, 1)._replace(span=None, strong=not found.by_speed),
        *[Cell(lag_in_words(found, one), strong=one.lag is Lag.UNSEEN)] * (len(found.contenders) > 1),
        Cell(dollars(score.cost_per_task)),
        Cell("none solved" if unsolved else dollars(score.cost_per_solved)),
        *[Cell(NOTHING if score.steps is None else f"{score.steps:g}")] * agents,
    ]
