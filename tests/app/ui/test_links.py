import re
from functools import partial

from harness.browser import PHONE, settle
from harness.figures import chips, figure, link_box, open_from_menu, selected, type_prompt
from harness.server import wait_until
from harness.streamlit_internals import MAIN
from playwright.sync_api import expect


def test_a_link_restores_the_scene_and_holds_ones_own_prompt_only_on_request(visit, engine):
    page = visit("/attention?example=code&layer=7&head=2&edit=top-k:2&edit=silence-head:3:1")
    chips(figure(page, "attention")).nth(6).click()
    address = link_box(page).input_value()

    page.goto(address)
    view = figure(page, "attention")
    expect(view).to_contain_text("Layer 7, head 2")
    expect(selected(view)).to_have_attribute("data-index", "6")
    expect(page.get_by_label("Prompt", exact=True)).to_have_value(re.compile("^def "))
    expect(page.locator(".st-key-k3-edits")).to_contain_text("Route to 2 experts")
    expect(page.locator(".st-key-k3-edits")).to_contain_text("Silence head 1 in layer 3")

    secret = "my secret & 50% #1\n你好"
    labels = engine.labels(engine.encode(secret))
    type_prompt(page, secret)
    expect(chips(view)).to_have_text(labels)
    settle(page)
    box = link_box(page)
    assert "secret" not in box.input_value() + page.url
    page.get_by_label("Include my prompt").check()
    page.set_viewport_size(PHONE)  # which draws the popover again
    page.wait_for_timeout(500)
    expect(page.get_by_label("Include my prompt")).to_be_checked()
    page.goto(box.input_value())
    expect(chips(figure(page, "attention"))).to_have_text(labels)


def test_a_comparisons_link_holds_its_second_prompt(visit):
    page = visit("/compare?example=story&other=code")
    second = page.get_by_label("Second prompt", exact=True)
    page.goto(link_box(page).input_value())
    expect(second).to_have_value(re.compile("^def "))

    second.fill("my secret")
    second.press("Control+Enter")
    expect(figure(page, "compare")).not_to_contain_text("·total")
    settle(page)
    box = link_box(page)
    expect(page.get_by_label("Include my prompt")).to_be_visible()
    assert "secret" not in box.input_value()
    page.get_by_label("Include my prompt").check()
    page.goto(box.input_value())
    expect(second).to_have_value("my secret")

    second.fill("word " * 6000)
    second.press("Control+Enter")
    expect(page.get_by_role("button", name="Use the first 4,096 tokens")).to_be_visible()
    box = link_box(page)
    page.get_by_label("Include my prompt").check()
    expect(page.get_by_text("too long to fit in a link")).to_be_visible()
    assert "word" not in box.input_value()


# All that the figures say, and the state of every control.
_SCENE = """nodes => nodes.map((node) => [
  node.matches("input") ? `${node.value} ${node.checked}` : node.textContent,
  ...["pressed", "selected", "expanded", "checked"].map((is) => node.getAttribute(`aria-${is}`)),
].join())"""


def scene(page):
    page.mouse.move(0, 0)
    settle(page)
    shown = "figure.frame, .k3-frame-head, input:not([type=text]), [role=radio], [aria-pressed]"
    return page.locator(MAIN).locator(f"{shown}, .token, .part").evaluate_all(_SCENE)


def change(page, act, reruns=True):
    before = scene(page)
    act()
    if reruns:
        wait_until(lambda: page.wait_for_timeout(300) or scene(page) != before, "a change", 60)


def change_every_control(page):
    main = page.locator(MAIN)
    for tile in main.locator(".tile[aria-pressed=false]").all()[-1:]:
        change(page, tile.click)
    for switch in main.locator("label:has(input[type=checkbox])").all()[::-1]:
        change(page, switch.click)
    for slider in main.locator("input[type=range]").all():
        in_figure = slider.evaluate("node => node.getRootNode() !== document")
        key = "ArrowRight" if slider.input_value() == slider.get_attribute("min") else "ArrowLeft"
        change(page, partial(slider.press, key), reruns=not in_figure)
    for part in main.get_by_role("button", name="Layer 7: MLA").all():
        change(page, part.click)
    for chart in main.get_by_role("application", name="gives each expert").all():
        chart.click()
    for group in main.locator(".segmented:not([aria-label=Model])").all():
        name = group.get_attribute("aria-label")
        change(page, group.locator("[aria-pressed=false]").last.click, name in ("Layer", "Head"))
    page.keyboard.press("Tab")


def shared_address(page):
    box = link_box(page)
    for include in page.get_by_label("Include my prompt").all():
        include.check()
    address = box.input_value()
    page.keyboard.press("Escape")
    return address


def test_every_view_shows_the_receiver_what_its_sender_saw(visit):
    sender, receiver = visit("/?prompt=a+%3D+b%0Aa+is"), visit("/depth?example=code&edit=no-delta")

    def assert_shared():
        receiver.goto(shared_address(sender))
        wait_until(lambda: len(scene(receiver)) == len(scene(sender)), "the same parts", 60)
        assert scene(receiver) == scene(sender)

    for title in ("The model", "Attention", "State", "Depth", "Routing", "Predict", "Compare"):
        open_from_menu(sender, title)
        if title == "Compare":
            change(sender, sender.get_by_role("radio", name="Story").last.click)
        change_every_control(sender)
        if title == "Predict":
            sender.get_by_role("button", name="Sweep the heads").click()
            figure(sender, "sweep").get_by_role("application").click()
        assert_shared()
        for undo in sender.locator(".st-key-k3-edits button").all()[-1:]:
            change(sender, undo.click)
    change(sender, sender.get_by_text("With and without edits").click)
    assert_shared()


def test_an_anchor_scrolls_to_the_figure_and_not_to_the_title_of_the_same_name(visit):
    page = visit("/attention#attention", viewport=PHONE)
    expect(figure(page, "attention").get_by_role("slider")).to_be_in_viewport()
    expect(page.get_by_role("heading", level=1)).not_to_be_in_viewport()


def test_nonsense_in_a_link_falls_back_with_a_notice(visit):
    page = visit(
        "/state?example=<b>x&layer=99&head=-1&token=²&edit=top-k:0&edit=explode&ids=1.x"
        "&page=[&controls=1"
    )
    figure(page, "state")
    notices = page.locator(".k3-notice")
    expect(notices).to_have_count(9)
    expect(notices.first).to_contain_text("example “<b>x” was ignored")
    expect(page.locator(".st-key-k3-edits")).to_have_count(0)
