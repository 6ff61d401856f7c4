"""Questions to the store. Reports ask nothing else."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, TypeAdapter, ValidationError

from gauntlet_workers.contract import Compiler, Result, Toolchain, Verdict, digest
from gauntlet_workers.errors import InputError, SetupError
from orchestrator.files.home import home
from orchestrator.files.inputs import well_formed
from orchestrator.records.runs import IMPORTED, Detail, Progress, Row, Run, State, Timing, Usage
from orchestrator.records.samples import CUT_OFF, Form, Sample
from orchestrator.records.spec import Placement, RunSpec
from orchestrator.records.timings import Batch
from orchestrator.records.variants import NOT_AVAILABLE, Variant
from orchestrator.store.database import Database
from orchestrator.suites.model import Suite

PAGE = 500
_RUN = "SELECT key, id, name, created, state, spec, placement, toolchains, progress, fingerprint FROM runs"
_ROW = """s.seq, s.model, s.suite, s.task, s.number, e.variant, coalesce(r.verdict, 'unjudged'),
    CASE WHEN r.key IS NULL THEN 'pending' ELSE r.reason END, s.finish_reason"""
_ENTRIES = """FROM samples s CROSS JOIN entries e ON e.run = s.run AND e.seq = s.seq
    LEFT JOIN results r ON r.key = e.result"""
_DETAIL = f"""SELECT {_ROW}, CASE WHEN s.form != 'program' THEN t.body END, p.body, r.body {_ENTRIES}
    LEFT JOIN texts t ON t.key = s.text LEFT JOIN texts p ON p.key = e.program"""
_IN_ORDER = "ORDER BY s.seq, e.variant"
SAMPLE = "s.model, s.suite, s.task, s.number, s.form, t.body, s.finish_reason, s.request"
ALL_TURNS = """(SELECT model, suite, seq, 0 AS round, request FROM samples WHERE run = ?1 UNION ALL
    SELECT model, suite, seq, round, u.request FROM turns u JOIN samples USING (run, seq) WHERE run = ?1)"""
_JSON_COLUMNS = {
    "runs": ("spec", "placement", "toolchains", "progress"),
    "suites": ("body",),
    "results": ("body",),
    "timings": ("body",),
    "batches": ("body",),
    "toolchains": ("body",),
}
TOOLCHAINS = TypeAdapter(dict[Compiler, Toolchain], config=ConfigDict(title="Toolchain", defer_build=True))
_VERDICTS = {str(verdict): verdict for verdict in Verdict}


class Reader:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home()
        self._db = Database(self.folder / "store.sqlite")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def check(self) -> None:
        """Read the whole store, and raise if it is damaged. SQLite checks its structure, but not what a row holds."""
        self._db.check_pages()
        for table, columns in _JSON_COLUMNS.items():
            for column in columns:
                if self._all(f"SELECT 1 FROM {table} WHERE {column} IS NOT NULL AND NOT json_valid({column}) LIMIT 1"):
                    raise self._db.damaged(f"one of its {table} is garbled")
        with self._db.reading() as connection, closing(connection.execute("SELECT digest, body FROM texts")) as texts:
            if not all(isinstance(body, str) and digest(body) == name for name, body in texts):
                raise self._db.damaged("a reply or a program is garbled")

    def runs(self) -> list[Run]:
        """All runs, the newest first."""
        with self._parsing():
            return [_run(row) for row in self._all(f"{_RUN} ORDER BY key DESC")]

    def run(self, which: str) -> Run:
        """The run of that id, else the newest of that name, else the newest of all for `latest`."""
        found = self._all(
            f"{_RUN} WHERE id = ?1 OR name = ?1 OR ?1 = 'latest' ORDER BY id = ?1 DESC, key DESC LIMIT 1",
            well_formed(which),
        )
        if not found:
            raise InputError(f"there is no run {which!r} in {self.folder}. `orchestrator runs` lists them.")
        with self._parsing():
            return _run(found[0])

    def newest_named(self, name: str | None) -> str | None:
        """That run's id."""
        found = self._all("SELECT id FROM runs WHERE name = ? ORDER BY key DESC LIMIT 1", name)
        return str(found[0][0]) if found else None

    def state(self, run: Run) -> State:
        """As it is now: another process may have changed it."""
        return State(self._all("SELECT state FROM runs WHERE key = ?", run.key)[0][0])

    def suites(self, run: Run) -> dict[str, Suite]:
        return {use.name: self.suite(run, use.name) for use in run.spec.suites}

    def suite(self, run: Run, name: str) -> Suite:
        """The suite as it was when the run began."""
        key = next(use.stored_as or use.digest for use in run.spec.suites if use.name == name)
        with self._parsing():
            return Suite.model_validate_json(self._all("SELECT body FROM suites WHERE digest = ?", key)[0][0])

    def rows(self, run: Run) -> list[Row]:
        """Every sample under every variant, without texts, in the run's order."""
        variants = run.spec.variants
        return [
            _row(row, variants) for row in self._all(f"SELECT {_ROW} {_ENTRIES} WHERE s.run = ? {_IN_ORDER}", run.key)
        ]

    def details(self, run: Run, task_id: str | None = None) -> Iterator[Detail]:
        """The same with texts and evidence, for all tasks or for one. It reads a page at a time."""
        query = f"""{_DETAIL}
            WHERE s.run = ?1 AND s.seq >= ?2 AND s.seq < ?2 + {PAGE} AND (?3 IS NULL OR s.task = ?3) {_IN_ORDER}"""
        for start in range(0, self.sample_count(run), PAGE):
            with self._parsing():
                page = _details(self._all(query, run.key, start, task_id), run)
            yield from page

    def details_of(self, run: Run, seqs: Sequence[int]) -> list[Detail]:
        """The same for at most a page of chosen samples."""
        query = f"{_DETAIL} WHERE s.run = ? AND s.seq IN ({','.join('?' * len(seqs))}) {_IN_ORDER}"
        with self._parsing():
            return _details(self._all(query, run.key, *seqs), run)

    def samples(self, run: Run) -> Iterator[tuple[int, Sample]]:
        query = f"""SELECT s.seq, {SAMPLE} FROM samples s LEFT JOIN texts t ON t.key = s.text
            WHERE s.run = ?1 AND s.seq >= ?2 AND s.seq < ?2 + {PAGE} ORDER BY s.seq"""
        for start in range(0, self.sample_count(run), PAGE):
            for seq, *fields in self._all(query, run.key, start):
                yield seq, sample_of(fields)

    def text_keys(self, run: Run) -> dict[int, int]:
        """For each sample that has its text, a number that only equal texts share, in any run."""
        return dict(self._all("SELECT seq, text FROM samples WHERE run = ? AND text NOT NULL", run.key))

    def sample_count(self, run: Run) -> int:
        return int(self._all("SELECT coalesce(max(seq) + 1, 0) FROM samples WHERE run = ?", run.key)[0][0])

    def tally(self, run: Run) -> Counter[Verdict]:
        """How many entries have each verdict. Those still without a result are not counted."""
        query = "SELECT verdict, count(*) FROM entries e JOIN results r ON r.key = e.result WHERE run = ? GROUP BY 1"
        return Counter({Verdict(verdict): count for verdict, count in self._all(query, run.key)})

    def has_unjudged(self, run: Run) -> bool:
        """Whether an entry was left unjudged that another attempt might judge."""
        query = """SELECT 1 FROM {} e JOIN results r ON r.key = e.result
            WHERE run = ? AND verdict = 'unjudged' AND reason IS NOT ? LIMIT 1"""
        return any(self._all(query.format(table), run.key, NOT_AVAILABLE) for table in ("entries", "turn_entries"))

    def usage(self, run: Run) -> list[Usage]:
        query = f"""
            SELECT s.model, count(*), sum(prompt_tokens), sum(completion_tokens),
                CASE WHEN count(cost) = count(*) THEN sum(cost) END, sum(seconds)
            FROM {ALL_TURNS} s JOIN replies USING (request) GROUP BY s.model ORDER BY min(s.seq)"""
        return [Usage(*row) for row in self._all(query, run.key)]

    def timings(self, run: Run) -> list[Timing]:
        rows = self._all(
            "SELECT seq, bound, round, body FROM timings WHERE run = ? ORDER BY round, bound, seq", run.key
        )
        with self._parsing():
            return [Timing(seq, bound, round_, Result.model_validate_json(body)) for seq, bound, round_, body in rows]

    def batches(self, run: Run) -> list[Batch]:
        """The times of its speed tasks, the oldest first."""
        rows = self._all("SELECT body FROM batches WHERE run = ? ORDER BY key", run.key)
        with self._parsing():
            return [Batch.model_validate_json(body) for (body,) in rows]

    def has_old_reply(self, request: str) -> bool:
        """Whether the first release stored it, with no values of variables in its key, and no run has adopted it."""
        return bool(self._all("SELECT 1 FROM old_replies WHERE request = ?", request))

    def has_reply(self, request: str) -> bool:
        return bool(self._all("SELECT 1 FROM replies WHERE request = ?", request))

    def has_whole_reply(self, request: str) -> bool:
        return bool(self._all("SELECT 1 FROM replies WHERE request = ? AND finish_reason IS NOT ?", request, CUT_OFF))

    def spent(self, run: Run) -> float:
        """US dollars, for those of its replies whose cost is known."""
        query = f"SELECT total(cost) FROM replies WHERE request IN (SELECT request FROM {ALL_TURNS})"
        return float(self._all(query, run.key)[0][0])

    def inputs(self, runs: Sequence[Run]) -> list[Path]:
        """The files that they read."""
        rows = (row for run in runs for row in self._all("SELECT path FROM inputs WHERE run = ?", run.key))
        return [Path(os.fsdecode(path)) for (path,) in rows]

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            if error.errors()[0]["type"] in ("json_invalid", "json_type"):
                raise self._db.damaged(f"a stored {error.title} is garbled") from error
            raise SetupError(
                f"the store {self._db.path} holds a {error.title} that this release cannot read. If a newer release "
                "wrote it, upgrade fortran-gauntlet. Otherwise it is damaged: restore it from a backup."
            ) from error

    def _all(self, query: str, *values: object) -> list[Any]:
        with self._db.reading() as connection:
            return connection.execute(query, values).fetchall()


def sample_of(fields: list[Any]) -> Sample:
    model, suite, task, number, form, *rest = fields
    return Sample(model, suite, task, number, Form(form), *rest)


def _row(fields: Any, variants: Sequence[Variant]) -> Row:
    seq, model, suite, task, number, variant, verdict, reason, finish_reason = fields
    return Row(seq, model, suite, task, number, variants[variant], _VERDICTS[verdict], reason, finish_reason)


def _details(found: list[Any], run: Run) -> list[Detail]:
    variants = run.spec.variants
    return [
        Detail(_row(row, variants), reply, program, Result.model_validate_json(body) if body else None)
        for *row, reply, program, body in found
    ]


def _run(fields: Any) -> Run:
    key, run_id, name, created, state, spec, placement, toolchains, progress, fingerprint = fields
    return Run(
        key=key,
        id=run_id,
        name=name,
        created=created,
        state=State(state),
        spec=RunSpec.model_validate_json(spec),
        placement=Placement.model_validate_json(placement),
        toolchains=TOOLCHAINS.validate_json(toolchains) if toolchains else {},
        progress=Progress.model_validate_json(progress) if progress else None,
        imported=fingerprint.startswith(IMPORTED),
    )
