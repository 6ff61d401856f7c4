"""Engines that are set up otherwise than this machine's."""

import hashlib
import json
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import docker
import pytest
from docker.errors import ImageNotFound

from gauntlet_workers.errors import SetupError
from gauntlet_workers.sandbox.backends import engine
from gauntlet_workers.sandbox.backends.image import Recipe
from gauntlet_workers.sandbox.backends.image_folder import one_at_a_time
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend
from tests.support import free_port

PLAIN, REMAPPED = ["name=seccomp,profile=default"], ["name=seccomp,profile=default", "name=userns"]


class Engine:
    def __init__(self, options, failure=None):
        self.api = self.images = self
        self.network, self._options, self._failure = None, options, failure

    def info(self):
        return {"SecurityOptions": self._options}

    def get(self, name):
        if self.network is None:
            raise ImageNotFound(name)
        return SimpleNamespace(id="built", attrs={"RootFS": {}})

    def build(self, network_mode, **_):
        self.network = network_mode
        return [{"error": self._failure}] if self._failure else []


@pytest.fixture(autouse=True)
def own_lock(tmp_path, monkeypatch):
    monkeypatch.setenv("ORCHESTRATOR_IMAGES", str(tmp_path / "images"))


def test_commands_that_start_together_build_once_even_for_another_engine():
    builds = []

    class Slow(Engine):
        def build(self, **options):
            builds.append(options["tag"])
            time.sleep(0.3)
            return super().build(**options)

    client = Slow(PLAIN)
    with one_at_a_time(), ThreadPoolExecutor(3) as threads:
        assert (
            list(threads.map(lambda _: engine.ensure_image(client, Recipe("base"), print), range(3))) == ["built"] * 3
        )
    assert builds == [Recipe("base").tag]


@pytest.mark.parametrize(("options", "network"), [(PLAIN, "host"), (None, "host"), (REMAPPED, "default")])
def test_a_build_has_the_hosts_network_unless_userns_remap_forbids_it(options, network):
    client = Engine(options)
    assert engine.ensure_image(client, Recipe("base"), print) == "built"
    assert client.network == network


@pytest.mark.parametrize("options", [PLAIN, REMAPPED])
def test_a_failed_build_blames_userns_remap_only_where_it_is_on(options):
    with pytest.raises(SetupError, match="Temporary failure resolving") as raised:
        engine.ensure_image(Engine(options, "Temporary failure resolving"), Recipe("base"), print)
    assert ("userns-remap" in str(raised.value)) == (options is REMAPPED)


@pytest.fixture(params=["variable", "context"])
def over_ssh(request, tmp_path, monkeypatch):
    address = f"ssh://me@127.0.0.1:{free_port()}"
    monkeypatch.setenv("DOCKER_HOST", address)
    if request.param == "context":
        folder = tmp_path / "contexts" / "meta" / hashlib.sha256(b"far").hexdigest()
        folder.mkdir(parents=True)
        context = {"Name": "far", "Metadata": {}, "Endpoints": {"docker": {"Host": address}}}
        (folder / "meta.json").write_text(json.dumps(context))
        (tmp_path / "config.json").write_text(json.dumps({"currentContext": "far"}))
        monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
        monkeypatch.delenv("DOCKER_HOST")
        monkeypatch.delenv("DOCKER_CONTEXT", raising=False)


def test_an_engine_over_ssh_gets_its_cause_and_remedy(over_ssh):
    with pytest.raises(SetupError, match=r"cannot reach an ssh:// engine .* `ssh -NL .*orchestrator worker"):
        open_backend(SandboxChoice(kind="docker"), print)
    notes = []
    assert open_backend(SandboxChoice(), notes.append).name == "bubblewrap"
    assert "ssh -NL" in notes[0]


def test_a_refused_ssh_login_is_not_taken_for_a_closed_socket(over_ssh, monkeypatch):
    def refuse():
        raise Exception("Permission denied (publickey).")  # paramiko's errors are of no class that we know

    monkeypatch.setattr(docker, "from_env", refuse)
    with pytest.raises(SetupError, match=r"ssh:// engine \(Permission denied"):
        engine.connect()
