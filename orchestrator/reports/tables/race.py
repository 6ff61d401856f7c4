"""The tables of a race: the ranking, how times grow, and why the rest are not correct."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from gauntlet_workers.contract import Verdict
from gauntlet_workers.grading.reasons import describe
from orchestrator.records.runs import Row
from orchestrator.reports.json_output import plain
from orchestrator.reports.names import entrant
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table, figure_columns
from orchestrator.reports.text import NOTHING, count, duration, times
from orchestrator.scores.ranking import Ranking, Standing

_NEAR_FLOOR_MEMORY = 1.1
_NAMES = (Column("Strategy", ColumnKind.NAME), Column("Model", ColumnKind.NAME))


def to_entrant(standing: Standing) -> Link:
    return Link(model=standing.model, task=standing.strategy, sample=standing.sample)


def winner_title(winners: Sequence[Standing]) -> str:
    first, *tied = map(entrant, winners)
    return f"Winner: {first}" + (f", tied with {', '.join(tied)}" if tied else "")


def correct(ranking: Ranking) -> list[Standing]:
    return [standing for standing in ranking.standings if standing.verdict is Verdict.PASSED]


def peak_is_bound(ranking: Ranking, standing: Standing) -> bool:
    """Whether the program's memory is too small to be measured, so that its peak only says "at most"."""
    return standing.peak_kib is not None and standing.peak_kib <= _NEAR_FLOOR_MEMORY * (ranking.floor_kib or 0)


def place_in_words(ranking: Ranking, row: Row) -> str:
    who = row.model, row.task_id, row.sample
    standing = next(one for one in ranking.standings if (one.model, one.strategy, one.sample) == who)
    place = f"Rank {standing.rank} of {len(ranking.standings)}"
    if standing.median_s is None:
        why = "it has not been judged and timed" if standing.verdict is Verdict.UNJUDGED else "it is not correct"
        return f"{place}. It has no time, since {why}."
    bound = f" at {timed_bounds(ranking)[-1]:,}" if ranking.bounds else ""
    return f"{place}, with a median time of {duration(standing.median_s)}{bound}."


def race_tables(ranking: Ranking) -> Iterator[Table]:
    yield _ranking(ranking)
    if len(ranking.bounds) > 1 and correct(ranking):
        yield _growth(ranking)
    if rest := [standing for standing in ranking.standings if standing.verdict is not Verdict.PASSED]:
        columns = [
            *_NAMES,
            Column("Verdict", ColumnKind.WORDS, main=True),
            Column("Reason", ColumnKind.WORDS),
            Column("Meaning", ColumnKind.ASIDE),
        ]
        rows = [
            [
                Cell(s.name, link=to_entrant(s)),
                Cell(s.model),
                Cell(s.verdict, s.verdict),
                Cell(s.reason or "", link=to_entrant(s)),
                Cell(describe(s.reason or "")),
            ]
            for s in rest
        ]
        yield Table("Without a time", columns, rows, whole=True)


def _ranking(ranking: Ranking) -> Table:
    on_task = ranking.task_id is not None
    titles = ("Compile", "Correct", "Median", "Spread", "Memory", "Metric", *(["Speed-up"] if on_task else []))
    rows = [
        [
            Cell(str(standing.rank)),
            Cell(
                standing.name,
                strong=standing.rank == 1 and standing.verdict is Verdict.PASSED,
                link=to_entrant(standing),
            ),
            Cell(standing.model),
            Cell(duration(standing.compile_s)),
            Cell({Verdict.PASSED: "yes", Verdict.UNJUDGED: "unjudged"}.get(standing.verdict, "no"), standing.verdict),
            Cell(duration(standing.median_s)),
            Cell(duration(standing.spread_s)),
            Cell(_memory(ranking, standing)),
            Cell(_metric(standing)),
            *([Cell(times(standing.beside_baseline.speedup if standing.beside_baseline else None))] if on_task else []),
        ]
        for standing in ranking.standings
    ]
    columns = [Column("Rank", ColumnKind.NAME), *_NAMES, *figure_columns(*titles, main="Median")]
    title = f"Ranking on {ranking.task_id}" if on_task else f"Ranking at {timed_bounds(ranking)[-1]:,}"
    return Table(title, columns, rows, list(_notes(ranking)), whole=True)


def timed_bounds(ranking: Ranking) -> tuple[int, ...]:
    return ranking.timed_bounds or ranking.bounds


def _memory(ranking: Ranking, standing: Standing) -> str:
    if standing.peak_kib is None:
        return NOTHING
    if peak_is_bound(ranking, standing):
        return f"<={-(-max(standing.peak_kib, ranking.floor_kib or 0) // 1024)} MiB"
    return f"{standing.peak_kib / 1024:,.1f} MiB"


def _metric(standing: Standing) -> str:
    if standing.verdict is Verdict.UNJUDGED:
        return NOTHING
    return "INF" if standing.median_s is None else f"{standing.median_s:.6f}"


def _notes(ranking: Ranking) -> Iterator[str]:
    timed = correct(ranking)
    if not timed:
        yield "No program was found correct and timed, so there is no winner."
        return
    fewest, most = min(len(s.wall_s) for s in timed), max(len(s.wall_s) for s in timed)
    repeats = count(most, "timed run") if fewest == most else f"{fewest} to {most} timed runs"
    yield (
        f"Median wall time of {repeats}{f' on {ranking.worker}' if ranking.worker else ''}. "
        "Spread: half the interquartile range. Metric: the median in seconds."
    )
    if ranking.task_id is not None:
        yield "A run is all of the task's workloads. Speed-up: the time of the task's baseline over this one's."
    if ranking.timed_bounds:
        yield f"The timed bound is drawn for each race, a little under the stated {ranking.bounds[-1]:,}."
    if ranking.floor_s is not None:
        yield f"An empty program takes {duration(ranking.floor_s)}."
    if max(Counter(standing.rank for standing in timed).values()) > 1:
        yield "Programs that the measurements cannot tell apart share a rank."
    if any(peak_is_bound(ranking, standing) for standing in timed):
        yield "Memory marked <= is too small to be told from an empty program's."


def _growth(ranking: Ranking) -> Table:
    rows = [
        [
            Cell(standing.name, link=to_entrant(standing)),
            Cell(standing.model),
            *(Cell(duration(seconds)) for _, seconds in standing.growth),
            Cell("too fast to tell" if standing.exponent is None else f"n^{standing.exponent:.2f}"),
        ]
        for standing in correct(ranking)
    ]
    columns = [*_NAMES, *(Column(f"{bound:,}") for bound in timed_bounds(ranking)), Column("Growth", main=True)]
    notes = ["Growth is measured between the two largest bounds, less the time of an empty program."]
    if any(standing.exponent is None for standing in correct(ranking)):
        notes.append("Too fast to tell: at one of them it takes hardly longer than that program. Raise the bounds.")
    return Table("Median time by bound", columns, rows, notes, whole=True)


def standing_record(ranking: Ranking, standing: Standing) -> dict[str, Any]:
    """With the keys that JSON and CSV share."""
    record: dict[str, Any] = plain(standing)
    if ranking.task_id is not None:
        ends = {"speedup": "speedup", "speedup_low": "low", "speedup_high": "high"}
        record |= {key: getattr(standing.beside_baseline, name, None) for key, name in ends.items()}
    return record | {
        "growth": [{"bound": bound, "median_s": seconds} for bound, seconds in standing.growth],
        "correct": standing.verdict is Verdict.PASSED,
        "peak_is_upper_bound": peak_is_bound(ranking, standing),
        "code": standing.program,
    }
