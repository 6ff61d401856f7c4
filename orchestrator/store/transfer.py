"""A whole run, out of the store as a bundle's records and into it again."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from sqlite3 import Connection

from orchestrator.generation.reply import Reasoning, Reply
from orchestrator.records.bundle import (
    BatchRecord,
    Check,
    EntryRecord,
    ReasoningRecord,
    RunRecord,
    SampleRecord,
    Spending,
    TryRecord,
)
from orchestrator.records.runs import IMPORTED, FeedbackCheck, Run, Try
from orchestrator.records.spec import Placement
from orchestrator.store.reader import TOOLCHAINS
from orchestrator.store.statements import add_batch, add_entries, add_reply, add_suite, add_turns, result_key, text_key
from orchestrator.store.writer import Store, new_run_id
from orchestrator.suites.model import Suite

_CHECKS: dict[int, Check] = {FeedbackCheck.COMPILES: "compiles", FeedbackCheck.PASSES_EXAMPLES: "passes_examples"}
_PLACES: dict[int | Check, int] = {check: place for place, check in _CHECKS.items()}

Content = Suite | SampleRecord | BatchRecord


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

    def contents(self, run: Run) -> Iterator[SampleRecord | BatchRecord]:
        for tries in self.conversations(run):
            who = dict(zip(("model", "suite", "task_id", "number", "form"), tries[0].sample, strict=False))
            yield SampleRecord.model_validate({"kind": "sample", **who, "tries": map(_record, tries)})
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
            db.execute(
                """INSERT INTO runs (id, name, created, fingerprint, state, spec, placement, toolchains)
                VALUES (?,?,?,?,?,?,?,?)""",
                (
                    *(run_id, name, head.created, IMPORTED + checksum, head.state, head.settings.model_dump_json()),
                    Placement(broker="***" if head.on_workers else None).model_dump_json(),
                    TOOLCHAINS.dump_json(head.toolchains).decode(),
                ),
            )
            run, seqs = self.run(run_id), count()
            for part in contents:
                if isinstance(part, Suite):
                    add_suite(db, part)
                elif isinstance(part, SampleRecord):
                    _add_sample(db, run, next(seqs), part, checksum)
                else:
                    add_batch(db, run, part.batch)
            add_entries(db, run)
        return run


def _record(one: Try) -> TryRecord:
    judged = [*one.checks.items(), *enumerate((detail.program, detail.result) for detail in one.entries)]
    reply = one.reply
    return TryRecord(
        message=one.message,
        text=one.sample.text,
        finish_reason=one.sample.finish_reason,
        usage=reply and Spending(**{name: getattr(reply, name) for name in Spending.model_fields}),
        reasoning=ReasoningRecord(**reply.reasoning._asdict()) if reply and reply.reasoning else None,
        outcomes=tuple(EntryRecord(variant=_CHECKS.get(n, n), program=own[0], result=own[1]) for n, own in judged),
        turns=tuple(one.turns),
    )


def _add_sample(db: Connection, run: Run, seq: int, sample: SampleRecord, checksum: str) -> None:
    who = (sample.model, sample.suite, sample.task_id, sample.number, sample.form)
    db.execute("INSERT INTO samples VALUES (?,?,?,?,?,?,?)", (run.key, seq, *who))
    for number, one in enumerate(sample.tries):
        request = f"{IMPORTED}{checksum[:32]}/{seq}/{number}" if one.usage or one.turns else None
        add_turns(db, str(request), one.turns)
        if request and one.usage:  # it is there already if this bundle's run was rescored, then deleted
            thought = Reasoning(**dict(one.reasoning)) if one.reasoning else None
            add_reply(db, request, Reply(one.text or "", one.finish_reason, **dict(one.usage), reasoning=thought))
        texts = text_key(db, one.message), text_key(db, one.text)
        db.execute(
            "INSERT INTO tries VALUES (?,?,?,?,?,?,?)", (run.key, seq, number, *texts, one.finish_reason, request)
        )
        for entry in one.outcomes:
            place, result = (
                _PLACES.get(entry.variant, entry.variant),
                entry.result and result_key(db, None, entry.result),
            )
            values = (run.key, seq, number, place, text_key(db, entry.program), result)
            db.execute("INSERT INTO entries VALUES (?,?,?,?,?,NULL,?)", values)
