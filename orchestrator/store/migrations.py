"""The store's formats. Format N is what the first N migrations make, and all that are due run in one transaction.

A released migration never changes. It uses plain SQL and JSON, since the models of records go on changing.
"""

import json
from collections.abc import Callable
from sqlite3 import Connection

_FORMAT_1 = """
    CREATE TABLE runs (
        key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT, created REAL NOT NULL, fingerprint TEXT NOT NULL,
        state TEXT NOT NULL, spec TEXT NOT NULL, placement TEXT NOT NULL, toolchain TEXT, progress TEXT
    );
    CREATE TABLE suites (digest TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE texts (key INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, body TEXT NOT NULL);
    CREATE TABLE replies (
        request TEXT PRIMARY KEY, text INTEGER NOT NULL, finish_reason TEXT, prompt_tokens INTEGER,
        completion_tokens INTEGER, cost REAL, seconds REAL NOT NULL, created REAL NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE samples (
        run INTEGER NOT NULL, seq INTEGER NOT NULL, model TEXT NOT NULL, suite TEXT NOT NULL, task TEXT NOT NULL,
        number INTEGER NOT NULL, form TEXT NOT NULL, text INTEGER, finish_reason TEXT, request TEXT,
        PRIMARY KEY (run, seq)
    ) WITHOUT ROWID;
    CREATE TABLE entries (
        run INTEGER NOT NULL, seq INTEGER NOT NULL, extraction TEXT NOT NULL, program INTEGER, job TEXT, result INTEGER,
        PRIMARY KEY (run, seq, extraction)
    ) WITHOUT ROWID;
    CREATE INDEX entries_by_job ON entries (run, job) WHERE job IS NOT NULL;
    CREATE TABLE results (
        key INTEGER PRIMARY KEY, job TEXT, verdict TEXT NOT NULL, reason TEXT, body TEXT NOT NULL
    );
    CREATE INDEX results_by_job ON results (job) WHERE job IS NOT NULL;
    CREATE TABLE timings (
        run INTEGER NOT NULL, seq INTEGER NOT NULL, bound INTEGER NOT NULL, round INTEGER NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (run, seq, bound, round)
    ) WITHOUT ROWID;
    CREATE TABLE toolchains (backend TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID
    """


def _format_1(db: Connection) -> None:
    for statement in _FORMAT_1.split(";"):  # `executescript` would commit
        db.execute(statement)


def _format_2(db: Connection) -> None:
    """An entry is keyed by the position of its variant, and one that failed a timed run holds that failure.

    `old_replies` lists those whose keys leave out the environment's values, until a run adopts them for its own.
    """
    db.execute("CREATE TABLE old_replies (request TEXT PRIMARY KEY) WITHOUT ROWID")
    db.execute("INSERT INTO old_replies SELECT request FROM replies")
    db.execute("ALTER TABLE entries RENAME TO old_entries")
    db.execute(
        """CREATE TABLE entries (
            run INTEGER NOT NULL, seq INTEGER NOT NULL, variant INTEGER NOT NULL, program INTEGER, job TEXT,
            result INTEGER, PRIMARY KEY (run, seq, variant)
        ) WITHOUT ROWID"""
    )
    for run, text in db.execute("SELECT key, spec FROM runs").fetchall():
        spec = json.loads(text)
        db.executemany(
            """INSERT INTO entries
            SELECT run, seq, ?, program, job, result FROM old_entries WHERE run = ? AND extraction = ?""",
            [(variant, run, extraction) for variant, extraction in enumerate(spec["extractions"])],
        )
        if race := spec["race"]:
            _record_timed_failures(db, run, dict(zip(race["bounds"], race["answers"], strict=True)))
    db.execute("DROP TABLE old_entries")
    db.execute("CREATE INDEX entries_by_job ON entries (run, job) WHERE job IS NOT NULL")


def _record_timed_failures(db: Connection, run: int, answers: dict[int, int]) -> None:
    query = "SELECT seq, bound, body FROM timings WHERE run = ? ORDER BY round, bound"
    passed = "run = ? AND seq = ? AND (SELECT verdict FROM results WHERE key = result) = 'passed'"
    for seq, bound, body in db.execute(query, (run,)).fetchall():
        result = json.loads(body)
        if result["verdict"] != "passed" and db.execute(f"SELECT 1 FROM entries WHERE {passed}", (run, seq)).fetchall():
            message = f"In a timed run at {bound}, where the answer is {answers[bound]}.\n{result['message']}".strip()
            values = (result["verdict"], result["reason"], json.dumps(result | {"message": message, "test": None}))
            key = db.execute("INSERT INTO results VALUES (NULL, NULL, ?, ?, ?)", values).lastrowid
            db.execute(f"UPDATE entries SET result = ? WHERE {passed}", (key, run, seq))


def _format_3(db: Connection) -> None:
    """The times of speed tasks. A batch is not `sound` if its baseline failed."""
    db.execute(
        """CREATE TABLE batches (
            key INTEGER PRIMARY KEY, run INTEGER NOT NULL, sound INTEGER NOT NULL, body TEXT NOT NULL
        )"""
    )
    db.execute("CREATE INDEX batches_by_run ON batches (run)")


def _format_4(db: Connection) -> None:
    """A run has a toolchain for each of its compilers."""
    db.execute("ALTER TABLE runs RENAME COLUMN toolchain TO toolchains")
    db.execute("""UPDATE runs SET toolchains = '{"gfortran":' || toolchains || '}'""")


_FORMAT_5 = """
    ALTER TABLE replies ADD COLUMN reasoning INTEGER;
    ALTER TABLE replies ADD COLUMN reasoning_tokens INTEGER;
    ALTER TABLE replies ADD COLUMN reasoning_estimated INTEGER;
    CREATE TABLE turns (
        run INTEGER NOT NULL, seq INTEGER NOT NULL, round INTEGER NOT NULL, message INTEGER NOT NULL, text INTEGER,
        finish_reason TEXT, request TEXT, PRIMARY KEY (run, seq, round)
    ) WITHOUT ROWID;
    CREATE TABLE turn_entries (
        run INTEGER NOT NULL, seq INTEGER NOT NULL, round INTEGER NOT NULL, variant INTEGER NOT NULL, program INTEGER,
        job TEXT, result INTEGER, PRIMARY KEY (run, seq, round, variant)
    ) WITHOUT ROWID;
    CREATE INDEX turn_entries_by_job ON turn_entries (run, job) WHERE job IS NOT NULL;
    CREATE TABLE feedback (failure TEXT PRIMARY KEY, text INTEGER NOT NULL) WITHOUT ROWID
    """


def _format_5(db: Connection) -> None:
    """Replies keep their reasoning, and a sample may have further turns, which are laid out like samples and entries.

    A variant below 0 is a check that decides whether to ask again. Round 0, the first try, has only those here.
    `feedback` is a cache: how each failure was first put into words.
    """
    for statement in _FORMAT_5.split(";"):
        db.execute(statement)


def _format_6(db: Connection) -> None:
    """The files that each run read, which no output may overwrite."""
    db.execute("CREATE TABLE inputs (run INTEGER NOT NULL, path BLOB NOT NULL, PRIMARY KEY (run, path)) WITHOUT ROWID")


MIGRATIONS: tuple[Callable[[Connection], None], ...] = (
    _format_1,
    _format_2,
    _format_3,
    _format_4,
    _format_5,
    _format_6,
)
