"""One server and one Chromium for all browser tests. K3X_TEST_URL reuses a running server."""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from harness.browser import SHELL, launch_chromium, settle, still_page
from harness.figures import turn_to
from harness.server import running_server
from harness.streamlit_internals import MAIN


@pytest.fixture(scope="session")
def site_url():
    if url := os.environ.get("K3X_TEST_URL"):
        yield url.rstrip("/")
        return
    with running_server("--device", "cpu", env={"K3X_DEBUG": "1"}) as server:
        yield server.url


@pytest.fixture(scope="session")
def browser():
    with launch_chromium(SHELL) as chromium:
        yield chromium


@pytest.fixture
def new_page(browser):
    """`new_page(url, **context_options)` is a blank page that fails the test on any problem."""
    pages = []

    def create(url, **context_options):
        pages.append(still_page(browser, url, **context_options))
        return pages[-1]

    yield create
    problems = [problem for page in pages for problem in page.problems]
    for page in pages:
        page.context.close()
    assert not problems, "\n".join(problems)


@pytest.fixture
def visit(new_page, site_url):
    """`visit("/state?layer=1", color_scheme="dark")` opens a page as a new visitor."""

    def open_path(path="/", **context_options):
        page = new_page(site_url, base_url=site_url, **context_options)
        page.goto(site_url + path)
        settle(page)
        return page

    return open_path


@pytest.fixture(scope="module")
def reader_options():
    return {}


@pytest.fixture(scope="module")
def _reader(browser, site_url, reader_options):
    page = still_page(browser, site_url, **reader_options)
    page.goto(f"{site_url}/course")
    settle(page)
    yield page
    page.context.close()


@pytest.fixture
def read(_reader):
    """`read("/ch-kda")` opens a chapter from the menu, for a visitor whom a file's tests share."""

    def open_chapter(route):
        turn_to(_reader, route)
        return _reader

    yield open_chapter
    problems, _reader.problems[:] = list(_reader.problems), []
    assert not problems, "\n".join(problems)


@pytest.fixture(scope="session")
def axe():
    """`axe(page, within=selector)` lists axe-core's serious and critical findings."""
    checker = Axe()

    def findings(page, within=MAIN):
        return [
            f"{violation['id']}: {node['html'][:200]} {node.get('failureSummary', '')}"
            for violation in checker.run(page, context=within).response["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]

    return findings


@pytest.fixture
def page(new_page, site_url):
    """A new visitor who has opened nothing yet. `page.goto("/state")` goes to the site."""
    return new_page(site_url, base_url=site_url)
