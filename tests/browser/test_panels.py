from playwright.sync_api import expect

from satwidget.stopping import first_stop
from tests.browser.steps import begin, cell, on_disk, stored_labels
from tests.samples import falling_labels, ranked_notes

LABELS = falling_labels(3000)
LIKELY = first_stop(LABELS, 3000, rule="forecast")


def test_a_review_is_planned_back_tested_and_finished_by_a_blind_audit(run):
    notebook = run([cell('labels={"<b>A</b>": True, "No": False, "B": True}')], ranked_notes(3000))
    page = notebook.page
    begin(notebook)

    page.get_by_role("tab", name="Plan").click()
    plan = page.get_by_role("tabpanel", name="Plan")
    expect(plan).to_contain_text("Give the prevalence")
    for caption, typed in [("Positive, %", "2"), ("Max. hours", "12")]:
        page.get_by_label(caption).press_sequentially(typed)
        page.keyboard.press("Tab")
    expect(plan).to_contain_text("about 60 positives")
    expect(plan).to_contain_text("The budget covers 720 records")
    expect(plan.get_by_role("row", name="80%")).to_contain_text("with 30")
    assert stored_labels(notebook) == []

    with on_disk(notebook) as review, review.transaction():
        for positive in LABELS[:LIKELY]:
            review.label(review.next().id, "<b>A</b>" if positive else "No")
    expect(notebook.status).to_contain_text("Likely reached")
    page.get_by_role("tab", name="Plan").press("ArrowRight")
    backtest = page.get_by_role("tabpanel", name="Back-test")
    expect(backtest.get_by_role("row", name="Likely")).to_contain_text(f"{LIKELY:,}")
    expect(backtest.locator(".mark-rect path")).to_have_count(6)

    page.get_by_role("button", name="Finish at random").click()
    expect(page.get_by_role("button", name="Finish at random")).to_be_hidden()
    notebook.notice_the_new_note()
    for _ in range(2):
        before = notebook.text.inner_text()
        notebook.press("2")
        expect(notebook.text).not_to_have_text(before)
    notebook.press("s")
    expect(notebook.pane).to_contain_text("hidden for the audit")
    expect(notebook.receipt).to_contain_text("Saved: No.")

    page.get_by_role("tab", name="Evidence").click()
    evidence = page.get_by_role("tabpanel", name="Evidence")
    expect(evidence).to_contain_text("A few drawn at random")
    expect(evidence.get_by_role("row", name="<b>A</b>")).to_contain_text(str(LABELS[:LIKELY].sum()))
    evidence.get_by_role("button", name="Off").click()
    expect(evidence.get_by_role("button", name="Off")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("tab", name="Progress").click()
    expect(page.locator(".sw-outlook")).to_contain_text("Confirmed by about rank")
