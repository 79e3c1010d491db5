"""A real browser for the tests that need one."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

from cartographer.rendering import render


def unavailable(reason):
    if os.environ.get("CARTOGRAPHER_REQUIRE_BROWSER") == "1":
        pytest.fail(reason)
    pytest.skip(reason)


# Playwright keeps an event loop running, which other tests must not find there.
@pytest.fixture(scope="module")
def browser():
    installed = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=installed)
        except Error:
            unavailable("no Chromium starts here: install it, or run `playwright install chromium`")
        yield chromium
        chromium.close()


@pytest.fixture
def npm_script():
    def read(path):
        file = Path(__file__).parent / "node_modules" / path
        if not file.exists():
            unavailable("run `npm install --no-package-lock --prefix tests/rendering` first")
        return file.read_text(encoding="utf-8")

    return read


@pytest.fixture
def visit(browser, tmp_path):
    """Open a map's page from disk. An error in the console or any other request fails the test."""
    pages, trouble = [], []

    def open_page(data, anchor="", options=None, **context):
        file = tmp_path / f"map{len(pages)}.html"
        text = data if isinstance(data, str) else render(data, "html", options)
        file.write_text(text, encoding="utf-8", newline="")
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 800}, **context})
        pages.append(page)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.message))
        page.on("request", lambda it: it.url.startswith(file.as_uri()) or trouble.append(it.url))
        page.goto(file.as_uri() + anchor)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
