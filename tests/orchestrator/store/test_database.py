import gzip
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gauntlet_workers.errors import SetupError
from orchestrator.doctor import Grade, examine
from orchestrator.records.spec import Placement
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
    monkeypatch.setattr(database, "MIGRATIONS", released | {98: later, 99: lambda db: db.execute("nonsense")})
    with pytest.raises(SetupError):
        Store()
    monkeypatch.setattr(database, "MIGRATIONS", released)
    assert_whole()
    monkeypatch.setattr(database, "MIGRATIONS", released | {98: later})
    for _ in range(2):
        with Store() as store:
            assert len(store.runs()) == 3
    assert query("PRAGMA user_version") == [(98,)]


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


@pytest.fixture
def current(format_1):
    with Store():
        return format_1


def assert_called_damaged(store):
    before = store.read_bytes()
    finding = next(examine(Placement(), print))
    assert finding.grade is Grade.FAILED
    assert f"{store} cannot be used: it is damaged" in finding.text
    assert "backup" in finding.text
    assert "space" not in finding.text
    assert store.read_bytes() == before


def test_doctor_finds_a_sound_store_sound(format_1):
    assert "opens: 3 runs" in next(examine(Placement(), print)).text


@pytest.mark.parametrize("keep", [0, 1, 99, 100, 4096, 5000, -8192, -4096, -2000, -1])
@pytest.mark.parametrize("kind", ["format_1", "current"])
def test_a_store_that_is_cut_short_is_refused_untouched(request, kind, keep):
    store = request.getfixturevalue(kind)
    store.write_bytes(store.read_bytes()[:keep])
    assert_called_damaged(store)
    with pytest.raises(SetupError, match="it is damaged"):
        Store()


def test_doctor_finds_a_lost_page_of_any_table_or_index(current):
    whole = current.read_bytes()
    for (page,) in query("SELECT rootpage FROM sqlite_master"):
        current.write_bytes(whole[: (page - 1) * 4096] + bytes(4096) + whole[page * 4096 :])
        assert_called_damaged(current)


@pytest.mark.parametrize("junk", [b"\0", b"\xff"])
@pytest.mark.parametrize("text", [b"Here it is", b'"verdict":', b'"suites":', b"CREATE TABLE texts", b"placement TEXT"])
def test_doctor_finds_damage_inside_a_row(current, text, junk):
    whole = current.read_bytes()
    assert text in whole
    current.write_bytes(whole.replace(text, junk * len(text)))
    assert_called_damaged(current)


def test_a_command_that_meets_a_garbled_row_says_so(current):
    current.write_bytes(current.read_bytes().replace(b'"verdict":', bytes(10)))
    assert "it is damaged" in orchestrator("export", "file", status=1).stderr


def test_a_row_with_an_unknown_field_gets_a_message(current):
    current.write_bytes(current.read_bytes().replace(b'"suites":', b'"suitez":'))
    assert "holds a RunSpec that this release cannot read" in next(examine(Placement(), print)).text


def test_a_store_that_others_are_making_is_not_taken_for_an_empty_one(tmp_path):
    def count_runs(folder):
        with Store(folder) as store:
            return len(store.runs())

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(count_runs, [tmp_path / str(n // 6) for n in range(30)])) == [0] * 30


def test_a_store_that_was_moved_aside_leaves_nothing_in_the_next(current):
    journal = current.with_name("store.sqlite-journal")
    with closing(sqlite3.connect(current)) as connection:
        connection.execute("PRAGMA synchronous = OFF")  # the journal is then valid from the start
        connection.execute("DELETE FROM runs")
        unfinished = journal.read_bytes()
    current.rename(current.with_name("aside"))
    journal.write_bytes(unfinished)
    assert "opens: 0 runs" in next(examine(Placement(), print)).text
