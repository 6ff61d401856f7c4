import gc
import multiprocessing.forkserver
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import Processes

# testcontainers reads these when it is imported. Its reaper is an image that needs a registry.
os.environ.setdefault("TESTCONTAINERS_RYUK_DISABLED", "true")
os.environ.setdefault("TESTCONTAINERS_CONNECTION_MODE", "docker_host")
os.environ.setdefault("TESTCONTAINERS_HOST_OVERRIDE", "127.0.0.1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # hundreds of commands are started
for name in ("ORCHESTRATOR_BROKER", "ORCHESTRATOR_BASE_IMAGE", "ORCHESTRATOR_RUNTIME"):
    os.environ.pop(name, None)

gc.set_threshold(100_000)  # by default a fifth of these processes' time goes to collecting

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Now, while the working folder is the one from which the server can import `tests`."""
    multiprocessing.forkserver.ensure_running()
    gc.freeze()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a module's fixture go to one process, so that it is made once."""
    for item in items:
        shared = {name for name, found in item._fixtureinfo.name2fixturedefs.items() if found[-1].scope == "module"}
        if shared:
            given = item.callspec.params if hasattr(item, "callspec") else {}
            group = "-".join([item.path.stem, *(str(given[name]) for name in sorted(shared & given.keys()))])
            item.add_marker(pytest.mark.xdist_group(group))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"skipped: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def data():
    """The folder of other people's benchmarks and replies, which the repository does not hold."""
    folder = os.environ.get("ORCHESTRATOR_TEST_DATA")
    if not folder:
        pytest.skip("ORCHESTRATOR_TEST_DATA does not name the folder of public benchmark data (docs/development.md)")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own store, and its own idea of "this host", so that one test's race stalls no other."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ORCHESTRATOR_HOME", str(folder / "store"))
    monkeypatch.setenv("ORCHESTRATOR_LOCKS", str(folder / "locks"))
    yield folder / "store"
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture
def fetched(data):
    """The public suites, ready under their names."""
    from orchestrator.suites.catalog import fetch_suite

    for name in ("fortran-humaneval", "humaneval", "mceval"):
        fetch_suite(name, data / name)


@pytest.fixture
def broker():
    from tests.servers import RedisServer

    with RedisServer() as server:
        yield server
