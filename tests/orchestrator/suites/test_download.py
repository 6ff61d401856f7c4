import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from gauntlet_workers.errors import InputError, SetupError
from orchestrator.suites.catalog import CATALOG, fetch_suite, load_suite
from orchestrator.suites.download import FORTRAN_HUMANEVAL, Download

FILES = {"a.json": b"[]", "b.txt": b"text"}
SOURCE = Download(
    "mine", "owner/commit", {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
)


@pytest.fixture
def origin(tmp_path):
    folder = tmp_path / "mirror" / SOURCE.path
    folder.mkdir(parents=True)
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(autouse=True)
def asked(tmp_path, monkeypatch):
    """The paths that a local mirror has been asked for."""
    paths = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            paths.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "mirror")) as server:
        monkeypatch.setenv("ORCHESTRATOR_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("ORCHESTRATOR_SUITE_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield paths
        server.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


def test_files_are_fetched_once_and_again_when_damaged(origin, asked):
    assert contents(SOURCE.fetch()) == contents(SOURCE.fetch()) == FILES
    assert asked == ["/owner/commit/a.json", "/owner/commit/b.txt"]
    (SOURCE.folder / "b.txt").write_text("edited")
    assert contents(SOURCE.fetch()) == FILES
    assert asked[2:] == ["/owner/commit/b.txt"]


@pytest.mark.parametrize(("local", "fault"), [(False, SetupError), (True, InputError)])
def test_a_wrong_checksum_keeps_nothing(origin, local, fault):
    (origin / "b.txt").write_text("edited")
    with pytest.raises(fault, match=r"b\.txt is not the pinned file"):
        SOURCE.fetch(origin if local else None)
    assert contents(SOURCE.folder) == {}


def test_a_failed_download_names_the_offline_way():
    with pytest.raises(SetupError, match=r"HTTP 404.*suites fetch fortran-humaneval --from"):
        load_suite("fortran-humaneval")


def test_a_folder_needs_no_server(origin, asked):
    assert (contents(SOURCE.fetch(origin)), asked) == (FILES, [])
    with pytest.raises(InputError, match=r"must hold a\.json and b\.txt"):
        SOURCE.fetch(origin.parent)


def test_the_real_benchmarks_match_their_pins(data, tmp_path, asked):
    mirrored = tmp_path / "mirror" / FORTRAN_HUMANEVAL.path
    mirrored.parent.mkdir(parents=True)
    mirrored.symlink_to(data / "fortran-humaneval")
    fetch_suite("humaneval", data / "humaneval")
    for name in ("fortran-humaneval", "humaneval"):
        assert (len(load_suite(name).tasks), CATALOG[name].state) == (164, "fetched")
    assert len(asked) == 2
