import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from gauntlet_workers.errors import SetupError
from orchestrator.store import database
from orchestrator.store.writer import Store
from tests.support import ROOT, as_json, exported, orchestrator, query


@pytest.fixture
def format_1(home):
    """A store as the first release wrote it: a scored file, a sweep whose request failed, and a race."""
    home.mkdir()
    (home / "store.sqlite").write_bytes(
        gzip.decompress((ROOT / "tests/fixtures/store-format-1.sqlite.gz").read_bytes())
    )
    return home / "store.sqlite"


def assert_whole():
    assert [(run["name"], run["state"]) for run in as_json("runs")] == [
        ("race", "complete"),
        ("sweep", "incomplete"),
        ("file", "complete"),
    ]
    assert [line["verdict"] for line in exported("file")] == ["passed", "wrong_output", "compile_error", "no_code"]
    assert [line["verdict"] for line in exported("sweep")] == ["compile_error", "passed", "unjudged", "unjudged"]
    ranking = json.loads(orchestrator("report", "race", "--format", "json").stdout)["ranking"]
    assert [(entry["name"], entry["verdict"]) for entry in ranking] == [
        ("sieve", "passed"),
        ("overflows", "wrong_output"),
    ]


def test_format_1_opens_whole(format_1):
    assert_whole()
    assert "Here it is" in orchestrator("export", "sweep", "--replies").stdout
    assert (
        "Double it"
        in orchestrator("report", "file", "--format", "markdown").stdout + orchestrator("show", "file", "double").stdout
    )
    for run in ("file", "sweep", "race"):
        assert "<html" in orchestrator("report", run, "--format", "html").stdout
    assert query("PRAGMA journal_mode") == [("delete",)]


def test_a_migration_is_applied_once_or_not_at_all(format_1, monkeypatch):
    def later(db):
        db.execute("CREATE TABLE later (x)")

    released = database.MIGRATIONS
    monkeypatch.setattr(database, "MIGRATIONS", (*released, later, lambda db: db.execute("nonsense")))
    with pytest.raises(SetupError):
        Store()
    assert_whole()
    monkeypatch.setattr(database, "MIGRATIONS", (*released, later))
    for _ in range(2):
        with Store() as store:
            assert len(store.runs()) == 3
    assert query("PRAGMA user_version") == [(len(released) + 1,)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version = 99", "has format 99"), ("PRAGMA application_id = 7", "another program's")],
)
def test_a_store_that_is_not_ours_to_read_is_refused_untouched(format_1, change, cause):
    with closing(sqlite3.connect(format_1)) as connection:
        connection.execute(change)
    before = format_1.read_bytes()
    assert cause in orchestrator("runs", status=1).stderr
    assert format_1.read_bytes() == before


def test_a_damaged_store_and_an_unknown_run_get_a_message(format_1):
    assert "no run" in orchestrator("status", "\udcff", status=2).stderr
    format_1.write_bytes(b"not a database" * 100)
    assert "cannot be used" in orchestrator("runs", status=1).stderr
