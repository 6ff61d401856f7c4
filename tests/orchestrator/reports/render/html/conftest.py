import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not on PATH; scripts/test installs it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. Every test also fails on a console message, a request, or a script that is not the page's."""
    file, tabs, complaints = tmp_path / "report.html", [], []

    def visit(html, width=1200, at="", **options):
        file.write_text(html, encoding="utf-8")
        tab = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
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
