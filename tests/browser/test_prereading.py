"""The pane shows a model's quote and values, and keeps its verdict back."""

from playwright.sync_api import expect

from tests.browser.accessibility import serious_faults
from tests.browser.steps import begin, cell, expect_note, on_disk
from tests.samples import SECRET, ranked_notes

FIELDS = {"Minutes": "number", "Side": ["Left", "Right"], "Remark": "text"}
PREREAD = """values = {"Minutes": 12, "Side": "Left", "Remark": "<b>said</b>"}
review.preread(lambda text, question: sw.prereading.Answer(0.8, "text", values), top=4, name="<i>m</i>", learn=False)
review"""


def test_a_models_values_are_saved_only_once_they_are_accepted_and_its_verdict_is_asked_for(run):
    notebook = run([cell(f"fields={FIELDS}, keywords=['text']", PREREAD)], ranked_notes(20))
    begin(notebook)
    bar, proposed = notebook.pane.get_by_role("group", name="Pre-reading"), notebook.pane.locator("[data-proposed]")
    expect(notebook.pane.locator(".sw-quoted")).to_have_text("text")
    expect(bar).to_contain_text("Pre-read by <i>m</i>")
    expect(bar).not_to_contain_text("80%")
    expect(proposed).to_have_count(3)
    assert serious_faults(notebook.page, ".sw-pane") == []
    notebook.press("r")
    expect(bar).to_contain_text("80% likely positive")

    notebook.press("1")
    expect(notebook.receipt).to_contain_text("Not labelled yet")
    notebook.press("y")
    expect(proposed).to_have_count(0)
    notebook.press("1")
    expect_note(notebook, 1)
    expect(bar).not_to_contain_text("80%")

    notebook.pane.get_by_role("button", name="Accept the model's Side").click()
    notebook.pane.get_by_label("Minutes", exact=True).fill("7")
    notebook.page.keyboard.press("Enter")
    expect(proposed).to_have_count(1)
    notebook.press("1")
    notebook.press("1")
    expect_note(notebook, 2)
    notebook.press("2")
    expect_note(notebook, 3)
    notebook.press("u")
    expect_note(notebook, 2)
    expect(proposed).to_have_count(3)
    for number in 3, 4:
        notebook.press("2")
        expect_note(notebook, number)
    expect(bar).to_be_hidden()
    expect(notebook.pane.get_by_label("Minutes", exact=True)).to_have_value("")
    with on_disk(notebook) as review:
        stored = [review.note(f"{SECRET}-{number}").fields for number in range(3)]
        assert review.history().query("event == 'verdict shown'").id.tolist() == [f"{SECRET}-0"]
    assert stored == [{"Minutes": 12, "Side": "Left", "Remark": "<b>said</b>"}, {"Minutes": 7, "Side": "Left"}, {}]
