import pytest
from harness.browser import PHONE, settle
from harness.figures import figure, selected, turn_to
from harness.streamlit_internals import MAIN
from playwright.sync_api import expect

# Each route, and the last figure that it draws for an edited model.
PAGES = {
    **dict.fromkeys(["", "attention", "state", "depth", "routing", "predict"], "edit_effect"),
    "compare": "compare_attention",
    "experiments": "color_scheme",
}


@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}],
    ids=["light desktop", "dark phone"],
)
def test_axe_finds_nothing_serious_and_nothing_overflows(visit, axe, options):
    page = visit("/?edit=top-k:2", reduced_motion="reduce", **options)
    for route, last in PAGES.items():
        if route:
            turn_to(page, f"/{route}")
        page.locator(f"[data-figure={last}][data-ready]").wait_for(state="attached")
        expect(page.locator("[data-figure]:not([data-ready])")).to_have_count(0)
        settle(page)
        assert axe(page) == [], route
        main = page.locator(MAIN)
        assert main.evaluate("node => node.scrollWidth <= node.clientWidth"), route


def test_a_head_and_a_token_are_chosen_by_keyboard_alone(visit):
    page = visit("/attention?layer=2&head=0")
    view = figure(page, "attention")
    page.get_by_role("button", name="Layer 2, head 0").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(view).to_contain_text("Layer 3, head 1")
    expect(page.get_by_role("button", name="Layer 3, head 1")).to_be_focused()
    # Past the overview's two shape buttons and its PNG, CSV and Python, to the text.
    for key in (*["Tab"] * 6, "Home", "ArrowRight"):
        page.keyboard.press(key)
    expect(selected(view)).to_have_attribute("data-index", "1")
