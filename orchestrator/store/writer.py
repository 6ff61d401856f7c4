"""Changes to the store. Each method is one transaction."""

import secrets
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from sqlite3 import Connection

from gauntlet_workers.contract import Compiler, Result, Toolchain, Verdict
from orchestrator.generation.reply import Reply
from orchestrator.records.runs import Planned, Progress, Run, State, Timing, Unplanned
from orchestrator.records.samples import Sample
from orchestrator.records.spec import Placement, RunSpec
from orchestrator.records.timings import Batch
from orchestrator.store.reader import SAMPLE, TOOLCHAINS, Reader, sample_of
from orchestrator.store.statements import add_batch, known_result, result_key, text_key
from orchestrator.suites.model import Suite

RUN_TABLES = ("inputs", "timings", "batches", "turn_entries", "turns", "entries", "samples")
"""Those whose every row belongs to one run."""


def new_run_id() -> str:
    return f"{time.strftime('%y%m%d')}-{secrets.token_hex(4)}"


class Store(Reader):
    def create_run(
        self,
        run_id: str,
        name: str | None,
        fingerprint: str,
        spec: RunSpec,
        suites: Sequence[Suite],
        samples: Iterable[Sample],
    ) -> Run:
        with self._db.writing() as db:
            key = db.execute(
                "INSERT INTO runs (id, name, created, fingerprint, state, spec, placement) VALUES (?,?,?,?,?,?,'{}')",
                (run_id, name, time.time(), fingerprint, State.INCOMPLETE, spec.model_dump_json()),
            ).lastrowid
            for suite in suites:
                db.execute("INSERT OR IGNORE INTO suites VALUES (?, ?)", (suite.key, suite.model_dump_json()))
            for seq, sample in enumerate(samples):
                text = None if sample.text is None else text_key(db, sample.text)
                db.execute(
                    "INSERT INTO samples VALUES (?,?,?,?,?,?,?,?,?,?)", (key, seq, *sample[:5], text, *sample[6:])
                )
            for variant in range(len(spec.variants)):
                db.execute(
                    "INSERT INTO entries (run, seq, variant) SELECT run, seq, ? FROM samples WHERE run = ?",
                    (variant, key),
                )
        return self.run(run_id)

    def unfinished(self, fingerprint: str) -> list[str]:
        query = "SELECT id FROM runs WHERE fingerprint = ? AND state = ? ORDER BY key DESC"
        return [run_id for (run_id,) in self._all(query, fingerprint, State.INCOMPLETE)]

    def begin_attempt(self, run: Run, placement: Placement) -> None:
        """Make what was left unjudged pending again, and take up the replies that have been stored since."""
        with self._db.writing() as db:
            db.execute(
                "UPDATE runs SET placement = ?, progress = NULL WHERE key = ?",
                (placement.model_dump_json(), run.key),
            )
            for table in ("entries", "turn_entries"):
                db.execute(
                    f"""UPDATE {table} SET result = NULL
                    WHERE run = ? AND (SELECT verdict FROM results WHERE key = result) = 'unjudged'""",
                    (run.key,),
                )
            db.execute("DELETE FROM batches WHERE run = ? AND NOT sound", (run.key,))
            _take_up_replies(db, run)

    def set_state(self, run: Run, state: State) -> None:
        with self._db.writing() as db:
            db.execute("UPDATE runs SET state = ? WHERE key = ?", (state, run.key))

    def end(self, run: Run, state: State) -> None:
        """Mark a run complete or cancelled. If two processes do so at once, the first decides."""
        with self._db.writing() as db:
            db.execute("UPDATE runs SET state = ? WHERE key = ? AND state = ?", (state, run.key, State.INCOMPLETE))

    def has_judged(self, run: Run) -> bool:
        """Whether any of the run's entries holds a judge's verdict."""
        query = """SELECT 1 FROM entries e JOIN results r ON r.key = e.result
            WHERE e.run = ? AND e.job NOT NULL AND verdict != 'unjudged' LIMIT 1"""
        return bool(self._all(query, run.key))

    def delete_run(self, run: Run) -> None:
        """Its replies and results stay, for other runs to reuse."""
        with self._db.writing() as db:
            for table in RUN_TABLES:
                db.execute(f"DELETE FROM {table} WHERE run = ?", (run.key,))
            db.execute("DELETE FROM runs WHERE key = ?", (run.key,))

    def save_progress(self, run: Run, progress: Progress) -> None:
        with self._db.writing() as db:
            db.execute("UPDATE runs SET progress = ? WHERE key = ?", (progress.model_dump_json(), run.key))

    def set_toolchains(self, run: Run, toolchains: Mapping[Compiler, Toolchain]) -> list[Toolchain]:
        """A compiler's results never mix toolchains: with another one, the run lets go of them. They stay in the cache.

        Gives the toolchains that were replaced.
        """
        replaced = {name: old for name, old in run.toolchains.items() if toolchains.get(name, old).id != old.id}
        with self._db.writing() as db:
            body = TOOLCHAINS.dump_json({**run.toolchains, **toolchains}).decode()
            db.execute("UPDATE runs SET toolchains = ? WHERE key = ?", (body, run.key))
            lost = [(run.key, place) for place, one in enumerate(run.spec.variants) if one.compiler in replaced]
            for table in ("entries", "turn_entries"):  # a check, whose variant is below 0, goes with the first
                where = "run = ? AND max(variant, 0) = ? AND job NOT NULL"
                db.executemany(f"UPDATE {table} SET job = NULL, result = NULL WHERE {where}", lost)
            db.executemany(
                "DELETE FROM batches WHERE run = ? AND coalesce(json_extract(body, '$.build[0]'), 'gfortran') = ?",
                [(run.key, compiler) for compiler in replaced],
            )
            if replaced:  # a race has one compiler
                db.execute("DELETE FROM timings WHERE run = ?", (run.key,))
        return list(replaced.values())

    def unplanned(self, run: Run, first: int, last: int) -> list[Unplanned]:
        """The entries without a result, of the samples from `first` to `last` that have their text."""
        query = f"""
            SELECT s.seq, e.variant, {SAMPLE} FROM samples s
            CROSS JOIN entries e ON e.run = s.run AND e.seq = s.seq CROSS JOIN texts t ON t.key = s.text
            WHERE s.run = ? AND s.seq BETWEEN ? AND ? AND e.result IS NULL"""
        rows, variants = self._all(query, run.key, first, last), run.spec.variants
        return [Unplanned(seq, variants[variant], sample_of(fields)) for seq, variant, *fields in rows]

    def plan(self, run: Run, entries: Sequence[Planned]) -> tuple[set[str], Counter[Verdict]]:
        """Record programs and jobs. Gives the jobs that have no result yet, and the verdicts of the other entries."""
        wanted, settled, variants = set(), Counter[Verdict](), run.spec.variants
        with self._db.writing() as db:
            for entry in entries:
                known: tuple[int, str] | None
                if entry.result is not None:
                    known = result_key(db, None, entry.result), entry.result.verdict
                else:
                    known = known_result(db, run, str(entry.job), entry.reusable)
                if known:
                    settled[Verdict(known[1])] += 1
                else:
                    wanted.add(str(entry.job))
                db.execute(
                    "UPDATE entries SET program = ?, job = ?, result = ? WHERE run = ? AND seq = ? AND variant = ?",
                    (
                        text_key(db, entry.program),
                        entry.job,
                        known and known[0],
                        run.key,
                        entry.seq,
                        variants.index(entry.variant),
                    ),
                )
        return wanted, settled

    def save_results(self, run: Run, results: Mapping[str, Result]) -> Counter[Verdict]:
        """Gives the verdicts of the entries that this settled. A job's second result changes nothing."""
        settled = Counter[Verdict]()
        waiting = "entries INDEXED BY entries_by_job"
        with self._db.writing() as db:
            for job, result in results.items():
                where = "WHERE run = ? AND job = ? AND result IS NULL"
                if db.execute(f"SELECT 1 FROM {waiting} {where}", (run.key, job)).fetchall():
                    values = (result_key(db, job, result), run.key, job)
                    settled[result.verdict] += db.execute(f"UPDATE {waiting} SET result = ? {where}", values).rowcount
        return settled

    def awaited(self, run: Run) -> list[tuple[int, Sample]]:
        """The samples whose replies have not come."""
        query = f"SELECT s.seq, {SAMPLE.replace('t.body', 'NULL')} FROM samples s WHERE run = ? AND text IS NULL"
        return [(seq, sample_of(fields)) for seq, *fields in self._all(query, run.key)]

    def save_reply(self, request: str, reply: Reply) -> None:
        with self._db.writing() as db:
            thought = reply.reasoning
            reasoning = (text_key(db, thought.text), *thought[1:]) if thought else (None, None, None)
            values = (request, text_key(db, reply.text), *reply[1:6], time.time(), *reasoning)
            db.execute("INSERT OR IGNORE INTO replies VALUES (?,?,?,?,?,?,?,?,?,?,?)", values)

    def take_up_replies(self, run: Run, requests: Mapping[int, str]) -> None:
        """Give samples the stored replies to these requests."""
        with self._db.writing() as db:
            db.executemany(
                """UPDATE samples SET (text, finish_reason, request) =
                    (SELECT text, finish_reason, request FROM replies WHERE request = ?)
                WHERE run = ? AND seq = ?""",
                [(request, run.key, seq) for seq, request in requests.items()],
            )

    def set_max_cost(self, run: Run, dollars: float | None) -> Run:
        if run.spec.generation is None or run.spec.generation.max_cost == dollars:
            return run
        spec = run.spec.but(generation=run.spec.generation.but(max_cost=dollars))
        with self._db.writing() as db:
            db.execute("UPDATE runs SET spec = ? WHERE key = ?", (spec.model_dump_json(), run.key))
        return self.run(run.id)

    def add_inputs(self, run: Run, paths: Iterable[Path]) -> None:
        with self._db.writing() as db:
            db.executemany("INSERT OR IGNORE INTO inputs VALUES (?, ?)", [(run.key, bytes(path)) for path in paths])

    def adopt_replies(self, run: Run, keys: Mapping[str, str]) -> None:
        """Give replies of the first release their new keys as well, once and for all. `keys` maps old to new."""
        columns = "text, finish_reason, prompt_tokens, completion_tokens, cost, seconds, created"
        with self._db.writing() as db:
            copy = f"""INSERT OR IGNORE INTO replies (request, {columns})
                SELECT ?2, {columns} FROM replies WHERE request = ?1"""
            db.executemany(copy, keys.items())
            db.executemany("DELETE FROM old_replies WHERE request = ?", [(old,) for old in keys])
            _take_up_replies(db, run)

    def fail_samples(self, run: Run, seqs: Sequence[int], result: Result) -> None:
        with self._db.writing() as db:
            _fail_samples(db, run, seqs, result)

    def save_timings(
        self, run: Run, timings: Iterable[Timing], failures: Mapping[int, Result], batch: Batch | None = None
    ) -> None:
        """Replace a race's times. `failures`, by sample, become those samples' results, and are never reused."""
        with self._db.writing() as db:
            _drop_times(db, run)
            if batch:
                add_batch(db, run, batch)
            db.executemany(
                "INSERT INTO timings VALUES (?,?,?,?,?)",
                [(run.key, *timing[:3], timing.result.model_dump_json()) for timing in timings],
            )
            for seq, result in failures.items():
                _fail_samples(db, run, [seq], result)

    def save_batch(self, run: Run, batch: Batch, failures: Mapping[tuple[int, int], Result]) -> None:
        """`failures`, by sample and variant, become those entries' results, and are never reused."""
        with self._db.writing() as db:
            add_batch(db, run, batch)
            for entry, result in failures.items():
                update = "UPDATE entries SET result = ? WHERE run = ? AND seq = ? AND variant = ?"
                db.execute(update, (result_key(db, None, result), run.key, *entry))

    def known_toolchain(self, backend: str) -> Toolchain | None:
        found = self._all("SELECT body FROM toolchains WHERE backend = ?", backend)
        return Toolchain.model_validate_json(found[0][0]) if found else None

    def remember_toolchain(self, backend: str, toolchain: Toolchain) -> None:
        with self._db.writing() as db:
            db.execute("INSERT OR REPLACE INTO toolchains VALUES (?, ?)", (backend, toolchain.model_dump_json()))


def _drop_times(db: Connection, run: Run) -> None:
    for table in ("timings", "batches"):
        db.execute(f"DELETE FROM {table} WHERE run = ?", (run.key,))


def _take_up_replies(db: Connection, run: Run) -> None:
    db.execute(
        """UPDATE samples SET (text, finish_reason) =
            (SELECT text, finish_reason FROM replies WHERE request = samples.request)
        WHERE run = ? AND text IS NULL""",
        (run.key,),
    )


def _fail_samples(db: Connection, run: Run, seqs: Sequence[int], result: Result) -> None:
    key = result_key(db, None, result)
    db.executemany("UPDATE entries SET result = ? WHERE run = ? AND seq = ?", [(key, run.key, seq) for seq in seqs])
