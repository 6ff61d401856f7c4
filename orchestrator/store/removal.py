"""Taking runs out of the store, with all that only they use."""

from collections.abc import Sequence
from typing import NamedTuple

from gauntlet_workers.errors import SetupError
from orchestrator.records.runs import IMPORTED, Run
from orchestrator.store.statements import remove_run
from orchestrator.store.writer import Store

# The columns that hold the keys of shared rows.
TEXT_USERS: tuple[str, ...] = (
    "tries.message",
    "tries.text",
    "entries.program",
    "replies.text",
    "replies.reasoning",
    "feedback.text",
)
TEXT_USERS += ("turns.body", "turns.effect")
RESULT_USERS = ("entries.result",)
REPLY_USERS = ("tries.request",)


class PaidReplies(NamedTuple):
    """Those that a model gave to some runs, and that no other run uses."""

    number: int
    cost: float | None  # of those whose cost is known


class Removal(Store):
    def paid_replies(self, runs: Sequence[Run]) -> PaidReplies:
        query = f"SELECT count(*), sum(cost) FROM replies WHERE {_only_in(runs, 'request', REPLY_USERS)}"
        return PaidReplies(*self._all(f"{query} AND request NOT LIKE ?", f"{IMPORTED}%")[0])

    def remove(self, runs: Sequence[Run], replies: bool) -> None:
        """All of them or none. Imported replies answer no request, so they always go with their last run."""
        with self._db.writing() as db:
            if replies:
                episodes = _only_in(runs, "episode", REPLY_USERS)
                asked = "SELECT request FROM turns WHERE"
                steps = f"{asked} {episodes} EXCEPT {asked} NOT ({episodes})"
                db.execute(
                    f"DELETE FROM replies WHERE {_only_in(runs, 'request', REPLY_USERS)} OR request IN ({steps})"
                )
                db.execute(f"DELETE FROM turns WHERE {episodes}")
                # A kept reply to a repair message is found again only through that message's wording.
                db.execute(f"DELETE FROM feedback WHERE {_only_in(runs, 'text', ['tries.message'])}")
            for run in runs:
                remove_run(db, run)
            for table, key in (("replies", "request"), ("turns", "episode")):
                unused = f"{key} LIKE ? AND {key} NOT IN {_values(REPLY_USERS)}"
                db.execute(f"DELETE FROM {table} WHERE {unused}", (f"{IMPORTED}%",))
            db.execute(f"DELETE FROM results WHERE key NOT IN {_values(RESULT_USERS)}")
            db.execute(f"DELETE FROM texts WHERE key NOT IN {_values(TEXT_USERS)}")
            db.execute(
                """DELETE FROM suites WHERE digest NOT IN
                    (SELECT coalesce(json_extract(value, '$.stored_as'), json_extract(value, '$.digest'))
                    FROM runs, json_each(spec, '$.suites'))"""
            )

    def size(self) -> int:
        return self._db.path.stat().st_size

    def shrink(self) -> bool:
        """Give free pages back to the disk. False if there is no room for the copy that this takes."""
        try:
            with self._db.reading() as db:
                db.execute("VACUUM")
        except SetupError:
            self._db.check_pages()  # damage is not to pass for a full disk
            return False
        return True


def _keys(runs: Sequence[Run]) -> str:
    return f"({','.join(str(run.key) for run in runs)})"


def _values(columns: Sequence[str], condition: str = "1") -> str:
    """Without NULL, which would make NOT IN false for every row."""
    parts = [f"SELECT {one} FROM {one.partition('.')[0]} WHERE {one} NOT NULL AND {condition}" for one in columns]
    return f"({' UNION ALL '.join(parts)})"


def _only_in(runs: Sequence[Run], column: str, users: Sequence[str]) -> str:
    ours, others = (_values(users, f"run {word} {_keys(runs)}") for word in ("IN", "NOT IN"))
    return f"{column} IN {ours} AND {column} NOT IN {others}"
