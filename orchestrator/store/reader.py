"""Questions to the store. Reports ask nothing else."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, TypeAdapter, ValidationError

from gauntlet_workers.contract import Compiler, Result, Toolchain, Verdict, digest
from gauntlet_workers.errors import InputError, SetupError
from orchestrator.files.home import home
from orchestrator.files.inputs import well_formed
from orchestrator.generation.reply import Ending, Reasoning, Reply
from orchestrator.records.episodes import Effect, Turn
from orchestrator.records.runs import IMPORTED, Detail, FeedbackCheck, Progress, Row, Run, State, Try, Usage
from orchestrator.records.samples import CUT_OFF, Form, Sample
from orchestrator.records.spec import Placement, RunSpec
from orchestrator.records.timings import Batch
from orchestrator.records.variants import NOT_AVAILABLE
from orchestrator.store.database import Database
from orchestrator.suites.model import Suite

PAGE = 250
_RUN = "SELECT key, id, name, created, state, spec, placement, toolchains, progress, fingerprint FROM runs"
_TRIES = "samples s CROSS JOIN tries u USING (run, seq)"
_BODY = "(SELECT body FROM texts WHERE key = {})".format
_REPLY = f"""prompt_tokens, completion_tokens, cost, seconds, {_BODY("reasoning")}, reasoning_tokens,
    reasoning_estimated, cached_tokens, calls, steps, ending"""
# A run's replies. Those within an episode count until it has a reply of its own.
_PAID = f"""SELECT model, suite, seq, round, 1 AS whole, r.* FROM {_TRIES} JOIN replies r USING (request)
    WHERE run = :run
    UNION ALL SELECT model, suite, seq, round, 0, r.* FROM {_TRIES} CROSS JOIN turns t ON episode = u.request
    JOIN replies r ON r.request = t.request WHERE run = :run AND episode NOT IN (SELECT request FROM replies)"""
_COST = """CASE WHEN :priced THEN price(model, prompt_tokens, cached_tokens, completion_tokens, cost) ELSE cost END"""
_WHO = "model, suite, task, number, form"
_JSON_COLUMNS = {
    "runs": ("spec", "placement", "toolchains", "progress"),
    "suites": ("body",),
    "results": ("body",),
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

    def state(self, run: Run) -> State:
        """As it is now: another process may have changed it."""
        return State(self._all("SELECT state FROM runs WHERE key = ?", run.key)[0][0])

    def suites(self, run: Run) -> dict[str, Suite]:
        """As they were when the run began."""
        query = "SELECT body FROM suites WHERE digest = ?"
        bodies = {use.name: self._all(query, use.stored_as or use.digest)[0][0] for use in run.spec.suites}
        with self._parsing():
            return {name: Suite.model_validate_json(body) for name, body in bodies.items()}

    def rows(self, run: Run, later: bool = False) -> list[Row]:
        """The first tries, or all `later` ones, under every variant, without texts, in the run's order."""
        query = f"""SELECT seq, model, suite, task, number, variant, coalesce(verdict, 'unjudged'),
                CASE WHEN key IS NULL THEN 'pending' ELSE reason END, u.finish_reason, round, {_COST}, steps
            FROM {_TRIES} CROSS JOIN entries USING (run, seq, round) LEFT JOIN results ON key = result
            LEFT JOIN replies USING (request)
            WHERE run = :run AND round {">" if later else "="} 0 AND variant >= 0 ORDER BY s.seq, u.round, variant"""
        variants = run.spec.variants
        rows = self._priced(run, query)
        return [Row._make((*row[:5], variants[row[5]], _VERDICTS[row[6]], *row[7:])) for row in rows]

    def conversations(self, run: Run, seqs: Iterable[int] | None = None) -> Iterator[list[Try]]:
        """The tries of each of these samples, or of all, with their texts and evidence. It reads a page at a time."""
        chosen = sorted(range(self.sample_count(run)) if seqs is None else seqs)
        for start in range(0, len(chosen), PAGE):
            with self._parsing():
                page = self._conversations(run, chosen[start : start + PAGE])
            yield from page

    def details(self, run: Run, seqs: Iterable[int] | None = None) -> Iterator[Detail]:
        """The entries of their first tries."""
        return (detail for tries in self.conversations(run, seqs) for detail in tries[0].entries)

    def text_keys(self, run: Run) -> dict[int, int]:
        """For each sample that has its text, a number that only equal texts share, in any run."""
        return dict(self._all("SELECT seq, text FROM tries WHERE run = ? AND round = 0 AND text NOT NULL", run.key))

    def sample_count(self, run: Run) -> int:
        return int(self._all("SELECT coalesce(max(seq) + 1, 0) FROM samples WHERE run = ?", run.key)[0][0])

    def tally(self, run: Run) -> Counter[Verdict]:
        """How many first tries' entries have each verdict. Those still without a result are not counted."""
        query = """SELECT verdict, count(*) FROM entries JOIN results ON key = result
            WHERE run = ? AND round = 0 AND variant >= 0 GROUP BY 1"""
        return Counter({Verdict(verdict): count for verdict, count in self._all(query, run.key)})

    def has_unjudged(self, run: Run) -> bool:
        """Whether an entry was left unjudged that another attempt might judge."""
        query = """SELECT 1 FROM entries JOIN results ON key = result
            WHERE run = ? AND verdict = 'unjudged' AND reason IS NOT ? LIMIT 1"""
        return bool(self._all(query, run.key, NOT_AVAILABLE))

    def usage(self, run: Run, by_round: bool = False) -> list[Usage]:
        """For each model, or for each model, suite and round."""
        further = ", suite, round" if by_round else ""
        query = f"""SELECT model, sum(whole), sum(prompt_tokens), sum(completion_tokens),
                CASE WHEN count(paid) = count(*) THEN sum(paid) END, sum(seconds) {further}
            FROM (SELECT *, {_COST} AS paid FROM ({_PAID}) ORDER BY round > 0, seq, round)
            GROUP BY model {further} ORDER BY min(seq)"""
        return [Usage(*row) for row in self._priced(run, query)]

    def batches(self, run: Run) -> list[Batch]:
        """The times of its speed tasks or its race, the oldest first."""
        rows = self._all("SELECT body FROM batches WHERE run = ? ORDER BY key", run.key)
        with self._parsing():
            return [Batch.model_validate_json(body) for (body,) in rows]

    def find_reply(self, request: str, shorter: str | None = None) -> tuple[str, Reply] | None:
        """The reply to that request, or else one to the `shorter` that was not cut off, with its key."""
        query = f"""SELECT request, {_BODY("text")}, finish_reason, {_REPLY} FROM replies
            WHERE request = ?1 OR request = ?2 AND finish_reason IS NOT ?3 ORDER BY request = ?1 DESC"""
        return next(((key, _reply(*fields)) for key, *fields in self._all(query, request, shorter, CUT_OFF)), None)

    def find_turn(self, episode: str, request: str, workspace: str) -> tuple[Turn, Effect] | None:
        """What came of the reply to that request in such a workspace: in this episode, or else in another."""
        query = f"""SELECT {_BODY("turns.body")}, {_BODY("effect")} FROM turns WHERE request = ? AND workspace = ?
            ORDER BY episode = ? DESC LIMIT 1"""
        with self._parsing():
            for turn, effect in self._all(query, request, workspace, episode):
                return Turn.model_validate_json(turn), Effect.model_validate_json(effect)
        return None

    def turn_count(self, episode: str) -> int:
        return int(self._all("SELECT count(*) FROM turns WHERE episode = ?", episode)[0][0])

    def spent(self, run: Run) -> float:
        """US dollars, for those of its replies whose cost is known."""
        query = f"SELECT total(paid) FROM (SELECT DISTINCT request, {_COST} AS paid FROM ({_PAID}))"
        return float(self._priced(run, query)[0][0])

    def inputs(self, runs: Sequence[Run]) -> list[Path]:
        """The files that they read."""
        rows = (row for run in runs for row in self._all("SELECT path FROM inputs WHERE run = ?", run.key))
        return [Path(os.fsdecode(path)) for (path,) in rows]

    def _conversations(self, run: Run, seqs: Sequence[int]) -> list[list[Try]]:
        where, variants = f"WHERE run = ? AND seq IN ({','.join(map(str, seqs))})", run.spec.variants
        query = f"""SELECT seq, round, {_BODY("message")}, {_WHO}, {_BODY("u.text")}, u.finish_reason, request,
                {_REPLY} FROM {_TRIES} LEFT JOIN replies USING (request) {where} ORDER BY s.seq, round"""
        tries = self._all(query, run.key)
        judged = defaultdict[tuple[int, int], dict[int, tuple[str | None, Result | None]]](dict)
        query = f"SELECT seq, round, variant, {_BODY('program')}, body FROM entries LEFT JOIN results ON key = result"
        for seq, number, place, program, body in self._all(f"{query} {where}", run.key):
            judged[seq, number][place] = program, Result.model_validate_json(body) if body else None
        turns = defaultdict[int, list[Turn]](list)
        query = f"SELECT seq, {_BODY('turns.body')} FROM tries CROSS JOIN turns ON episode = tries.request {where}"
        for seq, body in self._all(f"{query} ORDER BY seq, number", run.key):
            turns[seq].append(Turn.model_validate_json(body))
        found, models = defaultdict[int, list[Try]](list), run.spec.models
        for seq, number, message, *fields in tries:
            sample, own = Sample(*fields[:8])._replace(form=Form(fields[4])), judged[seq, number]
            reply = None if fields[11] is None else _reply(sample.text, sample.finish_reason, *fields[8:])
            if reply and sample.model in models:
                reply = reply._replace(cost=models[sample.model].cost_of(reply))
            spent = (reply.cost, reply.steps) if reply else ()
            details = []
            for place, variant in enumerate(variants):
                program, result = own.pop(place, (None, None))
                outcome = (result.verdict, result.reason) if result else (Verdict.UNJUDGED, "pending")
                row = Row(seq, *sample[:4], variant, *outcome, sample.finish_reason, number, *spent)
                details.append(Detail(row, None if sample.form is Form.PROGRAM else sample.text, program, result))
            checks = {FeedbackCheck(place): own[place] for place in sorted(own)}
            found[seq].append(Try(seq, number, message, sample, reply, details, checks, turns[seq]))
        return list(found.values())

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

    def _priced(self, run: Run, query: str) -> list[Any]:
        """A sweep's prices hold for its stored replies too, whichever run asked for them."""
        models = run.spec.models

        def price(model: str, prompt: int | None, cached: int | None, written: int | None, cost: Any) -> float | None:
            reply = Reply("", None, prompt, written, cost, 0, cached_tokens=cached)
            return models[model].cost_of(reply) if model in models else reply.cost

        with self._db.reading() as connection:
            connection.create_function("price", 5, price)
            values = {"run": run.key, "priced": any(entry.price for entry in models.values())}
            return connection.execute(query, values).fetchall()


def _reply(*fields: Any) -> Reply:
    """From its text, its finish reason and `_REPLY`."""
    thought, tokens, estimated, *more, ending = fields[6:]
    reasoning = None if thought is None else Reasoning(thought, tokens, bool(estimated))
    return Reply._make([*fields[:6], reasoning, *more, ending and Ending(ending)])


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
