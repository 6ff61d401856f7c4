"""The SQLite file: opening it safely, its format, and transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gauntlet_workers.errors import SetupError

# Format N is what the first N scripts make. A released script never changes: a new format appends one.
MIGRATIONS = (
    """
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
    """,
)
_APPLICATION_ID = 0x46474E54
_WAIT_SECONDS = 300


class Database:
    """One connection, which threads take turns on.

    It keeps SQLite's rollback journal. A home folder is often on NFS or Lustre, where write-ahead logging corrupts.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._turn = threading.RLock()
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Fetch all rows before leaving: an open cursor would keep other processes from writing."""
        with self._turn, self._explained():
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of it reaches the disk, or none of it."""
        with self.reading() as connection:
            try:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
                connection.execute("COMMIT")
            finally:
                connection.rollback()

    def _format(self) -> int:
        with self.reading() as connection:
            version, application, tables = connection.execute(
                "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_user_version, pragma_application_id"
            ).fetchone()
        if version > len(MIGRATIONS):
            raise SetupError(
                f"{self.path} has format {version}, and this release reads up to {len(MIGRATIONS)}. It was left "
                "untouched. Upgrade fortran-gauntlet, or point ORCHESTRATOR_HOME elsewhere."
            )
        if tables and application != _APPLICATION_ID:
            raise SetupError(f"{self.path} is another program's database. Point ORCHESTRATOR_HOME elsewhere.")
        return int(version)

    def _migrate(self) -> None:
        if self._format() == len(MIGRATIONS):
            return
        with self.writing() as connection:
            for script in MIGRATIONS[self._format() :]:  # read again: another process may have been first
                for statement in script.split(";"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise SetupError(
                f"the store {self.path} cannot be used: {error}. What it already holds is unchanged. Free some space "
                "or mend its permissions, then resume; or point ORCHESTRATOR_HOME elsewhere."
            ) from error
