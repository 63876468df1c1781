"""The site as a team hosts it: under a base path, with their own content."""

from urllib.parse import urlsplit

from harness.figures import answer, figure, link_box
from harness.server import ROOT, running_server
from harness.streamlit_internals import MENU
from playwright.sync_api import expect

OPTIONS = "--content", ROOT / "tests" / "data" / "team-content", "--base-path", "/team/k3"


def test_links_keep_the_session_and_progress_survives_a_restart(new_page):
    with running_server(*OPTIONS) as server:
        page = new_page(server.url)
        prompt = page.get_by_label("Prompt", exact=True)
        page.goto(f"{server.url}/depth?prompt=kept")
        figure(page, "depth")
        assert link_box(page).input_value().startswith(f"{server.url}/depth?v=2")
        page.keyboard.press("Escape")
        page.get_by_role("link", name="Read the chapter").click()
        expect(page).to_have_url(f"{server.url}/ch-attnres")
        page.locator(MENU).get_by_role("link", name="State", exact=True).click()
        figure(page, "state")
        expect(prompt).to_have_value("kept")

        page.goto(f"{server.url}/ch-our-cluster")
        expect(page.locator("h1")).to_have_text("Our cluster")
        expect(page.get_by_text("at $3 an hour")).to_be_visible()
        expect(page.get_by_text("Where the bytes are")).to_be_visible()
        answer(page, "our-cluster/fits", "right")
        page.get_by_role("link", name="Route a ticket").click()
        expect(prompt).to_have_value("The export fails when the table is empty.")
        page.goto("about:blank")  # an open page would log errors while the server is down

    with running_server(*OPTIONS, "--port", urlsplit(server.url).port):
        page.goto(f"{server.url}/course")
        expect(page.locator("[data-chapter=our-cluster]")).to_contain_text("1 of 1 right")
        page.close()
