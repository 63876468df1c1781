"""Quizzes, progress in the browser and in a file, and the team page."""

import json

from harness.browser import settle
from harness.figures import answer, chart, read_csv
from harness.streamlit_internals import MAIN, MENU
from playwright.sync_api import expect


def progress_file(file_name, **fields):
    blank = {"format": "k3x-progress", "version": 1, "name": "", "last": None, "read": []}
    text = json.dumps(blank | {"answers": {}} | fields)
    return {"name": file_name, "mimeType": "application/json", "buffer": text.encode()}


def test_first_attempts_are_kept_and_travel_in_a_file(visit, axe):
    page = visit("/ch-vision")
    expect(answer(page, "vision/rope", "wrong").get_by_text("Not quite.")).to_be_visible()
    answer(page, "vision/rope", "right")
    answer(page, "vision/shuffle", "right")
    page.reload()
    expect(page.get_by_text("1 of 2 right at the first attempt, 2 to go.")).to_be_visible()
    expect(page.locator('[data-question="vision/rope"] .k3-first-wrong')).to_be_visible()
    settle(page)
    answer(page, "vision/token-count", "right")
    answer(page, "vision/from-scratch", "right")

    page.get_by_role("link", name="Contents").click()
    expect(page.locator("[data-chapter=vision]")).to_contain_text(
        "✓ Read 3 of 4 right", use_inner_text=True
    )
    expect(page.locator(".k3-continue")).to_contain_text("16. Post-training")
    assert axe(page, within=MAIN) == []
    page.get_by_text("★ Short path", exact=True).click()
    expect(page.locator(".k3-row")).to_have_count(5)
    page.locator(".k3-continue").get_by_role("link", name="1. K3 in ten minutes").click()
    page.get_by_role("button", name="Mark as read").click()
    page.locator(MENU).get_by_role("link", name="Contents").click()
    expect(page.locator(".k3-continue")).to_contain_text("7. Forgetting: KDA")
    page.get_by_text("Five-day plan", exact=True).click()
    expect(page.locator(".k3-group")).to_contain_text([f"Day {day}" for day in range(1, 6)])
    page.get_by_label("Your name").fill("Zoë")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download progress").click()
    saved = download.value.path().read_bytes()

    elsewhere = visit("/course")
    upload, row = elsewhere.locator("input[type=file]"), elsewhere.locator("[data-chapter=vision]")
    upload.set_input_files({"name": "mine.json", "mimeType": "application/json", "buffer": saved})
    expect(row).to_contain_text("3 of 4 right")
    expect(elsewhere.get_by_label("Your name")).to_have_value("Zoë")
    upload.set_input_files(
        {"name": "cut.json", "mimeType": "application/json", "buffer": saved[:90]}
    )
    expect(elsewhere.get_by_text("cut.json was not loaded")).to_be_visible()
    upload.set_input_files(
        progress_file("b.json", answers={"vision/rope": True, "mxfp4/bits": True})
    )
    expect(elsewhere.get_by_text("this browser holds Zoë’s progress")).to_be_visible()
    expect(elsewhere.locator("[data-chapter=mxfp4]")).not_to_contain_text("right")
    elsewhere.get_by_role("button", name="Add it to mine").click()
    expect(elsewhere.locator("[data-chapter=mxfp4]")).to_contain_text("1 of 1 right")
    elsewhere.reload()
    expect(row).to_contain_text("3 of 4 right")


def test_stored_progress_that_cannot_be_read_is_set_aside(visit):
    page = visit("/team")
    page.evaluate("""localStorage.setItem("k3x-progress", '{"version": 2}')""")
    page.get_by_role("link", name="Assessment").click()
    answer(page, "assessment/overwrite", "right")
    expect(page.get_by_text("1 of 1 right at the first attempt")).to_be_visible()
    assert page.evaluate("localStorage.getItem('k3x-progress-unreadable')") == '{"version": 2}'


def test_the_team_page_shows_people_by_chapters_and_the_most_missed(visit):
    page, odd_name = visit("/team"), "<b>Bo</b> ![x](http://a.example/x) $a$"
    missed_both = {"vision/rope": False, "mxfp4/bits": False}
    page.locator("input[type=file]").set_input_files(
        [
            progress_file("a.json", name="Al", read=["vision"], answers=missed_both),
            progress_file("b.json", name=odd_name, answers=missed_both | {"vision/rope": True}),
            progress_file("nameless.json"),
            progress_file("bad.json", read=7),
        ]
    )
    scores = chart(page, "team-scores")
    rows = scores.locator("tbody tr")
    expect(rows.locator("td:first-child")).to_have_text([odd_name, "Al", "nameless.json"])
    assert read_csv(scores)["15"] == ["1 of 1", "✓ 0 of 1", ""]
    expect(page.get_by_text("bad.json is left out. It is damaged")).to_be_visible()
    expect(page.locator(".k3-missed")).to_contain_text(["2 of 2 missed it", "1 of 2 missed it"])
    page.locator(".k3-missed").get_by_role("link").first.click()
    expect(page.locator("#quiz")).to_be_visible()
    page.go_back()
    expect(chart(page, "team-scores").locator("tbody tr")).to_have_count(3)
