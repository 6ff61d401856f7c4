import gzip
import json
import os
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from gauntlet_workers.errors import InputError
from orchestrator.cli import cli
from tests.support import COMMAND, slow_work

COMMANDS = ["report gone", "compare gone", "export gone", "resume gone", "submit gone.jsonl gone.json"]


@pytest.fixture(autouse=True)
def stored_run(make, tmp_path, monkeypatch):
    monkeypatch.setenv("ORCHESTRATOR_HOME", str(make.store.folder))
    monkeypatch.chdir(tmp_path)
    make.run({"a": ["P", "W"], "b": ["W", "W"]})


def invoke(command, *arguments):
    done = CliRunner().invoke(cli, [*command.split(), *arguments], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_a_bad_name_is_refused_before_anything_is_read(command):
    before = Path("home/store.sqlite").read_bytes()
    os.link("home/store.sqlite", "hard")
    links = {"soft": "home/store.sqlite", "journal": "home/store.sqlite-journal", "folder": "home"}
    for name, target in {**links, "loop": "loop", "dangling": "gone/x"}.items():
        os.symlink(target, name)
    refused = {
        "a part of the store": "home/store.sqlite hard soft journal folder/../home/store.sqlite-wal home/claims/x",
        "cannot write [^a]": f"gone/x gone/ loop dangling hard/x {'x' * 300}",
        r"cannot write a \.(pdf|xlsx) file": "x.pdf x.PDF x.xlsx x.pdf.gz",
    }
    for cause, names in refused.items():
        for name in names.split():
            with pytest.raises(InputError, match=cause):
                invoke(command, "-o", name)
    assert Path("home/store.sqlite").read_bytes() == before
    assert sorted(os.listdir()) == sorted([*links, "dangling", "hard", "home", "loop"])


@pytest.mark.parametrize("command", ["compare latest -o x.html", "export -o x.csv", "resume -o x.md"])
def test_another_commands_format_is_refused(command):
    with pytest.raises(InputError, match="Use one of the endings"):
        invoke(command)


def test_no_file_that_a_run_read_is_overwritten():
    files = {
        "suite.yaml": "tasks: [{id: a, task: a, tests_file: tests.jsonl, reference_file: right}]",
        "tests.jsonl": '{"output": 1}',
        "right": "print *, 1\nend",
        "answers.jsonl": '{"task_id": "a", "code": ""}',
    }
    for name, text in files.items():
        Path(name).write_text(text)
    os.symlink("tests.jsonl", "link.jsonl")
    submit = "submit answers.jsonl --suite . --sandbox bubblewrap"
    invoke(submit)
    for command in (f"{submit} -o", "rescore latest -o", "resume -o", "export -o", "export --bundle"):
        for name in ("tests.jsonl", "link.jsonl", "right", "answers.jsonl"):
            with pytest.raises(InputError, match="would overwrite an input"):
                invoke(command, name)
    with pytest.raises(InputError, match="would overwrite an input"):
        invoke("report -o suite.yaml --format json")
    assert {name: Path(name).read_text() for name in files} == files


@pytest.mark.parametrize("command", ["report latest", "compare latest"])
@pytest.mark.parametrize(
    ("name", "form"),
    [("x", "table"), ("x.txt", "table"), ("llama-3.1", "table"), ("x.JSON", "json"), ("x.markdown", "markdown")],
)
def test_the_ending_chooses_the_format(command, name, form):
    invoke(command, "-o", name)
    assert Path(name).read_text() == invoke(command, "--format", form, "-o", "-")


def test_a_given_format_outranks_the_ending():
    invoke("report --format csv -o x.xls")
    assert Path("x.xls").read_bytes() == invoke("report --format csv").encode()


def test_a_private_file_stays_private_and_gz_compresses():
    file = Path("x.jsonl.gz")
    file.touch(0o600)
    invoke("export -o x.jsonl.gz")
    assert (file.stat().st_mode & 0o777, gzip.decompress(file.read_bytes()).decode()) == (0o600, invoke("export"))


def test_the_file_is_written_though_nobody_reads_stdout_or_stderr(tmp_path):
    files, _ = slow_work(tmp_path, 2, 0)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as gone:
        command = [*COMMAND, "submit", *files, "--sandbox", "bubblewrap", "-o", "detailed.json"]
        subprocess.run(command, stdout=gone, stderr=gone, timeout=240, check=False)
    summary = json.loads(Path("detailed.json").read_text())["summary"]
    assert (summary["ok"], summary["ineq"]) == (1, 1)
