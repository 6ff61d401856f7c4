"""Rows as dictionaries, with the keys that JSON and CSV reports share."""

from dataclasses import asdict
from typing import Any

from gauntlet_workers.contract import Verdict
from orchestrator.reports.report import ModelUsage
from orchestrator.reports.tables.race import peak_is_bound
from orchestrator.scores.ranking import Ranking, Standing
from orchestrator.scores.speedups import Measured


def standing_record(ranking: Ranking, standing: Standing) -> dict[str, Any]:
    record = asdict(standing)
    code, measured = record.pop("program"), record.pop("beside_baseline") or {}
    if ranking.task_id is not None:
        record |= {
            "speedup": measured.get("speedup"),
            **{f"speedup_{end}": measured.get(end) for end in ("low", "high")},
        }
    return record | {
        "growth": [{"bound": bound, "median_s": seconds} for bound, seconds in standing.growth],
        "correct": standing.verdict is Verdict.PASSED,
        "peak_is_upper_bound": peak_is_bound(ranking, standing),
        "code": code,
    }


def timing_record(measured: Measured) -> dict[str, Any]:
    """All that goes with a speed-up."""
    return {key: value for key, value in vars(measured).items() if key != "speedup"}


def usage_record(spending: ModelUsage) -> dict[str, Any]:
    return spending.usage._asdict() | {"asked": spending.asked, "cut_off": spending.cut_off}
