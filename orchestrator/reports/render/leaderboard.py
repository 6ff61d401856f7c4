"""Several runs' leaderboard on the terminal, or as the text of a file."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from rich.console import Console

from gauntlet_workers.contract import Verdict
from gauntlet_workers.errors import InputError
from orchestrator.records.runs import State
from orchestrator.reports.leaderboard import AXES, Leaderboard
from orchestrator.reports.render.console import print_line, print_table, print_warnings
from orchestrator.reports.render.document import FORMAT, json_text, score_record
from orchestrator.reports.render.latex import latex_page
from orchestrator.reports.render.plain import csv_table, markdown_page, markdown_table
from orchestrator.reports.tables.leaderboard import leaderboard_tables
from orchestrator.reports.tables.sheet import of_records
from orchestrator.reports.tables.tags import tag_record


def print_leaderboard(console: Console, whole: Leaderboard) -> None:
    print_line(console, whole.title, "bold")
    for table in leaderboard_tables(whole):
        print_table(console, table)
    print_warnings(console, whole.warnings)


def render_leaderboard(whole: Leaderboard, format: str) -> str:
    match format:
        case "json":
            return json_text(_document(whole))
        case "markdown":
            return markdown_page(whole.title, whole.warnings, map(markdown_table, leaderboard_tables(whole)))
        case "latex":
            return latex_page(whole.title, whole.warnings, leaderboard_tables(whole))
        case "csv":
            return csv_table(of_records(list(_rows(whole))))
        case "html":
            from orchestrator.reports.render.html.page import leaderboard_page  # brings in Jinja

            return leaderboard_page(whole)
        case _:
            raise InputError(f"there is no report format {format!r}. Choose json, markdown, csv, html or latex.")


def _document(whole: Leaderboard) -> dict[str, Any]:
    runs = [
        {
            "run": run.id,
            "name": run.name,
            "state": run.state,
            "settings": run.spec.model_dump(mode="json"),
            "toolchains": {name: toolchain.model_dump(mode="json") for name, toolchain in run.toolchains.items()},
        }
        for run in whole.runs
    ]
    return {
        "format": FORMAT,
        "runs": runs,
        "complete": all(run.state is State.COMPLETE for run in whole.runs),
        "boards": [{"board": one.name, "tasks": one.tasks, "left_out": one.left_out} for one in whole.boards],
        "scores": list(_scores(whole)),
        "pairs": [asdict(pair) for pair in whole.pairs],
        "speed_pairs": [asdict(pair) for pair in whole.speed_pairs],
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
            yield row
