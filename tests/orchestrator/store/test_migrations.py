"""What the first release stored. tests/fixtures/format-1 holds its inputs, its store, and what it printed of them."""

import gzip
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from gauntlet_workers.errors import SetupError
from orchestrator.cli import cli
from orchestrator.records.runs import State
from orchestrator.store.writer import Store
from orchestrator.suites.catalog import load_suite
from tests.pages import assert_keeps
from tests.servers import ModelServer
from tests.support import ROOT, as_json, in_process, orchestrator, query, verdicts

FIXTURE = ROOT / "tests" / "fixtures" / "format-1"
PRINTED = json.loads(gzip.decompress((FIXTURE / "outputs.json.gz").read_bytes()))
BUBBLEWRAP = ["--sandbox", "bubblewrap"]
KILLED_AT = """
import os, signal, sys
from orchestrator.store import database, migrations

def dying(db):
    statements = iter(range(int(sys.argv[1])))
    db.execute("PRAGMA cache_size = 1")  # so that changes reach the file before the commit, as in a large store
    db.set_trace_callback(lambda _: next(statements, None) is None and os.kill(os.getpid(), signal.SIGKILL))
    migrations.MIGRATIONS[5](db)

database.MIGRATIONS = {**migrations.MIGRATIONS, 5: dying}
database.Database(database.Path(sys.argv[2]))
"""


@pytest.fixture(autouse=True)
def store(home, tmp_path, monkeypatch):
    home.mkdir(exist_ok=True)
    (home / "store.sqlite").write_bytes(gzip.decompress((FIXTURE / "store.sqlite.gz").read_bytes()))
    monkeypatch.chdir(shutil.copytree(FIXTURE, tmp_path / "inputs"))
    return home / "store.sqlite"


def assert_the_same_is_printed():
    for command, printed in PRINTED.items():
        now = CliRunner().invoke(cli, command.split(), catch_exceptions=False).stdout
        assert_keeps(command, printed, now)


def test_reports_and_exports_are_those_of_the_release_that_stored_them_and_a_copy_is_kept(store):
    with closing(sqlite3.connect(store)) as original:
        before = list(original.iterdump())
    assert query("PRAGMA user_version") == [(1,)]
    assert_the_same_is_printed()
    assert query("PRAGMA user_version") > [(1,)]
    with closing(sqlite3.connect(store.with_name("store.sqlite.format-1"))) as copy:
        assert (copy.execute("PRAGMA user_version").fetchall(), list(copy.iterdump())) == ([(1,)], before)
    assert as_json("status", "race")["verdicts"] == {"passed": 1, "wrong_output": 2, "compile_error": 1}


@pytest.mark.parametrize("statements", [1, 4, 9, 13])
def test_a_migration_that_is_killed_loses_nothing(store, statements):
    before = query("SELECT * FROM entries")
    assert subprocess.run([sys.executable, "-c", KILLED_AT, str(statements), store]).returncode == -signal.SIGKILL
    assert store.with_name("store.sqlite-journal").exists()
    assert (query("SELECT * FROM entries"), query("PRAGMA user_version")) == (before, [(1,)])
    assert_the_same_is_printed()


def test_a_store_that_may_not_be_written_is_read_without_being_changed(store, monkeypatch):
    before = store.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)  # file modes do not stop root
    assert_the_same_is_printed()
    with Store() as opened, pytest.raises(SetupError, match="readonly"):
        opened.set_state(opened.run("file"), State.CANCELLED)
    assert store.read_bytes() == before


@pytest.mark.parametrize("command", ["resume killed", "submit slow.jsonl --suite suite.yaml --name killed"])
def test_the_killed_run_goes_on(command):
    assert as_json(*command.split(), *BUBBLEWRAP)["run"] == json.loads(PRINTED["status killed --json"])["run"]
    assert verdicts("killed") == ["wrong_output", "passed", "passed"] * 2


def test_an_old_run_compares_with_a_new_one_of_the_same_suite():
    orchestrator("submit", "responses.jsonl", "--suite", "suite.yaml", "--name", "new", *BUBBLEWRAP)
    warnings = as_json("compare", "file", "new")["warnings"]
    assert any("judge's version differs" in warning for warning in warnings)
    assert not any(word in warning for warning in warnings for word in ("suite", "limit", "flags", "scoring"))


def test_no_paid_reply_is_asked_for_again(tmp_path):
    assert [
        (model["cached"], model["requests"]) for model in as_json("submit", "sweep.yaml", "--dry-run")["models"]
    ] == [(4, 0)] * 2
    with ModelServer(lambda _: "asked again") as server:  # a named model's server may move
        sweep = tmp_path / "inputs" / "sweep.yaml"
        sweep.write_text(sweep.read_text().replace("http://127.0.0.1:41771/v1", server.url, 1))
        in_process("submit", sweep, *BUBBLEWRAP)
    assert (server.requests, verdicts()) == ([], verdicts("sweep"))


def test_replies_without_a_record_of_their_variables_count_for_the_values_at_the_migration(store, monkeypatch):
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("""UPDATE runs SET spec = replace(spec, '"top_p":0.9', '"user":"${CHECKPOINT}"')""")
    Path("sweep.yaml").write_text(Path("sweep.yaml").read_text().replace("top_p: 0.9", 'user: "${CHECKPOINT}"'))
    requests = []
    for checkpoint in "aba":
        monkeypatch.setenv("CHECKPOINT", checkpoint)
        requests.append(as_json("submit", "sweep.yaml", "--dry-run")["models"][1]["requests"])
    assert requests == [0, 4, 0]


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("fortran-native", "dfc8955a71486ba9aa43829485a19146"),
        ("fortran-humaneval", "b5807404cdaf609bf872789346a3a759"),
        ("fortran-humaneval-verified", "541cad11b55b3e846fb56ca2bf802f93"),  # not the first release's: reference 119
        ("humaneval", "dc1c302fb269bcb3ae554df1d9aabe95"),
    ],
)
def test_the_named_suites_keep_their_digests(fetched, name, digest):
    """A new field of a suite's models is left out of the digest while it has its default."""
    assert load_suite(name).digest == digest
