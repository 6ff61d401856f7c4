"""Made-up secrets, drawn at random here so that the repository holds none."""

import base64
import gzip
import json
import random
import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Project
from gauntlet_workers.errors import InputError
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.secret_scan import ALLOWED, blanked, secrets_in
from tests.bundled import command, said
from tests.servers import ModelServer
from tests.support import ROOT, as_json, in_process

DRAW = random.Random(25)
MIXED, UPPER, HEX = string.ascii_letters + string.digits, string.ascii_uppercase + "234567", "0123456789abcdef"


def drawn(length, letters=MIXED):
    return "".join(DRAW.choices(letters, k=length))


PLANTED = [  # a file, a text with a gap, and the secret for it
    ("settings/prod.yaml", "github:\n  token: {}\n", "ghp_" + drawn(36)),
    ("settings/prod.yaml", "database:\n  password: {}\n", "Tr0ub4dor-and-3"),
    ("settings/aws.ini", "aws_access_key_id = {}\n", "AKIA" + drawn(16, UPPER)),
    ("settings/aws.ini", "aws_secret_access_key = {}\n", drawn(40)),
    ("settings/site.nml", "&site url = 'postgres://model:{}@db.invalid/runs' /\n", "s3cr3t" + drawn(6)),
    ("fetch.sh", "wget 'https://data.invalid/grid.nc?api_key={}'\n", drawn(32, HEX)),
    ("notify.json", '{{"slack": "{}"}}\n', f"xoxb-{drawn(12, string.digits)}-{drawn(12, string.digits)}-{drawn(24)}"),
    ("deploy.txt", "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----\n", drawn(64)),
    ("lib.f90", "module lib\ncharacter(*), parameter :: api_key = '{}'\ncontains\n", "sk-" + drawn(48)),
    (
        "lib.f90",
        "! Ask the archive with {}\ninteger function twice(n)\ntwice = n * len(api_key(:2))\nend function\nend\n",
        "glpat-" + drawn(20),
    ),
]


def unpacked(text):
    """With all that is in Base64, gzipped or not."""
    parts = [text]
    for found in re.findall(r"[\w+/-]{24,}=*", text):
        data = base64.urlsafe_b64decode(found.rstrip("=")[: len(found.rstrip("=")) // 4 * 4])
        parts.append(gzip.zlib.decompressobj(31).decompress(data) if data[:2] == b"\x1f\x8b" else data)
    return str(parts)


def test_no_secret_reaches_a_suite_a_prompt_a_page_or_a_bundle(tmp_path, home):
    folder, out = tmp_path / "project", tmp_path / "suite"
    (folder / "settings").mkdir(parents=True)
    (folder / "check.f90").write_text("use lib\nif (twice(4) /= 8 .or. twice(1) /= 2) error stop\nend\n")
    for name, text, secret in PLANTED:
        with (folder / name).open("a") as file:
            file.write(text.format(secret))
    test = "gfortran -c lib.f90 && gfortran lib.o check.f90 && ./a.out"
    made = as_json("suites", "make", folder, "-o", out, "--test", test, run=in_process)
    assert (made["tasks"], len(made["secrets"])) == (1, 9)  # the private key's file stays behind
    with ModelServer(lambda _: f"```fortran\n{load_suite(out).tasks[0].reference}```") as server:
        sweep = {"suites": ["suite"], "models": [{"model": "m", "api_base": server.url}]}
        (tmp_path / "sweep.yaml").write_text(json.dumps(sweep))
        run = as_json("submit", tmp_path / "sweep.yaml", run=in_process)
    assert run["scores"][0]["verdicts"] == {"passed": 1}

    def bundle(*options):
        in_process("export", "--bundle", tmp_path / "b", *options)
        return unpacked(gzip.decompress((tmp_path / "b").read_bytes()).decode())

    whole, plain = bundle("--with-project"), bundle()
    assert ("aws_access_key_id" in whole, "aws_access_key_id" in plain) == (True, False)
    page = unpacked(in_process("report", "--format", "html").stdout)
    assert "Ask the archive with xxxx" in page and "Ask the archive with xxxx" in str(server.requests)
    files = [path.read_text() for path in out.rglob("*") if path.is_file()]
    assert [secret for *_, secret in PLANTED if secret in str([files, server.requests, page, whole, plain])] == []

    command(tmp_path / "other", "import", tmp_path / "b")
    assert said(tmp_path / "other", run["run"]) == said(home, run["run"])
    with pytest.raises(InputError, match="--with-project"):
        command(tmp_path / "other", "rescore", "latest")
    assert "100" in command(tmp_path / "other", "rescore", "latest", "--suite", out).stdout


def test_a_suite_that_was_made_with_a_secret_is_read_without(tmp_path):
    name, text, secret = PLANTED[0]
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "a.yaml").write_text(text.format(secret))
    (tmp_path / "project" / "a.f90").write_text("subroutine a\nend\n")
    place = {"procedure": "a", "file": "a.f90", "first_line": 1, "last_line": 2}
    suite = {
        "project": {"folder": "project", "test": "make"},
        "tasks": [{"task": f"{name} {secret}", "replaces": place}],
    }
    (tmp_path / "suite.yaml").write_text(json.dumps(suite))
    loaded = load_suite(tmp_path)
    assert secret not in f"{loaded.project.files} {loaded.tasks[0].task}"


def test_sound_code_is_left_alone():
    files = {f"{n}{path.suffix}": path.read_bytes() for n, path in enumerate((ROOT / "benchmarks").rglob("*.f*"))}
    files["a.f90"] = b"token = next_token(lexer)\nkey = 'surface_temperature_2m'\nreal :: pass = 1.23456789012345d-10\n"
    files["a.yaml"] = f"password: ${{PASSWORD}}\ntoken: {PLANTED[0][2]}  # {ALLOWED}\n".encode()
    assert len(files) > 30
    assert secrets_in(Project(files=files, test="make")) == []


@given(st.sampled_from(PLANTED), st.text(max_size=40), st.sampled_from(["\n", "\r\n"]))
def test_blanking_keeps_every_column_and_leaves_nothing_to_find(planted, before, end):
    name, text, secret = planted
    project = Project(
        files={name: f"{before}\n{text.format(secret)}".replace("\0", "").replace("\n", end).encode()}, test="make"
    )
    clean = blanked(project, secrets_in(project))
    assert secret.encode() not in clean.files[name]
    assert (len(clean.files[name]), secrets_in(clean)) == (len(project.files[name]), [])
