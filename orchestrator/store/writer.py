"""Changes to the store. Each method is one transaction."""

import secrets
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from gauntlet_workers.contract import Compiler, Result, Toolchain
from orchestrator.generation.reply import Reply
from orchestrator.records.episodes import Effect, Episode, Turn
from orchestrator.records.runs import FeedbackCheck, Planned, Progress, Run, State
from orchestrator.records.samples import Sample
from orchestrator.records.spec import Placement, RunSpec
from orchestrator.records.timings import Batch
from orchestrator.store import statements
from orchestrator.store.reader import TOOLCHAINS, Reader
from orchestrator.store.statements import result_key, text_key
from orchestrator.suites.model import Suite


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
            db.execute(
                "INSERT INTO runs (id, name, created, fingerprint, state, spec, placement) VALUES (?,?,?,?,?,?,'{}')",
                (run_id, name, time.time(), fingerprint, State.INCOMPLETE, spec.model_dump_json()),
            )
            run = self.run(run_id)
            for suite in suites:
                statements.add_suite(db, suite)
            for seq, sample in enumerate(samples):
                db.execute("INSERT INTO samples VALUES (?,?,?,?,?,?,?)", (run.key, seq, *sample[:5]))
                reply = text_key(db, sample.text), *sample[6:]
                db.execute("INSERT INTO tries VALUES (?,?,0,NULL,?,?,?)", (run.key, seq, *reply))
            statements.add_entries(db, run)
        return run

    def unfinished(self, name: str | None, fingerprint: str) -> list[Run]:
        query = "SELECT id FROM runs WHERE name IS ? AND fingerprint = ? AND state = ? ORDER BY key DESC"
        return [self.run(run_id) for (run_id,) in self._all(query, name, fingerprint, State.INCOMPLETE)]

    def begin_attempt(self, run: Run, placement: Placement) -> None:
        """Make what was left unjudged pending again, and take up the replies that have been stored since."""
        with self._db.writing() as db:
            db.execute(
                "UPDATE runs SET placement = ?, progress = NULL WHERE key = ?",
                (placement.model_dump_json(), run.key),
            )
            for statement in (
                """UPDATE entries SET result = NULL
                WHERE run = ? AND (SELECT verdict FROM results WHERE key = result) = 'unjudged'""",
                "DELETE FROM batches WHERE run = ? AND NOT sound",
                """UPDATE tries SET (text, finish_reason) =
                    (SELECT text, finish_reason FROM replies WHERE request = tries.request)
                WHERE run = ? AND text IS NULL""",
            ):
                db.execute(statement, (run.key,))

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
            statements.remove_run(db, run)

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
            where = "run = ? AND max(variant, 0) = ? AND job NOT NULL"  # a check goes with the first variant
            db.executemany(f"UPDATE entries SET job = NULL, result = NULL WHERE {where}", lost)
            db.executemany(
                "DELETE FROM batches WHERE run = ? AND coalesce(json_extract(body, '$.build[0]'), 'gfortran') = ?",
                [(run.key, compiler) for compiler in replaced],
            )
        return list(replaced.values())

    def pending(self, run: Run, answered: bool) -> set[int]:
        """The samples whose first tries lack a result, and either have their replies or not."""
        query = """SELECT seq FROM tries JOIN entries USING (run, seq, round)
            WHERE run = ? AND round = 0 AND result IS NULL AND (text NOT NULL) = ?"""
        return {seq for (seq,) in self._all(query, run.key, answered)}

    def plan(self, run: Run, entries: Iterable[Planned]) -> set[str]:
        """Record programs and jobs. Gives the jobs that have no result yet."""
        wanted, places = set(), {variant: place for place, variant in enumerate(run.spec.variants)}
        with self._db.writing() as db:
            for seq, variant, program, job, result, reusable, number in entries:
                known = result_key(db, None, result) if result else statements.known_result(db, run, str(job), reusable)
                if known is None:
                    wanted.add(str(job))
                place = variant if isinstance(variant, FeedbackCheck) else places[variant]
                values = (run.key, seq, number, place, text_key(db, program), job, known)
                db.execute("INSERT OR REPLACE INTO entries VALUES (?,?,?,?,?,?,?)", values)
        return wanted

    def save_results(self, run: Run, results: Mapping[str, Result]) -> None:
        """A job's second result changes nothing."""
        waiting, where = "entries INDEXED BY entries_by_job", "WHERE run = ? AND job = ? AND result IS NULL"
        with self._db.writing() as db:
            for job, result in results.items():
                if db.execute(f"SELECT 1 FROM {waiting} {where}", (run.key, job)).fetchall():
                    db.execute(f"UPDATE {waiting} SET result = ? {where}", (result_key(db, job, result), run.key, job))

    def add_try(self, run: Run, seq: int, number: int, failure: str, message: str) -> None:
        """A `failure` keeps the words that it was first told in. What a faulty program prints may differ from one run
        to the next, and other words would be another request to pay for."""
        with self._db.writing() as db:
            if not db.execute("SELECT 1 FROM feedback WHERE failure = ?", (failure,)).fetchall():
                db.execute("INSERT INTO feedback VALUES (?, ?)", (failure, text_key(db, message)))
            insert = "INSERT INTO tries (run, seq, round, message) SELECT ?, ?, ?, text FROM feedback WHERE failure = ?"
            db.execute(insert, (run.key, seq, number, failure))
            statements.add_entries(db, run, f"seq = {seq}")

    def drop_try(self, run: Run, seq: int, number: int) -> None:
        with self._db.writing() as db:
            for table in ("tries", "entries"):
                db.execute(f"DELETE FROM {table} WHERE run = ? AND seq = ? AND round = ?", (run.key, seq, number))

    def save_reply(self, request: str, reply: Reply) -> None:
        with self._db.writing() as db:
            statements.add_reply(db, request, reply)

    def save_turn(
        self, episode: str, earlier: Sequence[Turn], turn: Turn, request: str, workspace: str, effect: Effect
    ) -> None:
        """The `earlier` turns are stored too, if they are only the prompt."""
        with self._db.writing() as db:
            if all(one.role != "assistant" for one in earlier):
                statements.add_turns(db, episode, earlier)
            texts = (statements.record_key(db, record) for record in (turn, effect))
            values = episode, len(earlier), request, workspace, *texts
            db.execute("INSERT OR REPLACE INTO turns VALUES (?,?,?,?,?,?)", values)

    def add_episodes(self, episodes: Mapping[str, Episode]) -> None:
        """Those of agents that ran elsewhere."""
        with self._db.writing() as db:
            for key, (reply, turns) in episodes.items():
                statements.add_reply(db, key, reply)
                statements.add_turns(db, key, turns)

    def take_up_reply(self, run: Run, seq: int, number: int, request: str) -> None:
        """Give a try the stored reply to that request."""
        with self._db.writing() as db:
            db.execute(
                """UPDATE tries SET (text, finish_reason, request) =
                    (SELECT text, finish_reason, request FROM replies WHERE request = ?)
                WHERE run = ? AND seq = ? AND round = ?""",
                (request, run.key, seq, number),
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

    def save_batch(self, run: Run, batch: Batch, failures: Mapping[tuple[int, int], Result]) -> None:
        """`failures`, by sample and variant, become those entries' results, and are never reused."""
        with self._db.writing() as db:
            if run.spec.race:
                db.execute("DELETE FROM batches WHERE run = ?", (run.key,))
            statements.add_batch(db, run, batch)
            for entry, result in failures.items():
                update = "UPDATE entries SET result = ? WHERE run = ? AND seq = ? AND round = 0 AND variant = ?"
                db.execute(update, (result_key(db, None, result), run.key, *entry))

    def toolchain(self, key: str, probe: Callable[[], Toolchain]) -> Toolchain:
        """With the toolchain remembered, a run whose results are all cached starts no container."""
        if found := self._all("SELECT body FROM toolchains WHERE backend = ?", key):
            return Toolchain.model_validate_json(found[0][0])
        toolchain = probe()
        with self._db.writing() as db:
            db.execute("INSERT OR REPLACE INTO toolchains VALUES (?, ?)", (key, toolchain.model_dump_json()))
        return toolchain
