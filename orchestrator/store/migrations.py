"""The store's formats. Each migration leads from one to the next, and all that are due run in one transaction.

A released migration never changes. It uses plain SQL and JSON where it can, since the models go on changing.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from sqlite3 import Connection
from typing import Any

Json = dict[str, Any]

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
_FORMAT_5 = """
    CREATE TABLE old_replies (request TEXT PRIMARY KEY) WITHOUT ROWID;
    INSERT INTO old_replies SELECT request FROM replies;
    ALTER TABLE entries RENAME TO old_entries;
    CREATE TABLE entries (
        run INTEGER NOT NULL, seq INTEGER NOT NULL, variant INTEGER NOT NULL, program INTEGER, job TEXT,
        result INTEGER, PRIMARY KEY (run, seq, variant)
    ) WITHOUT ROWID;
    INSERT INTO entries SELECT run, seq, v.key, program, job, result
        FROM old_entries JOIN runs ON runs.key = run JOIN json_each(spec, '$.extractions') v ON v.value = extraction;
    DROP TABLE old_entries;
    CREATE TABLE batches (key INTEGER PRIMARY KEY, run INTEGER NOT NULL, sound INTEGER NOT NULL, body TEXT NOT NULL);
    CREATE INDEX batches_by_run ON batches (run);
    ALTER TABLE runs RENAME COLUMN toolchain TO toolchains;
    UPDATE runs SET toolchains = '{"gfortran":' || toolchains || '}';
    ALTER TABLE replies ADD COLUMN reasoning INTEGER;
    ALTER TABLE replies ADD COLUMN reasoning_tokens INTEGER;
    ALTER TABLE replies ADD COLUMN reasoning_estimated INTEGER;
    CREATE TABLE turns (run, seq, round, message, text, finish_reason, request);
    CREATE TABLE turn_entries (run, seq, round, variant, program, job, result);
    CREATE TABLE feedback (failure TEXT PRIMARY KEY, text INTEGER NOT NULL) WITHOUT ROWID
    """
# `variant` is a position among the run's, or a check below 0. `feedback` is how each failure was first put into words.
# A batch is not `sound` if nothing could be timed. `inputs` are the files that a run read.
# An `episode` is the request of a try, and has a reply once it has ended. A turn's own `request` is that of one step.
_FORMAT_6 = """
    CREATE TABLE tries (
        run INTEGER NOT NULL, seq INTEGER NOT NULL, round INTEGER NOT NULL, message INTEGER, text INTEGER,
        finish_reason TEXT, request TEXT, PRIMARY KEY (run, seq, round)
    ) WITHOUT ROWID;
    INSERT INTO tries SELECT run, seq, 0, NULL, text, finish_reason, request FROM samples UNION ALL SELECT * FROM turns;
    ALTER TABLE samples RENAME TO old_samples;
    CREATE TABLE samples (
        run INTEGER NOT NULL, seq INTEGER NOT NULL, model TEXT NOT NULL, suite TEXT NOT NULL, task TEXT NOT NULL,
        number INTEGER NOT NULL, form TEXT NOT NULL, PRIMARY KEY (run, seq)
    ) WITHOUT ROWID;
    INSERT INTO samples SELECT run, seq, model, suite, task, number, form FROM old_samples;
    ALTER TABLE entries RENAME TO old_entries;
    CREATE TABLE entries (
        run INTEGER NOT NULL, seq INTEGER NOT NULL, round INTEGER NOT NULL, variant INTEGER NOT NULL, program INTEGER,
        job TEXT, result INTEGER, PRIMARY KEY (run, seq, round, variant)
    ) WITHOUT ROWID;
    INSERT INTO entries
        SELECT run, seq, 0, variant, program, job, result FROM old_entries UNION ALL SELECT * FROM turn_entries;
    INSERT OR IGNORE INTO entries (run, seq, round, variant)
        SELECT run, seq, round, variant FROM turns JOIN old_entries USING (run, seq);
    DROP TABLE old_entries; DROP TABLE old_samples; DROP TABLE turn_entries; DROP TABLE turns;
    DROP TABLE timings; DROP TABLE old_replies;
    CREATE INDEX entries_by_job ON entries (run, job) WHERE job IS NOT NULL;
    ALTER TABLE replies ADD COLUMN cached_tokens INTEGER;
    ALTER TABLE replies ADD COLUMN calls TEXT;
    ALTER TABLE replies ADD COLUMN steps INTEGER;
    ALTER TABLE replies ADD COLUMN ending TEXT;
    CREATE TABLE turns (
        episode TEXT NOT NULL, number INTEGER NOT NULL, request TEXT, workspace TEXT, body INTEGER NOT NULL,
        effect INTEGER, PRIMARY KEY (episode, number)
    ) WITHOUT ROWID;
    CREATE INDEX turns_by_request ON turns (request) WHERE request IS NOT NULL;
    CREATE TABLE inputs (run INTEGER NOT NULL, path BLOB NOT NULL, PRIMARY KEY (run, path)) WITHOUT ROWID
    """


def _execute(db: Connection, script: str) -> None:
    for statement in script.split(";"):  # `executescript` would commit
        db.execute(statement)


def _format_5(db: Connection) -> None:
    """An entry that failed a timed run holds that failure."""
    _execute(db, _FORMAT_5)
    for run, text in db.execute("SELECT key, spec FROM runs").fetchall():
        if race := json.loads(text)["race"]:
            _record_timed_failures(db, run, dict(zip(race["bounds"], race["answers"], strict=True)))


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


def _format_6(db: Connection) -> None:
    """A first try is round 0 of one table of tries, a race's times are a batch, and a fingerprint is of samples."""
    for run, text, fingerprint in db.execute("SELECT key, spec, fingerprint FROM runs").fetchall():
        spec = json.loads(text)
        if timings := db.execute("SELECT seq, bound, round, body FROM timings WHERE run = ?", (run,)).fetchall():
            beside = [json.loads(body) for (body,) in db.execute("SELECT body FROM batches WHERE run = ?", (run,))]
            batch = race_batch(spec, [(*place, json.loads(body)) for *place, body in timings], beside)
            db.execute("DELETE FROM batches WHERE run = ?", (run,))
            db.execute("INSERT INTO batches VALUES (NULL, ?, 1, ?)", (run, json.dumps(batch)))
        if not fingerprint.startswith("bundle:"):
            db.execute("UPDATE runs SET fingerprint = ? WHERE key = ?", (_of_samples(db, run, spec), run))
            _key_by_variables(db, run, spec)
    _execute(db, _FORMAT_6)


def race_batch(spec: Json, timings: Iterable[tuple[Any, ...]], beside: list[Json]) -> Json:
    """From a race's timed runs, each a sample, a bound, a round and a result. `beside` may hold its baseline."""
    runs: dict[int, list[Json]] = defaultdict(list)
    for seq, bound, number, result in sorted(timings, key=lambda one: (one[2], one[1])):
        workload = sum(other < bound for other in spec["race"]["bounds"]) if spec["race"]["bounds"] else bound
        runs[seq].append({**result, "test": workload, "round": number})

    def times(own: list[Json]) -> Json:
        built = {"compile_s": next((one["compile_s"] for one in own[::-1] if one["compile_s"] is not None), None)}
        if failed := next((one for one in own if one["verdict"] != "passed"), None):
            return built | {"failure": {key: value for key, value in failed.items() if key != "round"}}
        counted = [one for one in own if one["round"]]
        groups = [[one for one in counted if one["test"] == n] for n in sorted({one["test"] for one in counted})]
        seconds = {key: [[one[key] for one in group] for group in groups] for key in ("wall_s", "cpu_s")}
        return built | seconds | {"peak_kib": [max(one["peak_kib"] for one in group) for group in groups]}

    build = [spec.get("compilers", ["gfortran"])[0], spec.get("profiles", ["default"])[0]]
    alone = {"suite": spec["suites"][0]["name"], "task_id": spec["race"]["problem"], "baseline": {}, "build": build}
    return (beside[0] if beside else alone) | {
        "worker": next(iter(runs.values()))[0]["worker"],
        "reference": None,
        "floor": times(runs.pop(-1, [])),
        "answers": [{"entries": [[seq, 0]], "times": times(own)} for seq, own in sorted(runs.items())],
    }


def _of_samples(db: Connection, run: int, spec: Json) -> str:
    """As they were submitted: one that was to be asked for had no text."""
    content = hashlib.sha256()
    query = """SELECT model, suite, task, number, form, body, finish_reason, request
        FROM samples LEFT JOIN texts ON texts.key = text WHERE run = ? ORDER BY seq"""
    for *who, text, ending, request in db.execute(query, (run,)):
        asked = request is not None and not spec.get("rescored_from")
        content.update(json.dumps([*who, *((None, None) if asked else (text, ending)), request]).encode() + b"\n")
    return content.hexdigest()


def _key_by_variables(db: Connection, run: int, spec: Json) -> None:
    """Format 1 put no variable's value in a reply's key. Its replies also get keys with the values that hold now."""
    query = "SELECT model, suite, task, number, request FROM samples JOIN old_replies USING (request) WHERE run = ?"
    if not (old := db.execute(query, (run,)).fetchall()):
        return
    from orchestrator.generation import config, environment, prompts
    from orchestrator.suites.model import Suite

    generation, stored = config.Generation(**spec["generation"]), "SELECT body FROM suites WHERE digest = ?"
    bodies = {use["name"]: db.execute(stored, (use["digest"],)).fetchone()[0] for use in spec["suites"]}
    suites = {name: Suite.model_validate_json(body) for name, body in bodies.items()}
    for label, name, task, number, request in old:
        entry, suite = generation.by_label[label], suites[name]
        if values := environment.shaping_values(entry):
            messages = prompts.messages_for(generation, entry, suite, suite.by_id[task])
            db.execute(
                """INSERT OR IGNORE INTO replies SELECT ?, text, finish_reason, prompt_tokens, completion_tokens, cost,
                    seconds, created, NULL, NULL, NULL FROM replies WHERE request = ?""",
                (prompts.request_key(entry, messages, number, values), request),
            )


MIGRATIONS: dict[int, Callable[[Connection], None]] = {
    1: lambda db: _execute(db, _FORMAT_1),
    5: _format_5,
    6: _format_6,
}
"""By the format that each makes."""
