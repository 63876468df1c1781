"""Using the live figures as a visitor does, and reading their numbers."""

import csv

import numpy as np
from playwright.sync_api import expect

from .browser import settle
from .streamlit_internals import MENU

# One of our figures, or a library's chart.
DRAWN = "[data-ready]:not([data-figure=color_scheme]), svg.marks, .main-svg"


def figure(page, name):
    found = page.locator(f"[data-figure={name}][data-ready]")
    found.wait_for()
    return found


def chart(page, key):
    """The frame of an Altair chart, a Plotly map or a table, once that is drawn."""
    found = page.locator(f".st-key-k3-frame-{key}")
    found.locator("svg.marks, .main-svg, canvas").first.wait_for()
    return found


def chips(scope):
    return scope.get_by_role("listbox").first.get_by_role("option")


def selected(scope):
    return scope.locator("[role=option][aria-selected=true]").first


def type_prompt(page, text):
    box = page.get_by_label("Prompt", exact=True)
    box.fill(text)
    box.press("Control+Enter")


def sentence(scope):
    """What the first frame says to notice."""
    return scope.locator(".notice").first


def link_box(page):
    page.get_by_role("button", name="Link").click()
    return figure(page, "share").get_by_role("textbox", name="Link")


def open_from_menu(page, title):
    page.locator(MENU).get_by_role("link", name=title, exact=True).click()
    heading = "Look inside Kimi K3" if title == "The model" else title
    expect(page.get_by_role("heading", name=heading, exact=True, level=1)).to_be_visible()
    settle(page)


def turn_to(page, route):
    """Follows the menu's link, even if a phone folds it away. Loading anew costs seconds more."""
    page.locator(f"{MENU} a[href$='{route}']").first.dispatch_event("click")
    page.locator(f".st-key-k3-page-{route.removeprefix('/')}").wait_for(state="attached")
    settle(page)


def answer(page, question, verdict):
    """Picks a quiz question's right choice, or its first wrong one."""
    page.locator("[data-figure=scorekeeper][data-ready]").wait_for(state="attached")
    choice = page.locator(f'[data-question="{question}"] [data-verdict={verdict}]').first
    choice.locator("summary").click()
    return choice


def download(scope, kind):
    """The path of the first frame's PNG or CSV."""
    with scope.page.expect_download() as started:
        scope.get_by_role("button", name=f"Download {kind}").first.click()
    return started.value.path()


def read_csv(scope):
    """The first frame's CSV, by column: as numbers where all cells are, else as text."""
    with download(scope, "CSV").open(encoding="utf-8-sig", newline="") as file:
        names, *rows = csv.reader(file)
    return {name: _typed(cells) for name, cells in zip(names, zip(*rows, strict=True), strict=True)}


def _typed(cells):
    try:
        return np.array([float(cell or "nan") for cell in cells])
    except ValueError:
        return list(cells)


def cell_position(canvas, row, column):
    """Where a heatmap's cell is, for `hover` and `click`."""
    box = canvas.bounding_box()
    rows, columns = (int(canvas.get_attribute(side)) for side in ("height", "width"))
    return {"x": (column + 0.5) * box["width"] / columns, "y": (row + 0.5) * box["height"] / rows}


def tooltip_value(scope, name):
    """The unrounded value behind the open tooltip."""
    return float(scope.locator(f".tooltip:visible [data-{name}]").get_attribute(f"data-{name}"))


class Traffic:
    """What passes over the page's websocket. Create it before opening the page."""

    def __init__(self, page):
        self.sent_messages = self.received_bytes = 0
        page.on("websocket", self._watch)

    def _watch(self, socket):
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, _):
        self.sent_messages += 1

    def _received(self, payload):
        self.received_bytes += len(payload)
