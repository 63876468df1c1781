"""The figures of chapters 1 to 9 answer their own questions, and bear any setting or text."""

import re

import pytest
from harness.browser import PHONE, settle
from harness.figures import DRAWN
from harness.streamlit_internals import MAIN
from playwright.sync_api import expect

from k3x_app.course.loading import load
from k3x_app.locations import CONTENT

CHAPTERS = load([CONTENT]).chapters[:9]
BROKEN = re.compile(r"NaN|undefined|Infinity|\[object")


@pytest.fixture(scope="module")
def reader_options():
    return {"viewport": PHONE}


def widget(page, name):
    return page.locator(f'[class*="st-key-k3-widget-{name.replace(".", "-")}"]')


def test_a_tile_of_18_overflows_real_bf16(read):
    figure = widget(read("/ch-chunkwise"), "chunkwise.overflow")
    size = figure.get_by_role("slider", name="Tile size")
    size.press("ArrowRight")
    expect(figure).to_contain_text("Safe: the largest factor is e^85")
    size.press("ArrowRight")
    expect(figure).to_contain_text("Overflow. From token 17 on")


def test_the_attention_row_follows_the_readers_text(read):
    figure = widget(read("/ch-attention"), "attention.row")
    box = figure.get_by_role("textbox")

    box.fill("word " * 100)
    box.blur()
    expect(figure).to_contain_text("takes up to 40 tokens")

    box.fill("")
    box.blur()
    expect(figure).to_contain_text("100% of its weight")

    box.fill("the cat and the dog")
    box.blur()
    figure.get_by_role("option").filter(has_text="and").click()
    figure.get_by_role("slider", name="Sharpness").press("Home")
    expect(figure).to_contain_text("Every visible token gets the same weight, 25%")


def test_the_door_needs_the_correction_in_one_layer(read):
    figure = widget(read("/ch-delta-rule"), "delta_rule.in_the_model")
    layers, note = (
        figure.get_by_role("group", name="Correction off"),
        figure.locator("p.notice").last,
    )
    for layer, known in [("None", True), ("6", False), ("5", True), ("All", False)]:
        layers.get_by_role("button", name=layer, exact=True).click()
        expect(note).to_have_text(re.compile("“·open”, at 9" if known else r"at \d%"))


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.slug)
def test_on_a_phone_every_figure_bears_its_extremes_and_an_empty_text(read, chapter):
    page = read(f"/{chapter.route}")
    for placed in chapter.widgets:
        slot = widget(page, placed.name)
        drawn = slot.locator(DRAWN).first
        expect(drawn).to_be_visible()
        for key, end in (("Home", "first"), ("End", "last")):
            for slider in drawn.get_by_role("slider").all():
                slider.press(key)
            for choice in drawn.locator(".row [role=group]").all():
                getattr(choice.get_by_role("button"), end).click()
            assert not BROKEN.search(drawn.inner_html()), placed.name
        for box in slot.get_by_role("textbox").all():
            before = drawn.locator("figure").first.text_content()
            box.fill("")
            box.blur()
            expect(drawn.locator("figure").first).not_to_have_text(before)
            settle(page)
            assert not BROKEN.search(drawn.inner_html()), placed.name
    too_wide = (
        "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).map(one => one.innerText)"
    )
    assert page.locator(f"{MAIN}, .katex-display").evaluate_all(too_wide) == []
