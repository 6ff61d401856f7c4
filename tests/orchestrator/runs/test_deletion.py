import os
import pty
import secrets
import signal
import subprocess
import sys

import pytest

from gauntlet_workers.errors import InputError
from orchestrator.store import removal
from orchestrator.store.claims import claim
from orchestrator.store.statements import RUN_TABLES
from tests.bundled import KILLED_AT, KINDS, command, sql, sweep
from tests.support import COMMAND, write_lines

# A new table or column goes into store/transfer.py and store/removal.py, and then here.
CARRIED = {
    "runs": "key id name created state spec toolchains",
    "suites": "digest body",
    "texts": "key digest body",
    "samples": "run seq model suite task number form",
    "tries": "run seq round message text finish_reason",
    "entries": "run seq round variant program result",
    "results": "key verdict reason body",
    "replies": "text finish_reason prompt_tokens completion_tokens cost seconds reasoning reasoning_tokens reasoning_estimated cached_tokens steps ending",
    "turns": "number body",
    "batches": "key run sound body",
}
LEFT_OUT = {  # the keys of caches, and what belongs to one machine
    "runs": "fingerprint placement progress",
    "entries": "job",
    "tries": "request",
    "results": "job",
    "replies": "request created calls",
    "turns": "episode request workspace effect",
    "inputs": "run path",
    "feedback": "failure text",
    "toolchains": "backend body",
}


def whole(store, run):
    return command(store.folder, "export", run.id, "--bundle", "-").stdout_bytes


def test_bundles_and_delete_know_every_column(store):
    query = "SELECT m.name || '.' || c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'"
    columns = {name for (name,) in sql(store.folder, query)}
    known = [(table, names.split()) for listed in (CARRIED, LEFT_OUT) for table, names in listed.items()]
    assert columns == {f"{table}.{name}" for table, names in known for name in names}

    def called(*names):
        return {column for column in columns if column.partition(".")[2] in names}

    assert called("run") == {f"{table}.run" for table in RUN_TABLES}
    assert called("text", "program", "message", "reasoning", "effect") | {"turns.body"} == set(removal.TEXT_USERS)
    assert called("result") == set(removal.RESULT_USERS)


def test_each_run_goes_and_leaves_the_others_whole_until_nothing_is_left(make, store):
    runs = [kind(make) for kind in (*KINDS.values(), sweep)]  # the two sweeps share their replies and results
    before = {run.id: whole(store, run) for run in runs}
    while runs:
        command(store.folder, "delete", runs.pop(0).id, "--replies")
        assert [whole(store, run) for run in runs] == [before[run.id] for run in runs]
    assert [table for table in {*CARRIED, *LEFT_OUT} if sql(store.folder, f"SELECT 1 FROM {table}")] == []


def test_the_file_shrinks_and_paid_replies_stay(make, store):
    runs = make.run({"m": ["P"]}, text=secrets.token_hex(500_000)), sweep(make)
    file = store.folder / "store.sqlite"
    assert file.stat().st_size > 2_000_000
    assert "Kept 4 generated replies ($1.25)" in command(store.folder, "delete", *(run.id for run in runs)).stderr
    assert file.stat().st_size < 200_000
    kept = "SELECT t.body, r.body FROM replies JOIN texts t ON t.key = text JOIN texts r ON r.key = reasoning"
    assert ("reply 0 é", "hm 0") in sql(store.folder, kept)
    assert sql(store.folder, "SELECT body FROM feedback JOIN texts ON key = text") == [("It does not compile. ",)]


def test_a_live_or_unknown_run_stops_the_whole_command(make, store):
    idle, live = make.run({"m": ["P"]}), make.run({"m": ["."]})
    with claim(store.folder, live.id), pytest.raises(InputError, match="is running"):
        command(store.folder, "delete", idle.id, live.id, "--yes")
    with pytest.raises(InputError, match="no run 'typo'"):
        command(store.folder, "delete", idle.id, "typo")
    assert len(store.runs()) == 2


def test_it_asks_on_a_terminal(make, store):
    run = make.run({"m": ["P"]})
    keyboard, terminal = pty.openpty()
    for answer, status in ((b"\n", 1), (b"y\n", 0)):
        os.write(keyboard, answer)
        environment = {**os.environ, "ORCHESTRATOR_HOME": str(store.folder)}
        done = subprocess.run([*COMMAND, "delete", run.id], stdin=terminal, env=environment, capture_output=True)
        assert (b"Delete 1 run?" in done.stderr, done.returncode, len(store.runs())) == (True, status, status)
    os.close(keyboard)
    os.close(terminal)


def test_a_name_that_is_used_again_says_so(make, store, tmp_path):
    first = make.run({"m": ["P"]}, name="study")
    responses = write_lines(tmp_path / "r.jsonl", [{"task_id": "tridiagonal-solve", "response": ""}])
    done = command(store.folder, "submit", responses, "--suite=fortran-native", "--name=study", "--sandbox=bubblewrap")
    assert f"Run {first.id}, which had it" in done.stderr
    assert f"study now means run {first.id}" in command(store.folder, "delete", "study").stderr


@pytest.mark.parametrize("moment", ["DELETE FROM samples", "DELETE FROM suites", "COMMIT", "VACUUM"])
def test_a_killed_delete_loses_nothing_else(moment, make, store):
    doomed, other = sweep(make, tag="long " * 5000), sweep(make)
    before = whole(store, doomed), whole(store, other)
    arguments = [sys.executable, "-c", KILLED_AT, moment, "1", "delete", doomed.id, "--yes", "--replies"]
    done = subprocess.run(arguments, env={**os.environ, "ORCHESTRATOR_HOME": str(store.folder)})
    assert done.returncode == -signal.SIGKILL
    store.check()
    assert tuple(whole(store, run) for run in reversed(store.runs())) == before[moment == "VACUUM" :]
