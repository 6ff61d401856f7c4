"""tests/fixtures/format-5 holds a release's inputs, its store and bundles, and what it printed of them."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from tests.pages import assert_keeps
from tests.servers import ModelServer
from tests.support import ROOT, as_json, exported, in_process, query, verdicts

FIXTURE = ROOT / "tests" / "fixtures" / "format-5"
PRINTED = json.loads(gzip.decompress((FIXTURE / "outputs.json.gz").read_bytes()))
BUBBLEWRAP = ["--sandbox", "bubblewrap"]


@pytest.fixture(autouse=True)
def store(home, tmp_path, monkeypatch):
    home.mkdir(exist_ok=True)
    (home / "store.sqlite").write_bytes(gzip.decompress((FIXTURE / "store.sqlite.gz").read_bytes()))
    monkeypatch.chdir(shutil.copytree(FIXTURE, tmp_path / "inputs"))
    return home / "store.sqlite"


def run_id(name):
    return json.loads(PRINTED[f"status {name} --json"])["run"]


def test_reports_and_exports_are_those_of_the_release_that_stored_them():
    for command, printed in PRINTED.items():
        assert_keeps(command, printed, in_process(*command.split()).stdout)


def test_its_bundles_give_the_same(store):
    store.unlink()
    for bundle in sorted(FIXTURE.glob("*.bundle")):
        in_process("import", bundle)
    for command, printed in PRINTED.items():
        if not command.startswith("status"):
            assert_keeps(command, printed, in_process(*command.split()).stdout)


@pytest.mark.parametrize("command", ["resume killed", "submit slow.jsonl --suite suite.yaml --name killed"])
def test_the_killed_run_goes_on(command):
    assert as_json(*command.split(), *BUBBLEWRAP, run=in_process)["run"] == run_id("killed")
    assert verdicts("killed") == ["wrong_output", "passed", "passed"]


def test_no_paid_reply_is_asked_for_again(store):
    """The stuck sweep lacks one reply. A named model's server may move."""
    with ModelServer(lambda _: "```fortran\nread *, n\nprint *, 2 * n\nend\n```") as server:
        old = json.loads(PRINTED["report sweep --format json"])["settings"]["generation"]["models"][0]["api_base"]
        Path("sweep.yaml").write_text(Path("sweep.yaml").read_text().replace(old, server.url))
        in_process("submit", "sweep.yaml", *BUBBLEWRAP)
        assert (server.requests, verdicts()) == ([], verdicts("sweep"))
        query(f"UPDATE runs SET spec = replace(spec, '{old}', '{server.url}')")
        assert as_json("resume", "stuck", run=in_process)["complete"]
    assert [len(request["messages"]) for request in server.requests] == [6]
    assert [line["code"] for line in exported("stuck") if line["extraction"] == "auto"] == [
        line["code"] for line in exported("sweep") if line["extraction"] == "auto"
    ]


def test_its_made_suite_is_the_same_suite():
    new = as_json("submit", "made.jsonl", "--suite", "made", *BUBBLEWRAP, run=in_process)
    assert new["settings"] == json.loads(PRINTED["report project --format json"])["settings"]
    assert verdicts() == verdicts("project") == ["passed", "wrong_output", "compile_error"]


@pytest.mark.parametrize("name", ["race", "task-race", "speed"])
def test_what_was_timed_is_judged_and_timed_again(name):
    in_process("rescore", name, *BUBBLEWRAP)
    assert verdicts() == verdicts(name)
