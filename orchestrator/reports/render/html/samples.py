"""What the page's grid opens onto: every verdict, and as many texts as fit in a file that can be mailed.

Texts go in compressed packs that the browser opens only on a click, so their size hardly slows the page.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gauntlet_workers.contract import SourceForm
from orchestrator.extraction import Strategy
from orchestrator.generation.endings import is_cut_off
from orchestrator.records.runs import Row
from orchestrator.records.variants import DEFAULT_BUILD
from orchestrator.reports import evidence
from orchestrator.reports.names import variant_name
from orchestrator.reports.render.html.texts import Numbering, Packer, shown, statement
from orchestrator.reports.report import Report
from orchestrator.reports.text import printable, times
from orchestrator.scores.pass_rates import best_first
from orchestrator.store.reader import Reader
from orchestrator.suites.model import Suite
from orchestrator.suites.secret_scan import without_secrets

_SEARCHED_CHARS = 4000
_PACK_SAMPLES = 50
_PACK_MARKUP_BYTES = 70
_LEFT_OUT = -1


@dataclass(frozen=True)
class Samples:
    index: dict[str, Any]
    packs: Sequence[str]
    total: int
    left_out: int  # samples whose texts did not fit


def gather(store: Reader, report: Report, budget: int) -> Samples:
    """`budget` is in bytes, for the index and the packs together."""
    suites = {name: without_secrets(suite) for name, suite in store.suites(report.run).items()}
    index = _index(report, suites)
    total = len({row.seq for row in report.rows})
    pack_of = [_LEFT_OUT] * (1 + max((row.seq for row in report.rows), default=-1))
    budget -= len(json_for_script(index | {"packOf": pack_of})) + 4 * len(pack_of)
    packs: list[str] = []
    packer, packed = Packer(store, report, suites), set()
    for task, seqs in _batches(report.rows):
        pack = packer.pack(seqs, with_task=task not in packed)
        packed.add(task)
        budget -= len(pack) + _PACK_MARKUP_BYTES
        if budget < 0:
            break
        for seq in seqs:
            pack_of[seq] = len(packs)
        packs.append(pack)
    return Samples(index | {"packOf": pack_of}, packs, total, pack_of.count(_LEFT_OUT))


def json_for_script(value: Any) -> str:
    """Without a `<`, nothing in it can end the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _index(report: Report, suites: dict[str, Suite]) -> dict[str, Any]:
    answered = {(row.suite, row.task_id) for row in report.rows}
    tasks = [(name, task) for name, suite in suites.items() for task in suite.tasks if (name, task.id) in answered]
    places = {(name, task.id): place for place, (name, task) in enumerate(tasks)}
    spec = report.run.spec
    variants = {variant: place for place, variant in enumerate(spec.variants)}
    usual = max(variants, key=lambda one: (one.extraction is Strategy.AUTO, one.build == DEFAULT_BUILD))
    models, outcomes = Numbering(), Numbering()
    for score in best_first(report.scores):  # the grid's rows come in the leaderboard's order
        models.setdefault(score.model, len(models))
    entries = [*report.rows, *report.later]
    seqs = {(row.model, row.task_id, row.sample): row.seq for row in report.rows} if report.ranking else {}
    standings = report.ranking.standings if report.ranking else ()
    flat = [
        number
        for row in entries
        for number in (
            row.seq,
            models[row.model],
            places[row.suite, row.task_id],
            row.sample,
            variants[row.variant],
            row.round,
            outcomes[row.verdict, row.reason],
        )
    ]
    return {
        "models": [printable(model) for model in models],
        "variants": [variant_name(spec, variant.extraction, variant.build) for variant in variants],
        "usualVariant": variants[usual],
        "rounds": spec.feedback_rounds,
        "outcomes": [
            {"verdict": v, "reason": printable(r or ""), "meaning": printable(evidence.meaning(report.run, r))}
            for v, r in outcomes
        ],
        "tasks": [
            {
                "suite": printable(name),
                "id": printable(task.id),
                "language": task.answers_with or suites[name].language,
                "fixedForm": task.form is SourceForm.FIXED,
                "tags": [printable(tag) for tag in task.tags],
                "statement": shown(statement(task), _SEARCHED_CHARS),
            }
            for name, task in tasks
        ],
        "cutOff": sorted({f"{row.seq} {row.round}" for row in entries if is_cut_off(row.finish_reason)}),
        "speedups": {
            f"{row.seq} {variants[row.variant]}": "cut off" if measured.cut_off else times(measured.speedup)
            for row in report.rows
            if (measured := report.speeds.of(row))
        },
        "ranked": [seqs[one.model, one.strategy, one.sample] for one in standings],
        "entries": flat,
    }


def _batches(rows: Sequence[Row]) -> Iterator[tuple[tuple[str, str], list[int]]]:
    """Samples of one task at a time, the tasks taking turns, so that a lack of room costs all of them alike."""
    by_task: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        by_task[row.suite, row.task_id].append(row)
    for tier in zip(*map(_tiers, by_task.values()), strict=True):
        for start in range(0, max(map(len, tier)), _PACK_SAMPLES):
            batches = zip(by_task, (seqs[start : start + _PACK_SAMPLES] for seqs in tier), strict=True)
            yield from (batch for batch in batches if batch[1])


def _tiers(rows: Sequence[Row]) -> tuple[list[int], list[int], list[int]]:
    """A task's samples by worth: each model's first, its first of each other outcome, and the repeats."""
    seen = Counter[tuple[Any, ...]]()
    earlier: dict[int, int] = {}
    firsts: dict[str, int] = {}
    for row in rows:
        outcome = (row.model, row.variant, row.verdict, row.reason)
        earlier[row.seq] = min(seen[outcome], earlier.get(row.seq, seen[outcome]))
        seen[outcome] += 1
        firsts.setdefault(row.model, row.seq)
    for seq in firsts.values():
        del earlier[seq]
    repeats = sorted((seq for seq, number in earlier.items() if number), key=earlier.__getitem__)
    return list(firsts.values()), [seq for seq, number in earlier.items() if not number], repeats
