from playwright.sync_api import expect

from satwidget.stopping import first_stop
from tests.browser.steps import begin, cell, on_disk, stored_labels
from tests.samples import falling_labels, label_in_turn, ranked_notes

LABELS = falling_labels(3000)
LIKELY, BY_BETS = first_stop(LABELS, 3000, rule="forecast"), first_stop(LABELS, 3000)


def test_a_review_is_planned_back_tested_and_audited_blind(run):
    notebook = run([cell('labels={"<b>A</b>": True, "No": False, "B": True}')], ranked_notes(3000))
    page = notebook.page
    begin(notebook)

    page.get_by_role("tab", name="Plan").click()
    plan = page.get_by_role("tabpanel", name="Plan")
    expect(plan).to_contain_text("Give the prevalence")
    for caption, typed in [("Prevalence, %", "2"), ("Max. hours", "12")]:
        page.get_by_label(caption).press_sequentially(typed)
        page.keyboard.press("Tab")
    expect(plan).to_contain_text("about 60 positives")
    expect(plan).to_contain_text("The budget covers 720 records")
    expect(plan.get_by_role("row", name="80%")).to_contain_text("with 30 cases")
    expect(plan.get_by_role("columnheader", name="By audit")).to_contain_text("(notes)")
    assert stored_labels(notebook) == []

    with on_disk(notebook) as review, review.transaction():
        review.audit = 0
        for positive in LABELS[:LIKELY]:
            review.label(review.next().id, "<b>A</b>" if positive else "No")
    expect(notebook.status).to_contain_text("Likely reached")
    page.get_by_role("tab", name="Plan").press("ArrowRight")
    backtest = page.get_by_role("tabpanel", name="Back-test")
    expect(backtest.get_by_role("row", name="Likely")).to_contain_text(f"{LIKELY:,}")
    expect(backtest.locator(".mark-rect path")).to_have_count(7)
    expect(backtest.get_by_role("row", name="Falling yield")).to_contain_text("no stop")
    with on_disk(notebook) as review:
        label_in_turn(review, LABELS[LIKELY:BY_BETS])
    expect(backtest.get_by_role("row", name="Falling yield")).to_contain_text(f"{BY_BETS:,}")

    page.get_by_role("tab", name="Evidence").click()
    evidence = page.get_by_role("tabpanel", name="Evidence")
    evidence.get_by_role("button", name="All", exact=True).click()
    expect(evidence.get_by_role("button", name="All", exact=True)).to_have_attribute("aria-pressed", "true")
    notebook.notice_the_new_note()
    for _ in range(2):
        before = notebook.text.inner_text()
        notebook.press("2")
        expect(notebook.text).not_to_have_text(before)
    notebook.press("s")
    expect(notebook.pane).to_contain_text("hidden for the audit")
    expect(notebook.receipt).to_contain_text("Saved: No.")

    expect(evidence).to_contain_text("A few drawn at random")
    expect(evidence.get_by_role("row", name="<b>A</b>")).to_contain_text(str(LABELS[:BY_BETS].sum()))
    evidence.get_by_role("button", name="Off").click()
    expect(evidence.get_by_role("button", name="Off")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("tab", name="Progress").click()
    expect(page.locator(".sw-outlook")).to_contain_text("To confirm it: ")


def test_a_request_that_takes_long_shows_that_it_is_at_work_and_raises_no_alarm(run):
    held = """import threading
from satwidget.widgets import ReviewWidget
go_on = threading.Event()
ReviewWidget.answer_plan = lambda self, plan=ReviewWidget.answer_plan: go_on.wait() and plan(self, 2)
"""
    notebook = run([held + cell(shown="review.plan_panel()")], ranked_notes(300))
    expect(at_work := notebook.page.locator(".sw-at-work")).to_be_visible()
    expect(at_work.get_by_role("alert", include_hidden=True)).to_be_empty()
    notebook.start("go_on.set()")
    expect(notebook.page.get_by_role("region", name="Plan")).to_contain_text("about 6 positives")
    expect(at_work).to_have_count(0)
