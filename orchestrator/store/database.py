"""The SQLite file: opening it safely, its format, and transactions."""

import fcntl
import logging
import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from gauntlet_workers.errors import SetupError
from orchestrator.store.migrations import MIGRATIONS
from orchestrator.store.sharing import Turns, holder

_APPLICATION_ID = 0x46474E54
_WAIT_SECONDS = 300
_HEADER_BYTES = 100
_log = logging.getLogger("orchestrator.store")
_SIGNS_OF_DAMAGE = re.compile(
    "Could not decode to UTF-8|no such (table|column)|table .* already exists|unsupported file format"
)


class Database:
    """One connection, which threads take turns on.

    It keeps SQLite's rollback journal. A home folder is often on NFS or Lustre, where write-ahead logging corrupts.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            if not path.exists():
                _create(path)
            if (size := path.stat().st_size) < _HEADER_BYTES:  # SQLite would take an empty file for a new store
                raise self.damaged(f"the file is cut short, to {size} bytes")
            self._connection = sqlite3.connect(
                path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        self._turns = Turns(path)
        try:
            self._check_length()
            self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._turns.take():
            self._turns.close()
            self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Fetch all rows before leaving: an open cursor would keep other processes from writing."""
        with self._turns.take(), self._explained():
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

    def check_pages(self) -> None:
        """Raises if any table or index is damaged. It reads the whole file, and writers wait meanwhile."""
        with self.reading() as connection:
            (found,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if found != "ok":
            raise self.damaged(found.splitlines()[-1])

    def damaged(self, evidence: str) -> SetupError:
        return SetupError(
            f"the store {self.path} cannot be used: it is damaged ({evidence}). Restore it from a backup, or copy it "
            "again if it is a copy. To start with no runs, move it aside or point ORCHESTRATOR_HOME elsewhere."
        )

    def _check_length(self) -> None:
        """SQLite notices missing pages, but fills up a last page that is cut short with zeros."""
        with self.reading() as connection:
            try:
                connection.execute("BEGIN")  # so that no other process is in the middle of a page
                connection.execute("PRAGMA schema_version").fetchall()
                (page,) = connection.execute("PRAGMA page_size").fetchone()
                size = self.path.stat().st_size
            finally:
                connection.rollback()
        if size % page:
            raise self.damaged(f"the file is cut short, to {size} bytes")

    def _format(self) -> int:
        with self.reading() as connection:
            version, application, tables = connection.execute(
                "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_user_version, pragma_application_id"
            ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise SetupError(f"{self.path} is another program's database. Point ORCHESTRATOR_HOME elsewhere.")
        if version not in (0, *MIGRATIONS):
            raise SetupError(
                f"{self.path} has format {version}, and this release reads {', '.join(map(str, MIGRATIONS))}. It was "
                "left untouched. Upgrade fortran-gauntlet, or point ORCHESTRATOR_HOME elsewhere."
            )
        return int(version)

    def _migrate(self) -> None:
        if self._format() == max(MIGRATIONS):
            return
        read_only = not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK))
        if read_only:  # an archive, or another user's store: read it through a temporary copy
            with self.reading() as original, closing(original):
                self._connection = sqlite3.connect("", isolation_level=None, check_same_thread=False)
                original.backup(self._connection)
        with self.writing() as connection:
            found = self._format()  # again: another process may have been first
            if 0 < found < max(MIGRATIONS) and not read_only:
                self._keep_copy(Path(f"{self.path}.format-{found}"))
            for version in (version for version in MIGRATIONS if version > found):
                MIGRATIONS[version](connection)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {max(MIGRATIONS)}")
        self._connection.execute(f"PRAGMA query_only = {read_only}")

    def _keep_copy(self, copy: Path) -> None:
        """Through SQLite, since closing any other descriptor of the file would drop our lock on it."""
        draft = Path(f"{copy}.new")
        draft.write_bytes(b"")
        shutil.copymode(self.path, draft)
        with closing(sqlite3.connect(self.path)) as original, closing(sqlite3.connect(draft)) as kept:
            original.backup(kept)
        draft.replace(copy)
        _log.warning("The store is moving to a new format. A copy of it as it was is in %s.", copy)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:  # SQLite's complaint quotes the damage
            raise self.damaged("its list of tables is garbled") from error
        except (sqlite3.DatabaseError, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                who = (
                    holder(self.path) or "another process holds, perhaps on another machine. See that it is not stopped"
                )
                raise SetupError(
                    f"waited {_WAIT_SECONDS} s for the store {self.path}, which {who}. Then `resume`: nothing is lost."
                ) from error
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self.damaged(str(error)) from error
            if _SIGNS_OF_DAMAGE.match(str(error)):
                raise self.damaged(str(error).partition(" with text")[0]) from error
            raise SetupError(
                f"the store {self.path} cannot be used: {error}. What it already holds is unchanged. Free some space "
                "or mend its permissions, then resume; or point ORCHESTRATOR_HOME elsewhere."
            ) from error


def _create(path: Path) -> None:
    """A new store appears with its first page in it, so an empty file is always one that was cut short."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path = path.resolve()
    with Path(f"{path}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if path.exists():  # another process was first
            return
        new = Path(f"{path}.new")
        for left_over in (new, Path(f"{path}-journal")):  # a removed store's journal would be played into this one
            left_over.unlink(missing_ok=True)
        with closing(sqlite3.connect(new, isolation_level=None)) as connection:
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        new.rename(path)
