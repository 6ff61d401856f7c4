"""A run as JSON, for scripts. Keys may be added within a format; none is removed or changes its meaning."""

import json
import math
from collections.abc import Sequence
from typing import Any

from orchestrator.records.runs import Run, State
from orchestrator.records.variants import DEFAULT_BUILD
from orchestrator.reports.report import Report, load_report
from orchestrator.reports.tables.feedback import feedback_record
from orchestrator.reports.tables.records import standing_record, usage_record
from orchestrator.reports.tables.run import created
from orchestrator.scores.build_study import BuildStudy
from orchestrator.scores.extraction_study import Study
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.ranking import Ranking
from orchestrator.scores.tags import TagScore
from orchestrator.store.reader import Reader

FORMAT = 1


def document(store: Reader, run: Run, by_tag: bool = False) -> dict[str, Any]:
    report = load_report(store, run, by_tag)
    whole = {
        "format": FORMAT,
        "run": run.id,
        "name": run.name,
        "complete": run.state is State.COMPLETE,
        "state": run.state,
        "created": created(run).isoformat(),
        **(_race(report.ranking) if report.ranking else _scored(report)),
        "usage": [usage_record(spending) for spending in report.usage],
        "warnings": report.warnings,
        "settings": run.spec.model_dump(mode="json", exclude={"suites": {"__all__": {"stored_as"}}}),
        "toolchain": run.toolchain and run.toolchain.model_dump(mode="json"),
    }
    if run.spec.compilers != (DEFAULT_BUILD.compiler,):
        whole["toolchains"] = {name: toolchain.model_dump(mode="json") for name, toolchain in run.toolchains.items()}
    return {key: _plain(value) for key, value in whole.items()}


def json_text(value: Any) -> str:
    return json.dumps(value, indent=2, allow_nan=False) + "\n"


def _plain(value: Any) -> Any:
    """Only what JSON has: a document equals itself written and read back."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, str) else value


def _scored(report: Report) -> dict[str, Any]:
    studies = {"extraction_study": [_study(study) for study in report.studies]} if report.studies else {}
    if report.build_studies:
        studies["build_study"] = [_build_study(study) for study in report.build_studies]
    references = [
        {"suite": suite, "task_id": task_id, **build._asdict(), **vars(measured)}
        for (suite, task_id, build), measured in sorted(report.speeds.references.items())
    ]
    speed = {"references": references} if report.speeds.tasks else {}
    scores = [score_record(score, report.tags_of(score) if report.tags else None) for score in report.scores]
    for record, repair in zip(scores, report.feedback, strict=False):
        record |= feedback_record(repair)
    return {"scores": scores, **studies, **speed}


def score_record(score: Score, tags: Sequence[TagScore] | None) -> dict[str, Any]:
    record = {key: value for key, value in vars(score).items() if key not in ("by_task", "speed")}
    record |= {} if tags is None else {"tag_scores": [vars(one) for one in tags]}
    record["pass_after"] = {0: score.pass_at[1]} if 1 in score.pass_at else {}
    speed = {"speed": vars(score.speed)} if score.speed else {}
    return {**record, "judged": score.judged, "available": score.available, "speedup": score.speedup, **speed}


def _study(study: Study) -> dict[str, Any]:
    return {
        "model": study.model,
        "suite": study.suite,
        **study.build._asdict(),
        "spread": study.spread,
        "disagreements": [{"task_id": task_id, "passes": study.passes(task_id)} for task_id in study.disagreements],
    }


def _build_study(study: BuildStudy) -> dict[str, Any]:
    differing = [
        {
            "task_id": entries[0].task_id,
            "sample": entries[0].sample,
            "results": [
                {**row.variant.build._asdict(), "verdict": row.verdict, "reason": row.reason} for row in entries
            ],
        }
        for entries in study.differing
    ]
    return {key: value for key, value in vars(study).items() if key != "scores"} | {"differing": differing}


def _race(ranking: Ranking) -> dict[str, Any]:
    further = {key: value for key in ("timed_bounds", "task_id") if (value := getattr(ranking, key))}
    return {
        "ranking": [standing_record(ranking, standing) for standing in ranking.standings],
        "race": {key: getattr(ranking, key) for key in ("bounds", "floor_s", "floor_kib", "worker")} | further,
    }
