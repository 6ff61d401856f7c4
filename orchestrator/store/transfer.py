"""A whole run, out of the store as a bundle's records and into it again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from sqlite3 import Connection
from typing import Any

from gauntlet_workers.contract import Result
from orchestrator.records.bundle import (
    BatchRecord,
    Check,
    EntryRecord,
    ReasoningRecord,
    RunRecord,
    SampleRecord,
    Spending,
    TimingRecord,
    TryRecord,
)
from orchestrator.records.runs import IMPORTED, Run
from orchestrator.records.spec import Placement
from orchestrator.records.turns import COMPILES, PASSES_EXAMPLES
from orchestrator.store.reader import TOOLCHAINS
from orchestrator.store.statements import add_batch, result_key, text_key
from orchestrator.store.writer import Store, new_run_id
from orchestrator.suites.model import Suite

_PAGE = 100  # samples, each with all its texts
_CHECKS: dict[int, Check] = {COMPILES: "compiles", PASSES_EXAMPLES: "passes_examples"}
_PLACES: dict[int | Check, int] = {check: place for place, check in _CHECKS.items()}
_IN_PAGE = "x.run = ?1 AND x.seq >= ?2 AND x.seq < ?3"
_TRIES = f"""
    SELECT x.seq, x.round, (SELECT body FROM texts WHERE key = x.message), (SELECT body FROM texts WHERE key = x.text),
        x.finish_reason, prompt_tokens, completion_tokens, cost, seconds,
        (SELECT body FROM texts WHERE key = reasoning), reasoning_tokens, reasoning_estimated
    FROM (
        SELECT seq, 0 AS round, NULL AS message, text, finish_reason, request FROM samples x WHERE {_IN_PAGE}
        UNION ALL SELECT seq, round, message, text, finish_reason, request FROM turns x WHERE {_IN_PAGE}
    ) x LEFT JOIN replies USING (request) ORDER BY 1, 2"""
_OUTCOMES = f"""
    SELECT seq, round, variant, (SELECT body FROM texts WHERE key = program),
        (SELECT body FROM results WHERE key = result)
    FROM (
        SELECT seq, 0 AS round, variant, program, result FROM entries x WHERE {_IN_PAGE}
        UNION ALL SELECT seq, round, variant, program, result FROM turn_entries x WHERE {_IN_PAGE}
    ) ORDER BY 1, 2, 3"""

Content = Suite | SampleRecord | TimingRecord | BatchRecord


class Transfer(Store):
    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """What is read in the block is of one moment. Writers wait meanwhile."""
        with self._db.reading() as db:
            try:
                db.execute("BEGIN")
                yield
            finally:
                db.rollback()

    def contents(self, run: Run) -> Iterator[SampleRecord | TimingRecord | BatchRecord]:
        for start in range(0, self.sample_count(run), _PAGE):
            with self._parsing():
                page = self._samples(run.key, start, start + _PAGE)
            yield from page
        for seq, bound, round_, result in self.timings(run):
            yield TimingRecord(kind="timing", sample=seq, bound=bound, round=round_, result=result)
        for batch in self.batches(run):
            yield BatchRecord(kind="batch", batch=batch)

    def imported_from(self, checksum: str) -> Run | None:
        found = self._all("SELECT id FROM runs WHERE fingerprint = ?", IMPORTED + checksum)
        return self.run(found[0][0]) if found else None

    def add_run(self, head: RunRecord, contents: Iterable[Content], checksum: str) -> Run:
        """In one transaction, and with another id or name where its own is taken. No row that is there changes.

        Its results have no job, and its replies have keys that no request has, so no other run ever finds them.
        """
        with self._db.writing() as db:
            if known := self.imported_from(checksum):  # another process was first
                return known
            taken = {word for row in db.execute("SELECT id, name FROM runs") for word in row}
            run_id, name = head.id, head.name
            while run_id in taken:
                run_id = new_run_id()
            if name is not None and name in taken:
                name = next(other for n in count(2) if (other := f"{name}-{n}") not in taken)
            key = db.execute(
                """INSERT INTO runs (id, name, created, fingerprint, state, spec, placement, toolchains)
                VALUES (?,?,?,?,?,?,?,?)""",
                (
                    *(run_id, name, head.created, IMPORTED + checksum, head.state, head.settings.model_dump_json()),
                    Placement(broker="***" if head.on_workers else None).model_dump_json(),
                    TOOLCHAINS.dump_json(head.toolchains).decode(),
                ),
            ).lastrowid
            run, seqs = self.run(run_id), count()
            for part in contents:
                if isinstance(part, Suite):
                    db.execute("INSERT OR IGNORE INTO suites VALUES (?, ?)", (part.key, part.model_dump_json()))
                elif isinstance(part, SampleRecord):
                    _add_sample(db, run, next(seqs), part, checksum)
                elif isinstance(part, TimingRecord):
                    values = (key, part.sample, part.bound, part.round, part.result.model_dump_json())
                    db.execute("INSERT INTO timings VALUES (?,?,?,?,?)", values)
                else:
                    add_batch(db, run, part.batch)
        return run

    def _samples(self, *page: int) -> list[SampleRecord]:
        outcomes, tries = defaultdict[tuple[int, int], list[EntryRecord]](list), defaultdict[int, list[TryRecord]](list)
        for seq, round_, variant, program, body in self._all(_OUTCOMES, *page):
            result = Result.model_validate_json(body) if body else None
            outcomes[seq, round_].append(
                EntryRecord(variant=_CHECKS.get(variant, variant), program=program, result=result)
            )
        for seq, round_, *fields in self._all(_TRIES, *page):
            tries[seq].append(_try(fields, outcomes[seq, round_]))
        query = f"SELECT seq, model, suite, task, number, form FROM samples x WHERE {_IN_PAGE} ORDER BY seq"
        return [
            SampleRecord(kind="sample", model=model, suite=suite, task_id=task, number=n, form=form, tries=tries[seq])
            for seq, model, suite, task, n, form in self._all(query, *page)
        ]


def _try(fields: list[Any], outcomes: list[EntryRecord]) -> TryRecord:
    message, text, finish_reason, tokens_in, tokens_out, cost, seconds, thought, thought_tokens, estimated = fields
    usage = reasoning = None
    if seconds is not None:
        usage = Spending(prompt_tokens=tokens_in, completion_tokens=tokens_out, cost=cost, seconds=seconds)
    if thought is not None:
        reasoning = ReasoningRecord(text=thought, tokens=thought_tokens, estimated=estimated)
    return TryRecord(
        message=message, text=text, finish_reason=finish_reason, usage=usage, reasoning=reasoning, outcomes=outcomes
    )


def _add_sample(db: Connection, run: Run, seq: int, sample: SampleRecord, checksum: str) -> None:
    def stored(text: str | None) -> int | None:
        return None if text is None else text_key(db, text)

    for round_, one in enumerate(sample.tries):
        text, request = stored(one.text), None
        if usage := one.usage:
            request, thought = f"{IMPORTED}{checksum[:32]}/{seq}/{round_}", one.reasoning
            db.execute(
                # It is there already if this bundle's run was rescored, then deleted.
                """INSERT OR IGNORE INTO replies (request, text, finish_reason, prompt_tokens, completion_tokens, cost,
                    seconds, created, reasoning, reasoning_tokens, reasoning_estimated)
                VALUES (?,?,?,?,?,?,?,?,?,?,?)""",
                (
                    *(request, text or stored(""), one.finish_reason, usage.prompt_tokens, usage.completion_tokens),
                    *(usage.cost, usage.seconds, run.created),
                    *((stored(thought.text), thought.tokens, thought.estimated) if thought else (None, None, None)),
                ),
            )
        reply = (text, one.finish_reason, request)
        if round_:
            db.execute("INSERT INTO turns VALUES (?,?,?,?,?,?,?)", (run.key, seq, round_, stored(one.message), *reply))
        else:
            who = (sample.model, sample.suite, sample.task_id, sample.number, sample.form)
            db.execute("INSERT INTO samples VALUES (?,?,?,?,?,?,?,?,?,?)", (run.key, seq, *who, *reply))
        for outcome in one.outcomes:
            variant = _PLACES.get(outcome.variant, outcome.variant)
            judged = (variant, stored(outcome.program), outcome.result and result_key(db, None, outcome.result))
            if round_ or outcome.variant in _PLACES:
                db.execute("INSERT INTO turn_entries VALUES (?,?,?,?,?,NULL,?)", (run.key, seq, round_, *judged))
            else:
                db.execute("INSERT INTO entries VALUES (?,?,?,?,NULL,?)", (run.key, seq, *judged))
