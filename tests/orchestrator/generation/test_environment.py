"""Which variables are part of a reply's key, and what a run does when they change."""

import os

import pytest
import yaml
from click.testing import CliRunner

from orchestrator.cli import cli
from orchestrator.generation.config import ModelEntry
from orchestrator.generation.environment import shaping_values
from orchestrator.generation.prompts import request_key
from tests.servers import ModelServer, refusal
from tests.support import query

CHECKPOINT = {"extra_body": {"lora": "${CHECKPOINT}"}}


@pytest.fixture(autouse=True)
def no_addresses(monkeypatch):
    for name in list(os.environ):
        if name.endswith(("_API_BASE", "_BASE_URL")):
            monkeypatch.delenv(name)


@pytest.fixture
def keys(monkeypatch):
    def under(fields, name, *values):
        entry, found = ModelEntry(**{"model": "m", **fields}), []
        for value in values:
            monkeypatch.setenv(name, value)
            found.append(request_key(entry, [], 0, shaping_values(entry)))
        return request_key(entry, [], 0), found

    return under


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"extra": CHECKPOINT}, "CHECKPOINT"),
        ({"extra": CHECKPOINT, "name": "mine"}, "CHECKPOINT"),
        ({"extra": {"extra_headers": {"x-model": "${TOKENIZER}"}}}, "TOKENIZER"),
        ({"extra": {"stop": ["${STOP_TOKEN}"]}}, "STOP_TOKEN"),
        ({"model": "gpt-4o"}, "OPENAI_API_BASE"),
        ({"model": "openai/m"}, "OPENAI_BASE_URL"),
        ({"model": "claude-sonnet-4-5"}, "ANTHROPIC_BASE_URL"),
        ({"model": "ollama_chat/m"}, "OLLAMA_API_BASE"),
        ({"model": "hosted_vllm/m"}, "HOSTED_VLLM_API_BASE"),
    ],
)
def test_a_value_that_shapes_a_reply_is_in_its_key(keys, fields, name):
    bare, (first, second, again) = keys(fields, name, "http://127.0.0.1:1", "http://127.0.0.1:2", "http://127.0.0.1:1")
    assert len({bare, first, second}) == 3
    assert again == first


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"extra": {"extra_headers": {"Authorization": "Bearer ${MINE}"}}}, "MINE"),
        ({"extra": {"extra_headers": {"x-gateway": "${GATEWAY_TOKEN}"}}}, "GATEWAY_TOKEN"),
        ({"extra": {"aws_access_key_id": "${ID}"}}, "ID"),
        ({"extra": CHECKPOINT, "ignore_env": ["CHECKPOINT"]}, "CHECKPOINT"),
        ({"ignore_env": ["OPENAI_API_BASE"]}, "OPENAI_API_BASE"),
        ({"name": "mine"}, "OPENAI_API_BASE"),
        ({"api_base": "http://127.0.0.1:1"}, "OPENAI_API_BASE"),
        ({"model": "anthropic/m"}, "OPENAI_API_BASE"),
    ],
)
def test_other_values_leave_the_released_key(keys, fields, name):
    bare, found = keys(fields, name, "one", "two")
    assert found == [bare, bare]


def test_an_address_counts_without_its_secrets(keys):
    addresses = ["http://a:b@127.0.0.1:1/v1?key=c", "http://127.0.0.1:1/v1/", "https://api.openai.com/v1"]
    bare, (first, second, usual) = keys({}, "OPENAI_API_BASE", *addresses)
    assert first == second != usual == bare


@pytest.fixture
def server():
    with ModelServer(lambda request: request["lora"]) as started:
        yield started


@pytest.fixture
def command(server, tmp_path, monkeypatch):
    (tmp_path / "suite.yaml").write_text("tasks: [{task: t, tests: [{input: '', output: 1}]}]")

    def run(name, checkpoint, **fields):
        model = {"model": "m", "api_base": server.url, "extra": CHECKPOINT, "concurrency": 1, **fields}
        (tmp_path / "sweep.yaml").write_text(yaml.safe_dump({"suites": "suite.yaml", "samples": 2, "models": [model]}))
        words = [name, str(tmp_path / "sweep.yaml"), "--generate-only"] if name == "submit" else [name]
        server.requests.clear()
        done = CliRunner().invoke(cli, words, env={"CHECKPOINT": checkpoint}, catch_exceptions=False)
        return done.exit_code, [request["lora"] for request in server.requests], " ".join(done.stderr.split())

    return run


def test_a_new_checkpoint_gets_new_replies(command):
    assert [command("submit", checkpoint)[1] for checkpoint in "aba"] == [["a", "a"], ["b", "b"], []]


def test_resume_does_not_mix_checkpoints(command, server):
    server.answer = lambda request: refusal(400, "no") if request["seed"] else "reply"
    command("submit", "a")
    server.answer = lambda _: "reply"
    status, asked, said = command("resume", "b")
    assert (status, asked) == (1, [])
    assert "another value of CHECKPOINT" in said
    assert command("resume", "a")[:2] == (0, ["a"])


def test_a_run_without_recorded_values_goes_on_under_the_present_ones(command):
    assert command("submit", None)[:2] == (1, [])
    assert command("resume", "a")[:2] == (0, ["a", "a"])
    assert command("submit", "a")[:2] == (0, [])
    assert query("SELECT count(*) FROM replies") == [(2,)]
