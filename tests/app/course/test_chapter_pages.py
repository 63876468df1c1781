"""Every chapter in a real browser, and what a reader does in one."""

import re
from io import BytesIO

import pytest
from harness.browser import PHONE, settle
from harness.figures import DRAWN
from harness.server import wait_until
from harness.streamlit_internals import EXCEPTION, MAIN, MENU
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from k3x_app.course.exercises import ANCHOR, exercise_section
from k3x_app.course.loading import load
from k3x_app.locations import CONTENT

CHAPTERS = load([CONTENT]).chapters
WIDGET = '[class*="st-key-k3-widget-"]'
# Folded answers and closed cards included. KaTeX draws a command that it does not know in red.
UNRENDERED = r"""() => [...document.querySelectorAll(".k3-text")].flatMap((node) => {
  const copy = node.cloneNode(true);
  const faults = [...copy.querySelectorAll('.katex-error, [mathcolor="#cc0000"], .language-math')];
  for (const done of copy.querySelectorAll(".katex, code, pre")) done.remove();
  const markup = copy.textContent.match(/.{0,20}(\$|\\\w|\{[{.]|\[\[|\]\(|\*\*).{0,20}/g);
  return [...faults.map((fault) => fault.textContent), ...(markup ?? [])];
})"""
PICTURE = """(node) =>
  [node.innerHTML, ...[...node.querySelectorAll("canvas")].map((each) => each.toDataURL())]"""


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.slug)
def test_a_chapter_opens_and_a_widget_works(read, chapter):
    reader = read(f"/{chapter.route}")
    link = reader.locator(MENU).get_by_role("link", name=chapter.label, exact=True)
    expect(link).to_have_attribute("href", re.compile(f"/{chapter.route}$"))
    for widget in chapter.widgets:
        slot = reader.locator(f".st-key-k3-widget-{widget.name.replace('.', '-')}")
        expect(slot.locator(f"{DRAWN}, {EXCEPTION}").first).to_be_visible()
    settle(reader)
    expect(reader.locator("h1")).to_have_text(chapter.front.title)
    expect(reader.locator(f"{WIDGET} [data-figure]:not([data-ready])")).to_have_count(0)
    reader.wait_for_function("!document.querySelector('.language-math')")
    assert reader.evaluate(UNRENDERED) == []
    anchors = reader.locator(".k3-text :is(h2, h3)").evaluate_all("all => all.map(h => h.id)")
    ending = ["takeaways", *[ANCHOR] * bool(exercise_section(chapter.slug)), "quiz"]
    assert anchors == [*(heading.anchor for heading in chapter.headings), *ending]

    slider = reader.locator("input[type=range]")
    figure = reader.locator(f"{WIDGET} [data-figure=explorable]").filter(has=slider).first
    drawn = figure.locator(".panels").first
    before = drawn.evaluate(PICTURE)
    handle = figure.locator(slider).first
    handle.press("Home" if handle.input_value() == handle.get_attribute("max") else "End")
    wait_until(lambda: drawn.evaluate(PICTURE) != before, "it to follow its slider", seconds=30)


def test_a_definition_opens_by_hover_and_keyboard_and_links_keep_the_session(read, axe):
    page = read("/ch-assembled")
    term, card = page.locator("[data-term=block]").first, page.locator("#term-block")
    page.locator("[data-figure=scorekeeper][data-ready]").wait_for()
    assert axe(page, within=MAIN) == []
    term.hover()
    expect(card).to_contain_text("23 blocks, then one extra MLA layer")
    expect(card).to_be_visible()
    page.locator("h1").hover()
    expect(card).to_be_hidden()

    term.press("Enter")
    expect(card).to_be_focused()
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    expect(term).to_be_focused()

    page.evaluate("window.stillHere = true")
    term.press("Enter")
    card.get_by_role("link", name="Glossary").click()
    expect(page.locator(".k3-entry").first).to_have_attribute("data-entry", "block")
    assert page.evaluate("window.stillHere")


def test_on_a_phone_a_tap_opens_a_definition_and_the_readers_picture_is_cut_up(visit):
    page = visit("/ch-vision#patches", viewport=PHONE, has_touch=True)
    figure = page.locator("[data-figure=patches][data-ready]")
    expect(figure).to_contain_text("192 patches and 48 tokens")
    expect(page.locator("h2#patches")).to_be_in_viewport()
    page.locator("[data-term=patch]").tap()
    expect(page.locator("#term-patch")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    assert page.locator(MAIN).evaluate("main => main.scrollWidth <= main.clientWidth")

    picture = BytesIO()
    Image.new("RGB", (300, 75), "teal").save(picture, "PNG")
    page.get_by_role("button", name="Use your own picture").click()
    file = {"name": "strip.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    page.locator("input[type=file]").set_input_files(file)
    expect(figure).to_contain_text("224 × 56 pixels make 64 patches and 16 tokens")
    page.locator("input[type=file]").set_input_files(file | {"buffer": b"not a picture"})
    expect(page.get_by_text("The harbour is shown instead.")).to_be_visible()


def test_the_calculator_gives_k3s_counts_and_follows_a_change(read):
    calculator = read("/ch-assembled").locator(".st-key-k3-widget-assembled-calculator")
    total = calculator.get_by_role("row", name="Language model")
    expect(total).to_contain_text(re.compile("2,779,484,476,000.*104,189,612,640"))
    chosen = calculator.get_by_label("Chosen for a token")
    chosen.fill("32")
    chosen.press("Enter")
    expect(total).to_contain_text(re.compile("2,779,484,476,000.*152,809,984,608"))
    chosen.fill("900")
    chosen.press("Enter")
    expect(calculator).to_contain_text("cannot choose 900 of 896")


def test_the_trained_tower_reads_the_readers_picture(read):
    page = read("/ch-vision")
    widget = page.locator(".st-key-k3-widget-sight-answer")
    expect(widget).to_contain_text("red circle")
    picture, drawn = BytesIO(), Image.new("RGB", (448, 224), "white")
    ImageDraw.Draw(drawn).circle((224, 112), 80, "green")
    drawn.save(picture, "PNG")
    widget.get_by_role("button", name="Show it a picture of yours").click()
    file = {"name": "circle.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    page.locator("input[type=file]").set_input_files(file)
    expect(widget).to_contain_text("green circle")
