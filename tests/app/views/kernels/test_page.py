"""The recorded benchmark, the live one and the source."""

import re

import numpy as np
from harness.browser import PHONE
from harness.figures import chart, read_csv
from harness.streamlit_internals import MAIN
from playwright.sync_api import expect

from k3x.bench.results import recorded
from k3x_app.figures.theme import COLORS, DARK_COLORS
from k3x_app.views.kernels.sources import KERNELS


def assert_accessible(page, axe):
    chart(page, "whole-model")
    assert axe(page, within=".st-key-speedups, .st-key-roofline, .st-key-whole-model") == []
    assert page.locator(MAIN).evaluate("node => node.scrollWidth <= node.clientWidth")


def test_the_figures_hold_the_recorded_times_and_name_the_card(visit, axe):
    page, report = visit("/kernels"), recorded("h100")
    assert_accessible(page, axe)
    rows = [row for row in report.comparisons if row.ours.graph_ms]
    for key, left_out in ("speedups", ()), ("roofline", ("kda-verify", "kda-split")):
        times = [x.graph_ms for r in rows if r.name not in left_out for x in (r.ours, r.baseline)]
        drawn = chart(page, key)
        expect(drawn).to_contain_text(report.device)
        np.testing.assert_allclose(read_csv(drawn)["graph_ms"], times, rtol=1e-4)
    speedups = chart(page, "speedups")
    ratios = speedups.locator("text").filter(has_text=re.compile("×$"))
    expect(speedups).to_contain_text(f"triton {report.versions['triton']}")
    expect(ratios).to_have_text([f"{r.speedup('graph'):.2f}×" for r in rows])
    slower = sum(label.startswith("0.") for label in ratios.all_text_contents())
    expect(speedups).to_contain_text(f"takes longer in {slower} of {len(rows)}")
    speedups.get_by_text("Calls from Python").click()
    expect(ratios).to_have_text([f"{r.speedup('eager'):.2f}×" for r in rows])

    bar = speedups.locator("[aria-roledescription=bar]").first
    expect(bar).to_have_attribute("fill", COLORS["kda"])
    page.emulate_media(color_scheme="dark")
    expect(bar).to_have_attribute("fill", DARK_COLORS["kda"])

    page.get_by_role("button", name="Run the benchmark").click()
    measured = chart(page, "measured")
    expect(measured).to_contain_text("Measured just now")
    table = read_csv(measured)
    assert table["implementation"][1] == "a loop over tokens"
    assert all(0 < error < 1e-4 for error in table["error"])


def test_every_kernel_is_shown_beside_its_reference_on_a_dark_phone(visit, axe):
    page = visit("/kernels", color_scheme="dark", viewport=PHONE)
    assert_accessible(page, axe)
    source = page.locator(".st-key-k3-source")
    for name, kernel in reversed(KERNELS.items()):
        page.get_by_role("radio", name=name, exact=True).click()
        for excerpt in (kernel.reference, *kernel.triton):
            expect(source).to_contain_text(f"def {excerpt.functions.split()[0]}(")
