"""Fills the page's template."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from gauntlet_workers.contract import Verdict
from orchestrator.reports.leaderboard import Leaderboard
from orchestrator.reports.names import entrant
from orchestrator.reports.render.html import charts, samples
from orchestrator.reports.render.html.address import address
from orchestrator.reports.render.html.versus import versus
from orchestrator.reports.render.html.widths import least_width
from orchestrator.reports.report import Report
from orchestrator.reports.tables import scores as score_tables
from orchestrator.reports.tables.builds import build_tables, differing_tables
from orchestrator.reports.tables.feedback import feedback_tables
from orchestrator.reports.tables.leaderboard import leaderboard_tables
from orchestrator.reports.tables.race import race_tables, to_entrant
from orchestrator.reports.tables.run import created, judged_with, provenance_table, usage_tables
from orchestrator.reports.tables.speed import speed_tables
from orchestrator.reports.tables.tags import tag_tables
from orchestrator.reports.tables.value import value_tables
from orchestrator.reports.text import count, one_line, printable
from orchestrator.scores.tags import tag_scores
from orchestrator.store.reader import Reader

BUDGET_BYTES = 22_000_000
"""For verdicts and texts. With the tables, that leaves the file under 25 MB."""

_PACKAGE = "orchestrator.reports.render.html"
_SCRIPTS = ("dom", "address", "lists", "highlight", "filters", "grid", "sample", "viewer", "pairs", "start")
_STYLES = ("page", "tables", "grid", "viewer")


def page(store: Reader, report: Report, budget: int = BUDGET_BYTES) -> str:
    run, ranking = report.run, report.ranking
    suites = store.suites(run)
    report = replace(report, tags=[tag_scores(score, suites[score.suite]) for score in report.scores])
    compared = versus(store, report)
    pairs = samples.json_for_script(compared and compared.pairs)
    gathered = samples.gather(store, report, budget - len(pairs))
    script = '"use strict";\n' + _assets(_SCRIPTS, "js")
    return (
        environment()
        .get_template("page.html")
        .render(
            report=report,
            heading=run.name or ", ".join(use.name for use in run.spec.suites),
            facts=_facts(report, gathered.total),
            values=list(value_tables(report.summary.found)),
            race=list(race_tables(ranking)) if ranking else [],
            winners=[(entrant(one), to_entrant(one)) for one in report.winners],
            versus=compared,
            pairs=pairs,
            timings=charts.timings(ranking) if ranking else None,
            curves=list(charts.growth(ranking) if ranking else charts.pass_curves(report)),
            leaderboards=list(score_tables.leaderboards(report)),
            speed=list(zip(speed_tables(report), charts.speedups(report), strict=True)),
            breakdowns={
                suite: [(score_tables.label(report, score), score) for score in scores if score.available]
                for suite, scores in score_tables.by_suite(report).items()
                if any(score.available for score in scores)
            },
            repairs=list(feedback_tables(report)),
            tags=list(tag_tables(report)),
            failures=list(score_tables.failure_tables(report)),
            extractions=list(score_tables.extraction_tables(report)),
            disagreements=list(score_tables.disagreement_tables(report)),
            builds=list(build_tables(report)),
            differing=list(differing_tables(report)),
            spending=list(usage_tables(report)),
            provenance=provenance_table(run),
            samples=gathered,
            index=samples.json_for_script(gathered.index),
            style=_assets(_STYLES, "css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def leaderboard_page(whole: Leaderboard) -> str:
    boards = [(board, [(place.side.label, place.side.score) for place in board.places]) for board in whole.boards]
    template = environment().get_template("leaderboard.html")
    values, tables = list(value_tables(whole.summary.found)), list(leaderboard_tables(whole))
    return template.render(whole=whole, values=values, tables=tables, boards=boards, style=_assets(_STYLES[:2], "css"))


def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(line=one_line, printable=printable, count=count, address=address, least_width=least_width)
    templates.globals.update(frame=charts, verdicts=list(Verdict))
    return templates


def _assets(names: Sequence[str], kind: str) -> str:
    return "\n".join((files(_PACKAGE) / "templates" / f"{name}.{kind}").read_text(encoding="utf-8") for name in names)


def _facts(report: Report, samples: int) -> list[str]:
    run = report.run
    if report.ranking:
        size = [count(samples, "program")]
    else:
        models, tasks = {row.model for row in report.rows}, {(row.suite, row.task_id) for row in report.rows}
        size = [count(len(models), "model"), count(len(tasks), "task"), count(samples, "sample")]
    return [*size, *([judged_with(run)] if run.toolchain else []), f"{created(run):%Y-%m-%d}"]
