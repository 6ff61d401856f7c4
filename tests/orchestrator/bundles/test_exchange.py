import gzip
import json
import signal
import subprocess
import sys

import pytest

from gauntlet_workers.errors import InputError
from orchestrator.bundles import lines
from orchestrator.generation.config import ModelEntry
from orchestrator.records.runs import Planned, State
from orchestrator.records.spec import Placement
from orchestrator.runs.placement import for_rescoring
from orchestrator.store.writer import Store
from tests.bundled import KILLED_AT, KINDS, command, rewritten, said, sql, sweep
from tests.servers import ModelServer, completion
from tests.support import ROOT


@pytest.fixture
def bundled(store, tmp_path):
    def bundled(run):
        command(store.folder, "export", run.id, "--with-project", "--bundle", tmp_path / "run.bundle")
        return tmp_path / "run.bundle"

    return bundled


@pytest.mark.parametrize("kind", KINDS)
def test_the_round_trip_gives_equal_reports_and_a_second_import_changes_nothing(kind, make, store, home, bundled):
    run = KINDS[kind](make)
    bundle = bundled(run)
    command(home, "import", bundle)
    assert said(home, run.id) == said(store.folder, run.id)
    assert json.loads(command(home, "status", "--json").stdout)["imported"] is True
    assert command(home, "export", run.id, "--with-project", "--bundle", "-").stdout_bytes == bundle.read_bytes()
    for table in ("tries", "entries", "batches", "replies WHERE reasoning NOT NULL"):
        assert sql(home, f"SELECT count(*) FROM {table}") == sql(store.folder, f"SELECT count(*) FROM {table}")
    with Store(home) as other:
        other.check()
        assert other.suites(run) == store.suites(run)
    for folder in (home, store.folder):
        before = (folder / "store.sqlite").read_bytes()
        assert "Nothing changed" in command(folder, "import", bundle).stdout
        assert (folder / "store.sqlite").read_bytes() == before


def test_the_first_releases_runs_make_the_round_trip(home, tmp_path):
    old = tmp_path / "old"
    old.mkdir()
    (old / "store.sqlite").write_bytes(gzip.decompress((ROOT / "tests/fixtures/format-1/store.sqlite.gz").read_bytes()))
    for (run,) in sql(old, "SELECT id FROM runs"):
        command(old, "export", run, "--bundle", tmp_path / "b")
        command(home, "import", tmp_path / "b")
        for words in (("report", "--format", "json"), ("export",)):
            assert command(home, *words, run).stdout == command(old, *words, run).stdout


def test_bundles_of_version_1_are_read(home):
    def imported(name):
        command(home, "import", ROOT / "tests" / "fixtures" / "bundle-1" / f"{name}.bundle")
        return json.loads(command(home, "report", "--format", "json").stdout)

    assert imported("sweep")["scores"][0]["verdicts"] == {"passed": 1, "compile_error": 1, "wrong_output": 1}
    assert sql(home, "SELECT sum(cost), sum(completion_tokens), sum(reasoning_tokens) FROM replies") == [(1.25, 72, 23)]
    assert [standing["rank"] for standing in imported("race")["ranking"]][:3] == [1, 1, 3]
    assert imported("speed")["scores"][0]["speedup"] > 1
    assert len(imported("variants")["scores"]) == 4
    assert imported("project")["scores"][0]["pass_at"]["1"] == 0.5


def test_a_clash_of_id_and_name_loses_neither_run(make, store, bundled):
    run = make.run({"m": ["PW"]}, name="mine")
    bundle, before = bundled(run), said(store.folder, "mine")
    rewritten(bundle, lambda records: records[-1].update(model="other"))
    assert "so this one is mine-2" in command(store.folder, "import", bundle).stderr
    assert said(store.folder, "mine") == said(store.folder, run.id) == before
    assert [row.model for row in store.rows(store.run("mine-2"))] == ["m", "other"]
    command(store.folder, "import", bundle)
    assert len(store.runs()) == 2


def test_nothing_of_a_bundle_enters_a_cache(make, home, bundled):
    command(home, "import", bundled(sweep(make)))
    for table in ("results WHERE job NOT NULL", "toolchains", "feedback"):
        assert sql(home, f"SELECT * FROM {table}") == []
    with Store(home) as other:
        own = type(make)(other).run({"m": ["."]})
        assert other.plan(own, [Planned(0, own.spec.variants[0], "program 0", "job 0", None)]) == {"job 0"}
        assert not other.find_reply("request 0 0", None)


def test_an_imported_run_is_rescored_here_and_reaches_nothing_that_it_names(make, home, bundled, monkeypatch):
    monkeypatch.setenv("THEIR_CHOICE", "the user's own")
    with ModelServer(lambda _: "asked") as server:
        entry = ModelEntry(model="openai/x", api_base=server.url, api_key_env="THEIR_CHOICE")
        run = sweep(make, entry, state=State.INCOMPLETE)
        bundle = bundled(run)
        assert not any(word in gzip.decompress(bundle.read_bytes()) for word in (b"broker.invalid", b"their-image"))
        command(home, "import", bundle)
        for words in ("resume", "cancel"):
            with pytest.raises(InputError, match="came from a bundle"):
                command(home, words, run.id)
        with Store(home) as other:
            assert for_rescoring(other.run(run.id), Placement()) == Placement()
        command(home, "rescore", run.id, "--sandbox", "bubblewrap", "--extract", "raw")
        command(home, "delete", run.id, "--replies")
        report = json.loads(command(home, "report", "--format", "json").stdout)
    assert report["scores"][0]["verdicts"] == {"compile_error": 3}
    assert report["usage"][0]["completion_tokens"] >= 63
    assert server.requests == []


def test_no_key_or_password_is_in_a_bundle(make, store, home, bundled, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "hunter1-0123456789abcdef")
    extra = {"extra_headers": {"X-Gate": "hunter2", "Authorization": "Bearer ${KEY}"}, "proxy": "http://u:hunter3@p/"}
    twins = (
        ModelEntry(model="openai/x", api_base="http://127.0.0.1:1/v1?api-version=7&sig=hunter4", extra=extra),
        ModelEntry(model="openai/x", extra={"db_passwd": "hunter5", "top_p": 0.5}),
    )
    run = sweep(make, *twins, tag="hunter1-0123456789abcdef")
    error = "hunter2 refused by redis://:hunter6@host, with Bearer hunter7-abcd"
    make.fail_request(run, 0, error)
    text = gzip.decompress(bundled(run).read_bytes()).decode()
    assert "hunter" not in text
    assert all(kept in text for kept in ("Bearer ${KEY}", "api-version=7", '"top_p":0.5', "refused by"))
    command(home, "import", bundled(run))
    report = json.loads(command(home, "report", "--format", "json").stdout)
    assert [one["model"] for one in report["usage"]] == ["openai/x #1", "openai/x #2"]


def edited(change):
    return lambda bundle: rewritten(bundle, change)


def unpacked(change):
    return lambda bundle: bundle.write_bytes(change(gzip.decompress(bundle.read_bytes())))


def packed(change):
    return lambda bundle: bundle.write_bytes(change(bundle.read_bytes()))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (packed(lambda _: b""), "not a bundle"),
        (packed(lambda data: data[:-30]), "cut short"),
        (packed(lambda data: data[:-6] + b"\0\1" + data[-4:]), "damaged"),
        (packed(lambda data: data * 2), "goes on after its end"),
        (unpacked(lambda text: text.rstrip().rpartition(b"\n")[0]), "cut short"),
        (unpacked(lambda text: text.replace(b"wrong_output", b"passed")), "checksum"),
        (unpacked(lambda text: text.replace(b'"version":2', b'"version":3')), "version 3.*Upgrade"),
        (unpacked(lambda text: gzip.compress(text[:900] + b"0" * (40 << 20))), "100 times its size"),
        (edited(lambda r: r[0].update(id="../../x")), "line 2, `run.id`"),
        (edited(lambda r: r[0].update(name="latest")), "latest"),
        (edited(lambda r: r[0].update(broker="redis://x")), "run.broker"),
        (edited(lambda r: r[2]["task"]["tests"][0].update(output=4)), "not the one that"),
        (edited(lambda r: r.pop(3)), "tasks of sums are missing"),
        (edited(lambda r: r.append(r[-1])), "comes twice"),
        (edited(lambda r: r[-1].update(task_id="9")), "no task 9"),
        (edited(lambda r: r[-1]["tries"][0].update(outcomes=[])), "outcomes"),
        (edited(lambda r: r[-1]["tries"][0]["outcomes"][0]["result"].update(test=2)), "test that its task lacks"),
        (edited(lambda r: r[-1]["tries"][0]["outcomes"][0]["result"].update(wall_s=float("nan"))), "impossible"),
        (edited(lambda r: r[-1]["tries"][0]["usage"].update(prompt_tokens=1 << 63)), "prompt_tokens"),
    ],
)
def test_a_bad_bundle_is_explained_and_changes_nothing(harm, message, make, store, bundled):
    bundle = bundled(sweep(make))
    harm(bundle)
    before = (store.folder / "store.sqlite").read_bytes()
    with pytest.raises(InputError, match=f"{message}.*Nothing was imported"):
        command(store.folder, "import", bundle)
    assert (store.folder / "store.sqlite").read_bytes() == before


@pytest.mark.parametrize(
    ("program", "times"),
    [
        ("baseline", {"wall_s": [[1, 0, 1], [1, 1, 1]]}),
        ("baseline", {"cut_off_s": 1}),
        ("reference", {"wall_s": [[1, 1, 1]]}),
        ("reference", {"wall_s": [[1], []]}),
        ("reference", {"cut_off_s": 0}),
        ("reference", {}),
    ],
)
def test_times_that_give_no_speed_up_are_refused(program, times, make, home, bundled):
    bundle = bundled(KINDS["speed"](make))
    rewritten(bundle, lambda records: records[-1]["batch"].update({program: times}))
    with pytest.raises(InputError, match=r"(lacks a time|time is missing).*Nothing was imported"):
        command(home, "import", bundle)


def test_a_bundle_that_was_unpacked_and_saved_on_windows_is_the_same(make, store, bundled):
    bundle = bundled(sweep(make))
    unpacked(lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n")(bundle)
    assert "Nothing changed" in command(store.folder, "import", bundle).stdout


def test_replies_that_loop_are_not_taken_for_a_bomb(make, home, bundled, monkeypatch):
    monkeypatch.setattr(lines, "FREE_BYTES", 0)
    assert "Imported" in command(home, "import", bundled(make.run({"m": ["C"]}, text="end\n" * 200_000))).stdout


def test_a_killed_import_loses_nothing(make, home, bundled):
    bundle = bundled(sweep(make, tag="long " * 5000))
    with Store(home) as other:
        own = sweep(type(make)(other))
    before = command(home, "export", own.id, "--bundle", "-").stdout_bytes
    for moment in (("INTO suites", "1"), ("INTO entries", "3"), ("COMMIT", "1")):
        assert (
            subprocess.run([sys.executable, "-c", KILLED_AT, *moment, "import", bundle]).returncode == -signal.SIGKILL
        )
        with Store(home) as other:
            other.check()
            assert [run.id for run in other.runs()] == [own.id]
        assert command(home, "export", own.id, "--bundle", "-").stdout_bytes == before
    assert "Imported" in command(home, "import", bundle).stdout


def test_a_real_race_makes_the_round_trip_and_is_run_again(home, tmp_path):
    speed, sandbox = ROOT / "tests" / "cases" / "speed", ("--sandbox", "bubblewrap")
    entrants = ("--suite", speed / "suite.yaml", "--tasks", "squares", "--programs", speed / "programs")
    command(tmp_path / "theirs", "arena", *entrants, "--repeats", 2, *sandbox)
    command(tmp_path / "theirs", "export", "--bundle", tmp_path / "race.bundle")
    command(home, "import", tmp_path / "race.bundle")
    assert said(home, "latest") == said(tmp_path / "theirs", "latest")
    again = json.loads(command(home, "rescore", "latest", "--json", *sandbox).stdout)
    assert sorted(standing["verdict"] for standing in again["ranking"]) == ["passed", "passed", "wrong_output"]


def test_a_real_repair_sweep_makes_the_round_trip_and_outlives_delete(home, tmp_path):
    def answer(request):
        mended = len([message for message in request["messages"] if message["role"] == "user"]) > 1
        status, body, headers = completion(f"```fortran\nread *, n\nprint *, 2 {'*' * mended} n\nend\n```")
        body["choices"][0]["message"]["reasoning_content"] = "Twice n, then."
        return status, body, headers

    task = {"id": "t", "task": "Double it.", "tests": [{"input": "4\n", "output": 8}]}
    (tmp_path / "double.json").write_text(json.dumps({"tasks": [task]}))
    theirs, sandbox = tmp_path / "theirs", ("--sandbox", "bubblewrap")
    with ModelServer(answer) as server:
        models = [{"model": "openai/m", "api_base": server.url}]
        (tmp_path / "sweep.yaml").write_text(json.dumps({"suites": ["double.json"], "models": models, "repair": 2}))
        command(theirs, "submit", tmp_path / "sweep.yaml", *sandbox)
        command(theirs, "export", "--bundle", tmp_path / "b")
        command(home, "import", tmp_path / "b")
        assert said(home, "latest") == said(theirs, "latest")
        shown = command(home, "show", "latest", "t").stdout
        assert shown == command(theirs, "show", "latest", "t").stdout
        assert sql(home, "SELECT count(*) FROM replies JOIN texts ON key = reasoning AND body LIKE 'Twice%'") == [(2,)]
        command(home, "rescore", "latest", *sandbox)
        command(theirs, "delete", "latest")
        command(theirs, "submit", tmp_path / "sweep.yaml", *sandbox)
        assert len(server.requests) == 2
        command(home, "submit", tmp_path / "sweep.yaml", *sandbox)
        assert len(server.requests) == 4
