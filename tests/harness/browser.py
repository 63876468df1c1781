"""Chromium, and pages that note everything that a visitor should never meet."""

import os
import re
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from .streamlit_internals import (
    EXCEPTION,
    EXPANDER,
    FIGURE_HOST,
    FINISHED_APP,
    NOT_YET_REPLACED,
    PROBE_ROUTES,
)

TIMEOUT_MS = 90_000
DESKTOP = {"width": 1400, "height": 1000}
PHONE = {"width": 390, "height": 844}
FAILURES = f'{EXCEPTION}, [class*="st-key-failure-"]'

SHELL = "chromium-headless-shell"  # the same engine with no browser around it, so a tenth less work
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", SHELL)
_UNWANTED_FEATURES = (
    # Chromium's own toolbar is a web page, which costs a second of CPU for each new visitor.
    "InitialWebUI,PreloadTopChromeWebUI,WebUIReloadButton,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    # This flag replaces Playwright's own, which turns off these: most would call other hosts.
    "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,"
    "PreconnectToSearch,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,"
    "DestroyProfileOnBrowserClose,AvoidUnnecessaryBeforeUnloadCheckSync"
)
_QUIET = [
    # Emulating a graphics card is a fifth of a visit's CPU time, and no page uses WebGL.
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    f"--disable-features={_UNWANTED_FEATURES}",
]
# On a deep link, Streamlit tries the page's own path as the base path first.
_EXPECTED_404 = re.compile(f"{PROBE_ROUTES}$")
# Run in every page, so that a failure counts even if a later rerun replaces it.
_REPORT_FAILURES = f"""
const seen = new WeakSet();
new MutationObserver(() => {{
  for (const node of document.querySelectorAll({FAILURES!r})) {{
    if (!seen.has(node)) console.error(`The page raised: ${{node.innerText}}`);
    seen.add(node);
  }}
}}).observe(document, {{childList: true, subtree: true}});
"""
_STOP_MOTION = """
const still = new CSSStyleSheet();
still.replaceSync(`*, ::before, ::after {
  animation-duration: 0s !important; transition-duration: 0s !important;
}`);
document.adoptedStyleSheets = [still];
"""


def installed_chromium(*preferred):
    """A browser named by K3X_CHROMIUM or found on PATH. None means Playwright's own."""
    found = filter(None, map(shutil.which, (*preferred, *_NAMES)))
    return os.environ.get("K3X_CHROMIUM") or next(found, None)


@contextmanager
def launch_chromium(*preferred):
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        path = installed_chromium(*preferred)
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


def watched_page(browser, url, **context_options):
    """A new visitor. `page.problems` lists exceptions, console errors and outside requests."""
    context = browser.new_context(**{"viewport": DESKTOP} | context_options)
    context.set_default_timeout(TIMEOUT_MS)
    context.add_init_script(_REPORT_FAILURES)
    page = context.new_page()
    page.problems = problems = []

    def on_console(message):
        source = message.location.get("url", "")
        if message.type == "error" and not _EXPECTED_404.search(source):
            problems.append(f"{message.text} ({source})")

    def on_request(request):
        target = urlsplit(request.url)
        if target.scheme not in ("data", "blob") and target.netloc != urlsplit(url).netloc:
            problems.append(f"A request to another host: {request.url}")

    context.on("console", on_console)
    context.on("request", on_request)
    page.on("websocket", on_request)
    page.on("pageerror", lambda error: problems.append(f"Uncaught: {error.stack or error}"))
    return page


def still_page(browser, url, **context_options):
    """A watched page on which nothing fades or pulses, as painting that is a tenth of its work."""
    page = watched_page(browser, url, **context_options)
    page.add_init_script(_STOP_MOTION)
    return page


def settle(page):
    """Wait until the script has finished and its figures, which move what is below, are drawn.

    Just after a click the previous run still counts as finished: wait for the new content first.
    """
    # A session's first run may only ask the browser for its work, and writes no closing line.
    page.locator(f"{FINISHED_APP} .k3-runtime").first.wait_for(state="attached")
    expect(page.locator(NOT_YET_REPLACED)).to_have_count(0)
    undrawn = f"{FIGURE_HOST}:not(:has([data-ready]))"
    expect(page.locator(undrawn)).to_have_count(0)


def open_expander(page, label):
    """Open it, and wait until it has stopped growing.

    Playwright reaches a control that is still clipped by scrolling inside the panel. That scroll
    unwinds as the panel grows, so a button slides away between press and release.
    """
    panel = page.locator(EXPANDER).filter(has_text=label)
    panel.locator("summary").first.click()
    expect(panel).to_have_attribute("open", "")
    # Streamlit pins the height from the click until the animation's end.
    expect(panel).not_to_have_attribute("style", re.compile("height"))
