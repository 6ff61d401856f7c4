"""Steps that several kinds of change to the store share. Each runs inside its caller's transaction."""

from sqlite3 import Connection

from gauntlet_workers.contract import Result, digest
from orchestrator.records.runs import Run
from orchestrator.records.timings import Batch


def text_key(db: Connection, text: str) -> int:
    name = digest(text)
    found = db.execute("SELECT key FROM texts WHERE digest = ?", (name,)).fetchone()
    return int(found[0] if found else db.execute("INSERT INTO texts VALUES (NULL, ?, ?)", (name, text)).lastrowid or 0)


def result_key(db: Connection, job: str | None, result: Result) -> int:
    values = (job, result.verdict, result.reason, result.model_dump_json(exclude_defaults=True))
    return db.execute("INSERT INTO results VALUES (NULL, ?, ?, ?, ?)", values).lastrowid or 0


def add_batch(db: Connection, run: Run, batch: Batch) -> None:
    values = (run.key, batch.baseline.failure is None, batch.model_dump_json(exclude_defaults=True))
    db.execute("INSERT INTO batches VALUES (NULL, ?, ?, ?)", values)


def known_result(db: Connection, run: Run, job: str, reusable: bool) -> tuple[int, str] | None:
    """The job's result in this run, else the newest from any run that may be reused."""
    found: tuple[int, str] | None = db.execute(
        """SELECT key, verdict FROM entries INDEXED BY entries_by_job JOIN results ON key = result
        WHERE run = ? AND entries.job = ? AND results.job = entries.job LIMIT 1""",
        (run.key, job),
    ).fetchone()
    if found is None and reusable and not run.spec.no_cache:
        # A timeout depends on the machine's speed, which a job's id does not hold.
        query = """SELECT key, verdict FROM results WHERE job = ? AND verdict NOT IN ('unjudged', 'timeout')
            ORDER BY key DESC LIMIT 1"""
        found = db.execute(query, (job,)).fetchone()
    return found
