"""The tables of several runs: the ranking on their shared tasks, and the runs that it is made of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gauntlet_workers.contract import Verdict
from orchestrator.reports.leaderboard import Board, BoardPlace, Leaderboard
from orchestrator.reports.tables.run import created, judged_with
from orchestrator.reports.tables.scores import estimate, shown_ks
from orchestrator.reports.tables.speed import over_tasks, too_few
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table
from orchestrator.reports.tables.tags import by_tag
from orchestrator.reports.text import NOTHING, count, percent
from orchestrator.scores.pairs import AXES, Side
from orchestrator.scores.tags import weakest_tags

GROUPS = (
    "Models that share a letter under Group cannot be told apart for certain: a test paired by task, at the 5% level, "
    "with Holm's correction for the number of pairs."
)
_INTERVAL = "In brackets: the 95% interval, with the task as the unit."


def leaderboard_tables(whole: Leaderboard) -> Iterator[Table]:
    for board in whole.boards:
        yield _ranking(whole, board)
        if board.by_speed:
            yield _speed(whole, board)
        if whole.tags:
            yield from by_tag(board.name, [(place.side.label, whole.tags[place.side.label]) for place in board.places])
    yield _runs(whole)


def _ranking(whole: Leaderboard, board: Board) -> Table:
    scores = [place.side.score for place in board.places]
    ks = shown_ks(set.intersection(*(set(score.pass_at) for score in scores)))
    figures = [
        [*(estimate(score, k) for k in ks), Cell(f"{score.verdicts.get(Verdict.PASSED, 0):,}/{score.judged:,}")]
        for score in scores
    ]
    left_out = f", and not on {len(board.left_out):,} that only some have" if board.left_out else ""
    note = f"Ranked by pass@1 on the {count(len(board.tasks), 'task')} that all have judged{left_out}."
    title = f"Ranking on {count(len(board.tasks), 'shared task')} of {board.name}"
    table = _table(whole, title, board.places, [*(f"pass@{k}" for k in ks), "Passed"], figures, [note, _INTERVAL])
    if not any(score.by_tag for score in scores):
        return table
    rows = [[*row, _weakest(place.side)] for row, place in zip(table.rows, board.places, strict=True)]
    return replace(table, columns=[*table.columns, Column("Weakest tags", ColumnKind.WORDS)], rows=rows)


def _weakest(side: Side) -> Cell:
    tags = weakest_tags(side.score, side.suite)
    return Cell(", ".join(f"{one.tag} {percent(one.pass_at_1)}" for one in tags) or NOTHING)


def _speed(whole: Leaderboard, board: Board) -> Table:
    speeds = [speed for place in board.by_speed if (speed := place.side.score.speed)]
    figures = [[over_tasks(one.speedup, one.low, one.high, one.tasks)._replace(strong=True)] for one in speeds]
    note = "The geometric mean over tasks. A failed or slower answer counts as 1."
    title = f"Speed on {count(speeds[0].tasks, 'shared task')} of {board.name}"
    return _table(
        whole, title, board.by_speed, ["Speed-up"], figures, [note, *(too_few([speeds[0].tasks]) or [_INTERVAL])]
    )


def _table(
    whole: Leaderboard,
    title: str,
    places: Sequence[BoardPlace],
    titles: list[str],
    figures: list[list[Cell]],
    notes: list[str],
) -> Table:
    varied = [axis for axis in AXES if len({getattr(place.side.score, axis) for place in places}) > 1]
    rows = [
        [
            Cell(str(place.rank)),
            Cell(place.side.score.model),
            Cell(whole.name_of(place.side.run), link=Link(run=place.side.run.id)),
            *(Cell(getattr(place.side.score, axis)) for axis in varied),
            own[0],
            Cell(place.group),
            *own[1:],
        ]
        for place, own in zip(places, figures, strict=True)
    ]
    columns = [Column(name.capitalize(), ColumnKind.NAME) for name in ("rank", "model", "run", *varied)]
    columns += [Column(titles[0], main=True), Column("Group", ColumnKind.WORDS), *map(Column, titles[1:])]
    return Table(title, columns, rows, [*notes, GROUPS], whole=True)


def _runs(whole: Leaderboard) -> Table:
    rows = [
        [
            Cell(run.id, anchor=Link(run=run.id)),
            Cell(run.name or NOTHING),
            Cell(f"{created(run):%Y-%m-%d}"),
            Cell(run.state),
            Cell(", ".join(f"{use.name} ({use.digest[:8]})" for use in run.spec.suites)),
            Cell(judged_with(run) or NOTHING),
            Cell(f"orchestrator report {run.id} -o {run.id}.html"),
        ]
        for run in whole.runs
    ]
    titles = ("Name", "Begun", "State", "Suites", "Judged with", "To read its samples")
    return Table("The runs", [Column("Run", ColumnKind.NAME), *(Column(t, ColumnKind.WORDS) for t in titles)], rows)
