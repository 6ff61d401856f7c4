"""The report of several runs' leaderboard."""

from collections.abc import Iterator
from typing import Any

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import State
from orchestrator.reports.json_output import FORMAT
from orchestrator.reports.leaderboard import Leaderboard
from orchestrator.reports.render.page import Page
from orchestrator.reports.render.run import score_record
from orchestrator.reports.tables.leaderboard import leaderboard_tables
from orchestrator.reports.tables.sheet import cost_record
from orchestrator.reports.tables.table import Table
from orchestrator.reports.tables.tags import tag_record
from orchestrator.reports.tables.value import value_tables
from orchestrator.scores.pairs import AXES


class LeaderboardPage(Page):
    def __init__(self, whole: Leaderboard) -> None:
        self.whole, self.title, self.warnings = whole, whole.title, whole.warnings
        self.conclusions = whole.summary.said

    def tables(self, form: str) -> Iterator[Table]:
        yield from value_tables(self.whole.summary.found)
        yield from leaderboard_tables(self.whole)

    def records(self) -> Iterator[dict[str, Any]]:
        return _rows(self.whole)

    def html(self) -> str:
        from orchestrator.reports.render.html.page import leaderboard_page  # brings in Jinja

        return leaderboard_page(self.whole)

    def document(self) -> dict[str, Any]:
        whole = self.whole
        runs = [
            {"run": run.id, "name": run.name, "state": run.state, "settings": run.spec, "toolchains": run.toolchains}
            for run in whole.runs
        ]
        return {
            "format": FORMAT,
            "runs": runs,
            "complete": all(run.state is State.COMPLETE for run in whole.runs),
            "conclusions": self.conclusions,
            "boards": whole.boards,
            "scores": list(_scores(whole)),
            "pairs": whole.pairs,
            "speed_pairs": whole.speed_pairs,
            "warnings": whole.warnings,
        }


def _scores(whole: Leaderboard) -> Iterator[dict[str, Any]]:
    for board in whole.boards:
        by_speed = {place.side.label: place for place in board.by_speed}
        for place in board.places:
            side = place.side
            record = {"board": board.name, "rank": place.rank, "label": side.label, "run": side.run.id}
            record |= {"group": place.group, "tied_with": place.tied_with}
            if timed := by_speed.get(side.label):
                record |= {"speed_rank": timed.rank, "speed_group": timed.group, "speed_tied_with": timed.tied_with}
            yield record | score_record(side.score, whole.tags[side.label] if whole.tags else None)


def _rows(whole: Leaderboard) -> Iterator[dict[str, Any]]:
    for board in whole.boards:
        by_speed = {place.side.label: place for place in board.by_speed}
        for place in board.places:
            side, score = place.side, place.side.score
            row = {"board": board.name, "rank": place.rank, "model": score.model, "run": side.run.id}
            row |= {"run_name": side.run.name, **{key: getattr(score, key) for key in ("suite", *AXES)}}
            if whole.tags:
                yield from (row | tag_record(one) for one in whole.tags[side.label])
                continue
            row |= {"group": place.group, "tasks": score.tasks, "tasks_left_out": len(board.left_out)}
            row |= {"judged": score.judged, "passed": score.verdicts.get(Verdict.PASSED, 0)}
            for k, (low, high) in score.intervals.items():
                row |= {f"pass@{k}": score.pass_at[k], f"pass@{k}_low": low, f"pass@{k}_high": high}
            if speed := score.speed:
                row |= {"speedup": speed.speedup, "speedup_low": speed.low, "speedup_high": speed.high}
                row |= {"speed_rank": by_speed[side.label].rank, "speed_group": by_speed[side.label].group}
            yield row | cost_record(score)
