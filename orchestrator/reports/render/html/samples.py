"""What the page's grid opens onto: every verdict, and as many texts as fit in a file that can be mailed.

Texts go in compressed packs that the browser opens only on a click, so their size hardly slows the page.
"""

import base64
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from orchestrator.extraction import Strategy
from orchestrator.records.runs import Detail, Row
from orchestrator.records.samples import CUT_OFF
from orchestrator.records.variants import DEFAULT_BUILD, Variant
from orchestrator.reports import evidence
from orchestrator.reports.names import variant_name
from orchestrator.reports.report import Report
from orchestrator.reports.tables.speed import in_words
from orchestrator.reports.text import clipped, printable
from orchestrator.scores.pass_rates import best_first
from orchestrator.scores.speed import Speeds
from orchestrator.store.reader import Reader
from orchestrator.suites.model import Suite

TEXT_CHARS = 20_000
_TEST_CHARS = 4000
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
    suites = store.suites(report.run)
    index = _index(report, suites)
    total = len({row.seq for row in report.rows})
    pack_of = [_LEFT_OUT] * (1 + max((row.seq for row in report.rows), default=0))
    budget -= len(json_for_script(index | {"packOf": pack_of})) + 4 * len(pack_of)
    packs: list[str] = []
    for seqs in _batches(report.rows):
        pack = _pack(store.details_of(report.run, seqs), suites, report.speeds, report.run.spec.variants)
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


class _Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = len(self)
        return self[key]


def _index(report: Report, suites: dict[str, Suite]) -> dict[str, Any]:
    answered = {(row.suite, row.task_id) for row in report.rows}
    tasks = [(name, task) for name, suite in suites.items() for task in suite.tasks if (name, task.id) in answered]
    places = {(name, task.id): place for place, (name, task) in enumerate(tasks)}
    spec = report.run.spec
    variants = {variant: place for place, variant in enumerate(spec.variants)}
    usual = max(variants, key=lambda one: (one.extraction is Strategy.AUTO, one.build == DEFAULT_BUILD))
    models, outcomes = _Numbering(), _Numbering()
    for score in best_first(report.scores):  # the grid's rows come in the leaderboard's order
        models.setdefault(score.model, len(models))
    flat = [
        number
        for row in report.rows
        for number in (
            row.seq,
            models[row.model],
            places[row.suite, row.task_id],
            row.sample,
            variants[row.variant],
            outcomes[row.verdict, row.reason],
        )
    ]
    return {
        "models": [printable(model) for model in models],
        "variants": [variant_name(spec, variant.extraction, variant.build) for variant in variants],
        "usualVariant": variants[usual],
        "outcomes": [
            {"verdict": v, "reason": r or "", "meaning": evidence.meaning(report.run, v, r)} for v, r in outcomes
        ],
        "tasks": [
            {
                "suite": printable(name),
                "id": printable(task.id),
                "language": suites[name].language,
                "statement": _shown("\n".join(filter(None, (task.task, task.signature, task.example))), _TEST_CHARS),
            }
            for name, task in tasks
        ],
        "cutOff": sorted({row.seq for row in report.rows if row.finish_reason == CUT_OFF}),
        "entries": flat,
    }


def _batches(rows: Sequence[Row]) -> Iterator[list[int]]:
    """Samples of one task at a time, the tasks taking turns, so that a lack of room costs all of them alike."""
    by_task: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        by_task[row.suite, row.task_id].append(row)
    for tier in zip(*map(_tiers, by_task.values()), strict=True):
        for start in range(0, max(map(len, tier)), _PACK_SAMPLES):
            yield from filter(None, (seqs[start : start + _PACK_SAMPLES] for seqs in tier))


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


def _pack(details: Sequence[Detail], suites: dict[str, Suite], speeds: Speeds, variants: Sequence[Variant]) -> str:
    texts, records = _Numbering(), {}
    for row, reply, program, result in details:
        task, measured = suites[row.suite].by_id[row.task_id], speeds.of(row)
        test, message = evidence.failed_test(task, result), result.message if result else None
        if failure := speeds.failure_of(row):
            test, message = evidence.failed_workload(task, failure), f"{message}\n{failure.message}".strip()
        fields = {
            "reply": reply,
            "program": program,
            "message": message,
            "timing": in_words(measured) if measured else None,
        }
        if test:
            shorter = {
                key: text and clipped(text, _TEST_CHARS)
                for key, text in (("input", test.input), ("expected", test.expected))
            }
            fields |= {"test": test.title, "actual": test.actual, **shorter}
        records[f"{row.seq} {variants.index(row.variant)}"] = {
            key: texts[text] for key, text in fields.items() if text is not None
        }
    body = json.dumps(
        {"texts": [_shown(text, TEXT_CHARS) for text in texts], "records": records}, separators=(",", ":")
    )
    return base64.b64encode(zlib.compress(body.encode(), 5)).decode()


def _shown(text: str, limit: int) -> str:
    return printable(clipped(text, limit))
