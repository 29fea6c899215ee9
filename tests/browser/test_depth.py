import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.steps import begin, cell, centre, on_disk, stored_labels
from tests.samples import SECRET, label_in_turn, ranked_notes, read_to_the_stop

LABELS = np.random.default_rng(0).random(20_000) < 0.7 / (1 + np.arange(20_000) / 100) ** 2.6
NOTES = ranked_notes(20_000)


def test_a_depth_is_chosen_by_its_price_then_dragged_and_confirmed(run):
    notebook = run([cell("audit=0")], NOTES)
    page = notebook.page
    begin(notebook)
    with on_disk(notebook) as review:
        label_in_turn(review, LABELS[:900])
        review.audit = "auto"
        _, depth, _ = review.status().choices
    ways = page.get_by_role("group", name="Ways to confirm")
    expect(ways.get_by_role("button", name="all 20,000")).to_contain_text(re.compile(r"[\d,]+ notes, \d"))
    ways.get_by_role("button", name=f"the top {depth.depth:,}").click()
    expect(notebook.status).to_contain_text(f"among the top {depth.depth:,} of these 20,000")
    expect(notebook.status).to_contain_text("Nothing is proven below that depth")

    line, slider = page.get_by_role("slider", name="Depth line"), page.get_by_role("slider", name="Depth", exact=True)
    expect(line).to_have_attribute("aria-valuenow", str(depth.depth))
    x, y = centre(line)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 300, y, steps=5)
    expect(page.locator(".sw-outlook")).to_contain_text("To confirm this depth")
    page.mouse.up()
    expect(notebook.status).to_contain_text("among these 20,000")
    slider.press("ArrowLeft")
    expect(line).to_have_attribute("aria-valuenow", "15000")
    line.press("PageDown")
    expect(notebook.status).to_contain_text("among the top 5,000")

    before = page.locator(".sw-proven").bounding_box()["width"]
    with on_disk(notebook) as review:
        assert review.depth == 5000
        read_to_the_stop(review, NOTES.assign(label=LABELS))
    expect(notebook.status).to_contain_text("Confirmed: at least 80% of the positive notes among the top 5,000")
    expect(ways).to_be_hidden()
    shade = page.locator(".sw-proven").bounding_box()
    assert shade["width"] > before
    assert abs(shade["x"] + shade["width"] - centre(line)[0]) < 2


def test_known_cases_are_pasted_in_and_no_key_in_their_dialog_labels_a_note(run):
    notebook = run([cell()], NOTES[:500])
    page = notebook.page
    begin(notebook)
    page.get_by_role("tab", name="Evidence").click()
    page.get_by_role("button", name="Give known cases").click()
    dialog = page.get_by_role("dialog", name="Known cases")
    page.keyboard.type("12")
    dialog.get_by_role("button", name="Use these cases").click()
    expect(dialog.get_by_role("alert")).to_contain_text("at least 14")
    notebook.press("1")
    dialog.get_by_role("textbox").fill("\n".join(NOTES.id[:30]))
    dialog.get_by_role("button", name="Use these cases").click()
    expect(dialog).to_be_hidden()
    expect(page.get_by_role("tabpanel", name="Evidence")).to_contain_text("0 of 30 known cases")
    assert stored_labels(notebook) == []
    assert SECRET not in notebook.saved()
