import shutil

import pytest
from playwright.sync_api import sync_playwright

from orchestrator.store.writer import Store
from tests.orchestrator.conftest import Maker

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")  # the first takes half the time
    if chromium is None:
        pytest.skip("chromium is not on PATH; scripts/test installs it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def context(browser):
    """A context takes longer to make than most tests take to run."""
    return browser.new_context(offline=True)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Like `make`, for runs that a module's tests only read."""
    with Store(tmp_path_factory.mktemp("shared")) as store:
        yield Maker(store)


@pytest.fixture
def visit(browser, context, tmp_path):
    """Opens a page. Every test also fails on a console message, a request, or a script that is not the page's."""
    file, tabs, complaints = tmp_path / "report.html", [], []

    def visit(html, width=1200, at="", **options):
        file.write_text(html, encoding="utf-8")
        tab = browser.new_page(offline=True, **options) if options else context.new_page()
        tab.set_viewport_size({"width": width, "height": 800})
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", complaints.append)
        tab.on(
            "request",
            lambda request: request.url.startswith((file.as_uri(), "data:")) or complaints.append(request.url),
        )
        tab.goto(file.as_uri() + at)
        tabs.append(tab)
        return tab

    yield visit
    for tab in tabs:
        assert tab.evaluate("window.ran") is None
        tab.close()
    assert complaints == []
