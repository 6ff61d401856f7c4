"""The conversations of repair rounds. First tries stay in `samples` and `entries`, where no later turn is seen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from gauntlet_workers.contract import Result, Verdict
from orchestrator.generation.reply import Reasoning
from orchestrator.records.runs import Row, Run
from orchestrator.records.samples import Form
from orchestrator.records.turns import RoundUsage, Turn, TurnEntry
from orchestrator.store.reader import ALL_TURNS, SAMPLE, Reader, sample_of
from orchestrator.store.statements import known_result, result_key, text_key
from orchestrator.store.writer import Store


class TurnReader:
    def __init__(self, store: Reader, run: Run) -> None:
        self._store, self._run, self._all = store, run, store._all

    def conversation(self, seq: int) -> list[Turn]:
        """The sample's turns, from its first try on."""
        where = self._run.key, seq
        query = f"SELECT {SAMPLE} FROM samples s LEFT JOIN texts t ON t.key = s.text WHERE run = ? AND seq = ?"
        first = sample_of(self._all(query, *where)[0])
        programs, results = defaultdict[int, dict[int, str | None]](dict), defaultdict[int, dict[int, Result]](dict)
        query = """SELECT round, variant, p.body, r.body FROM turn_entries e LEFT JOIN texts p ON p.key = e.program
            JOIN results r ON r.key = e.result WHERE run = ? AND seq = ?"""
        with self._store._parsing():
            for number, variant, program, body in self._all(query, *where):
                programs[number][variant], results[number][variant] = program, Result.model_validate_json(body)
        turns = [Turn(0, None, first, programs[0], results[0])]
        query = """SELECT round, m.body, t.body, finish_reason, request FROM turns u JOIN texts m ON m.key = u.message
            LEFT JOIN texts t ON t.key = u.text WHERE run = ? AND seq = ? ORDER BY round"""
        for number, message, text, finish_reason, request in self._all(query, *where):
            sample = first._replace(form=Form.REPLY, text=text, finish_reason=finish_reason, request=request)
            turns.append(Turn(number, message, sample, programs[number], results[number]))
        return turns

    def asked_again(self) -> set[int]:
        return {seq for (seq,) in self._all("SELECT DISTINCT seq FROM turns WHERE run = ?", self._run.key)}

    def rows(self) -> list[tuple[int, Row]]:
        """Every further turn under every variant, with its round, in the order of the conversations."""
        query = """SELECT u.round, s.seq, s.model, s.suite, s.task, s.number, coalesce(r.verdict, 'unjudged'),
                CASE WHEN r.key IS NULL THEN 'pending' ELSE r.reason END, u.finish_reason
            FROM turns u JOIN samples s USING (run, seq)
            LEFT JOIN turn_entries e ON (e.run, e.seq, e.round, e.variant) = (u.run, u.seq, u.round, ?2)
            LEFT JOIN results r ON r.key = e.result WHERE u.run = ?1 ORDER BY u.seq, u.round"""
        return [
            (number, Row(seq, model, suite, task, sample, variant, Verdict(verdict), reason, finish))
            for place, variant in enumerate(self._run.spec.variants)
            for number, seq, model, suite, task, sample, verdict, reason, finish in self._all(
                query, self._run.key, place
            )
        ]

    def usage(self) -> list[RoundUsage]:
        query = f"""SELECT model, suite, round, count(*), sum(prompt_tokens), sum(completion_tokens),
                CASE WHEN count(cost) = count(*) THEN sum(cost) END
            FROM {ALL_TURNS} JOIN replies USING (request) GROUP BY model, suite, round"""
        return [RoundUsage(*row) for row in self._all(query, self._run.key)]

    def reasoning(self, seq: int, number: int) -> Reasoning | None:
        """Of a sample's reply in one round."""
        turn = "turns WHERE round = ?3 AND" if number else "samples WHERE ?3 = 0 AND"
        query = f"""SELECT t.body, reasoning_tokens, reasoning_estimated FROM replies JOIN texts t ON t.key = reasoning
            WHERE request = (SELECT request FROM {turn} run = ?1 AND seq = ?2)"""
        found = self._all(query, self._run.key, seq, number)
        return Reasoning(found[0][0], found[0][1], bool(found[0][2])) if found else None


class TurnStore(TurnReader):
    """Each method is one transaction."""

    def __init__(self, store: Store, run: Run) -> None:
        super().__init__(store, run)
        self._writing = store._db.writing

    def add_turn(self, seq: int, number: int, failure: str, message: str) -> None:
        """A `failure` keeps the words that it was first told in. What a faulty program prints may differ from one run
        to the next, and other words would be another request to pay for."""
        with self._writing() as db:
            if not db.execute("SELECT 1 FROM feedback WHERE failure = ?", (failure,)).fetchall():
                db.execute("INSERT INTO feedback VALUES (?, ?)", (failure, text_key(db, message)))
            db.execute(
                "INSERT INTO turns (run, seq, round, message) SELECT ?, ?, ?, text FROM feedback WHERE failure = ?",
                (self._run.key, seq, number, failure),
            )

    def drop_turn(self, seq: int, number: int) -> None:
        with self._writing() as db:
            for table in ("turns", "turn_entries"):
                db.execute(f"DELETE FROM {table} WHERE run = ? AND seq = ? AND round = ?", (self._run.key, seq, number))

    def take_up_reply(self, seq: int, number: int, request: str) -> None:
        with self._writing() as db:
            db.execute(
                """UPDATE turns SET (text, finish_reason, request) =
                    (SELECT text, finish_reason, request FROM replies WHERE request = ?)
                WHERE run = ? AND seq = ? AND round = ?""",
                (request, self._run.key, seq, number),
            )

    def plan(self, entries: Sequence[TurnEntry]) -> set[str]:
        """Gives the jobs that have no result yet."""
        wanted = set()
        with self._writing() as db:
            for entry in entries:
                result = result_key(db, None, entry.result) if entry.result else self._known(db, entry)
                if result is None:
                    wanted.add(str(entry.job))
                program = None if entry.program is None else text_key(db, entry.program)
                values = (self._run.key, *entry[:3], program, entry.job, result)
                db.execute("INSERT OR REPLACE INTO turn_entries VALUES (?,?,?,?,?,?,?)", values)
        return wanted

    def save_results(self, results: Mapping[str, Result]) -> None:
        waiting, where = "turn_entries INDEXED BY turn_entries_by_job", "WHERE run = ? AND job = ? AND result IS NULL"
        with self._writing() as db:
            for job, result in results.items():
                if db.execute(f"SELECT 1 FROM {waiting} {where}", (self._run.key, job)).fetchall():
                    db.execute(
                        f"UPDATE {waiting} SET result = ? {where}", (result_key(db, job, result), self._run.key, job)
                    )

    def _known(self, db: Connection, entry: TurnEntry) -> int | None:
        job = str(entry.job)
        query = """SELECT result FROM turn_entries INDEXED BY turn_entries_by_job
            WHERE run = ? AND job = ? AND result NOT NULL LIMIT 1"""
        found = db.execute(query, (self._run.key, job)).fetchone() or known_result(db, self._run, job, entry.reusable)
        return int(found[0]) if found else None
