"""A run's report."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import Console

from gauntlet_workers.contract import Profile
from orchestrator.records.runs import Run, State
from orchestrator.records.variants import DEFAULT_BUILD
from orchestrator.reports.json_output import FORMAT, plain
from orchestrator.reports.render.console import print_code, print_line
from orchestrator.reports.render.page import Page
from orchestrator.reports.report import Report, load_report
from orchestrator.reports.tables.outline import tables
from orchestrator.reports.tables.race import standing_record, winner_title
from orchestrator.reports.tables.run import created, judged_with, provenance_table
from orchestrator.reports.tables.sheet import sheet
from orchestrator.reports.tables.table import Table
from orchestrator.reports.text import fenced, markdown
from orchestrator.runs.status import Status
from orchestrator.scores.build_study import BuildStudy
from orchestrator.scores.extraction_study import Study
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.tags import TagScore
from orchestrator.store.reader import Reader

_DISAGREEMENTS_ON_TERMINAL = 10


class RunPage(Page):
    def __init__(self, store: Reader, run: Run, by_tag: bool = False) -> None:
        self._store, self._run, self.report = store, run, load_report(store, run, by_tag)
        self.title, self.warnings = self.report.title, self.report.warnings
        self.conclusions = self.report.summary.said

    def tables(self, form: str) -> Iterator[Table]:
        yield from tables(self.report, _DISAGREEMENTS_ON_TERMINAL if form == "table" else None)
        if form != "table":
            yield provenance_table(self._run)

    def print_tables(self, console: Console) -> None:
        run = self._run
        if run.toolchain:
            own = run.spec.race and run.spec.profiles[0] is not Profile.DEFAULT  # a ranking's title does not name it
            profile = f", {run.spec.profiles[0]} profile" if own else ""
            console.print()
            print_line(console, f"Judged in {run.toolchain.sandbox} with {judged_with(run)}{profile}", "dim")
        super().print_tables(console)
        if winners := self.report.winners:
            console.print()
            print_line(console, winner_title(winners), "bold")
            print_code(console, winners[0].program, run.spec.suites[0].rules.language)

    def markdown(self) -> list[str]:
        *blocks, provenance = super().markdown()
        if winners := self.report.winners:
            source = fenced(winners[0].program, self._run.spec.suites[0].rules.language)
            blocks += [f"## {markdown(winner_title(winners))}", source]
        return [*blocks, provenance]

    def records(self) -> list[dict[str, Any]]:
        return sheet(self.report)

    def html(self) -> str:
        from orchestrator.reports.render.html.page import page  # brings in Jinja

        return page(self._store, self.report)

    def document(self) -> dict[str, Any]:
        return _document(self.report)


def _document(report: Report) -> dict[str, Any]:
    run, race = report.run, report.ranking
    whole = {
        "format": FORMAT,
        "run": run.id,
        "name": run.name,
        "complete": run.state is State.COMPLETE,
        "state": run.state,
        "created": created(run).isoformat(),
        "conclusions": report.summary.said,
        **(
            {"ranking": [standing_record(race, one) for one in race.standings], "race": race}
            if race
            else _scored(report)
        ),
        "usage": report.usage,
        "warnings": report.warnings,
        "settings": run.spec,
        "toolchain": run.toolchain,
        **({} if run.spec.compilers == (DEFAULT_BUILD.compiler,) else {"toolchains": run.toolchains}),
    }
    return dict(plain(whole))


def status_record(status: Status) -> dict[str, Any]:
    run = status.run
    head = {"run": run.id, "name": run.name, "created": run.created, "state": status.state}
    return {**head, **({"imported": True} if run.imported else {}), **plain(status.progress)}


def _scored(report: Report) -> dict[str, Any]:
    scores = [score_record(score, report.tags_of(score) if report.tags else None) for score in report.scores]
    for record, feedback in zip(scores, report.feedback, strict=False):
        record |= {"pass_after": feedback.pass_after, "repair": feedback}
    references = [
        {"suite": suite, "task_id": task_id, **plain(build), "speedup": measured.speedup, **plain(measured)}
        for (suite, task_id, build), measured in sorted(report.speeds.references.items())
    ]
    return {
        "scores": scores,
        **({"extraction_study": list(map(_study, report.studies))} if report.studies else {}),
        **({"build_study": list(map(_build_study, report.build_studies))} if report.build_studies else {}),
        **({"references": references} if report.speeds.tasks else {}),
    }


def score_record(score: Score, tags: Sequence[TagScore] | None) -> dict[str, Any]:
    record = {**plain(score), **({} if tags is None else {"tag_scores": tags})}
    record["pass_after"] = {0: score.pass_at[1]} if 1 in score.pass_at else {}
    speed = {"speed": score.speed} if score.speed else {}
    return {**record, "judged": score.judged, "available": score.available, "speedup": score.speedup, **speed}


def _study(study: Study) -> dict[str, Any]:
    differing = [{"task_id": task_id, "passes": study.passes(task_id)} for task_id in study.disagreements]
    return {
        "model": study.model,
        "suite": study.suite,
        **plain(study.build),
        "spread": study.spread,
        "disagreements": differing,
    }


def _build_study(study: BuildStudy) -> dict[str, Any]:
    differing = [
        {
            "task_id": entries[0].task_id,
            "sample": entries[0].sample,
            "results": [{**plain(row.variant.build), "verdict": row.verdict, "reason": row.reason} for row in entries],
        }
        for entries in study.differing
    ]
    return {**plain(study), "differing": differing}
