"""Steps that several kinds of change to the store share. Each runs inside its caller's transaction."""

import time
from collections.abc import Sequence
from sqlite3 import Connection

from gauntlet_workers.contract import Frozen, Result, digest
from orchestrator.generation.reply import Reply
from orchestrator.records.episodes import Turn
from orchestrator.records.runs import Run
from orchestrator.records.timings import Batch
from orchestrator.suites.model import Suite

RUN_TABLES = ("inputs", "batches", "entries", "tries", "samples")
"""Those whose every row belongs to one run."""


def text_key(db: Connection, text: str | None) -> int | None:
    if text is None:
        return None
    name = digest(text)
    found = db.execute("SELECT key FROM texts WHERE digest = ?", (name,)).fetchone()
    return int(found[0] if found else db.execute("INSERT INTO texts VALUES (NULL, ?, ?)", (name, text)).lastrowid or 0)


def result_key(db: Connection, job: str | None, result: Result) -> int:
    values = (job, result.verdict, result.reason, result.model_dump_json(exclude_defaults=True))
    return db.execute("INSERT INTO results VALUES (NULL, ?, ?, ?, ?)", values).lastrowid or 0


def add_suite(db: Connection, suite: Suite) -> None:
    db.execute("INSERT OR IGNORE INTO suites VALUES (?, ?)", (suite.key, suite.as_json().decode()))


def add_entries(db: Connection, run: Run, which: str = "1") -> None:
    """A pending one under each variant, for those tries that lack it."""
    insert = "INSERT OR IGNORE INTO entries (run, seq, round, variant) SELECT run, seq, round, ? FROM tries"
    db.executemany(f"{insert} WHERE run = ? AND {which}", [(n, run.key) for n in range(len(run.spec.variants))])


def add_reply(db: Connection, request: str, reply: Reply) -> None:
    thought, *counted = reply.reasoning or (None, None, None)
    values = (request, text_key(db, reply.text), *reply[1:6], time.time(), text_key(db, thought), *counted)
    db.execute("INSERT OR IGNORE INTO replies VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", (*values, *reply[7:]))


def add_turns(db: Connection, episode: str, turns: Sequence[Turn]) -> None:
    """The first ones, which no request and no workspace goes with."""
    for number, turn in enumerate(turns):
        values = episode, number, record_key(db, turn)
        db.execute("INSERT OR IGNORE INTO turns (episode, number, body) VALUES (?,?,?)", values)


def record_key(db: Connection, record: Frozen) -> int | None:
    return text_key(db, record.model_dump_json(exclude_defaults=True))


def add_batch(db: Connection, run: Run, batch: Batch) -> None:
    values = (run.key, batch.baseline.failure is None, batch.model_dump_json(exclude_defaults=True))
    db.execute("INSERT INTO batches VALUES (NULL, ?, ?, ?)", values)


def remove_run(db: Connection, run: Run) -> None:
    for table in (*RUN_TABLES, "runs"):
        db.execute(f"DELETE FROM {table} WHERE {'key' if table == 'runs' else 'run'} = ?", (run.key,))


def known_result(db: Connection, run: Run, job: str, reusable: bool) -> int | None:
    """The job's result in this run, else the newest from any run that may be reused."""
    found = db.execute(
        """SELECT key FROM entries INDEXED BY entries_by_job JOIN results ON key = result
        WHERE run = ? AND entries.job = ? AND results.job = entries.job LIMIT 1""",
        (run.key, job),
    ).fetchone()
    if found is None and reusable and not run.spec.no_cache:
        # A timeout depends on the machine's speed, which a job's id does not hold.
        query = """SELECT key FROM results WHERE job = ? AND verdict NOT IN ('unjudged', 'timeout')
            ORDER BY key DESC LIMIT 1"""
        found = db.execute(query, (job,)).fetchone()
    return int(found[0]) if found else None
