import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import serious_faults
from tests.browser.gallery import states
from tests.browser.steps import cell, expect_note, on_disk
from tests.samples import ranked_notes


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_violation_in_any_widget(lab, browser, scheme):
    faults = {name: serious_faults(page, ".sw") for name, page, _ in states(lab, browser, scheme)}
    assert len(faults) == 24
    assert {name: found for name, found in faults.items() if found} == {}


def test_a_review_needs_no_mouse_and_the_keyboard_gets_out_again(run):
    notebook = run([cell('fields={"Site": ["ED", "ICU"]}'), "# The cell below"], ranked_notes(30))
    page, keyboard = notebook.page, notebook.page.keyboard
    expect_note(notebook, 0)
    notebook.command("notebook:move-cursor-up")
    notebook.tab_to(notebook.pane)
    keyboard.type("fI\n")
    notebook.press("1")
    expect_note(notebook, 1)
    notebook.press("h")
    notebook.tab_to(notebook.pane.get_by_role("button", name="Yes rank 1"))
    keyboard.press("Enter")
    expect_note(notebook, 0)
    notebook.press("2")
    expect_note(notebook, 1)
    notebook.tab_to(notebook.slider)
    keyboard.press("ArrowLeft")
    expect(notebook.status).to_contain_text("81%")
    notebook.tab_to(page.get_by_role("tab", name="Progress"), "Shift+Tab")
    keyboard.press("ArrowRight")
    notebook.tab_to(page.get_by_role("button", name="1 in 10"))
    keyboard.press("Space")
    expect(page.get_by_role("button", name="1 in 10")).to_have_attribute("aria-pressed", "true")
    for _ in range(9):
        keyboard.press("Tab")
    expect(page.locator(".sw:focus-within")).to_have_count(0)
    with on_disk(notebook) as review:
        assert review.to_frame().loc[0, ["label", "Site"]].tolist() == ["No", "ICU"]
