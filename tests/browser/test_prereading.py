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
    notebook.look()
    notebook.pane.get_by_role("button", name="Yes").dblclick()
    expect(notebook.receipt).to_contain_text("Not labelled yet")
    notebook.look(700)
    notebook.press("1")
    expect_note(notebook, 2)
    expect(notebook.receipt).to_contain_text("without 1 of the model's values")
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


REPEATING = {
    "Size": {"kind": "number", "repeats": "Stone", "not_documented": True},
    "Side": {"choices": ["Left", "Right"], "repeats": "Stone"},
    "Site": {"choices": ["Kidney", "Ureter"], "required": True},
}
VALUES = {"Size": [4, 7.5, 9], "Side": ["Left", "Right", "Left"], "Site": "Kidney"}


def test_each_box_is_accepted_or_rejected_for_itself_and_an_edit_that_is_taken_back_accepts_nothing(run):
    preread = f"review.preread(lambda *_: sw.prereading.Answer(1, None, {VALUES}), learn=False)\nreview"
    notebook = run([cell(f"fields={REPEATING}", preread)], ranked_notes(20))
    begin(notebook)
    proposed = notebook.pane.locator("[data-proposed]")

    def box(name):
        return notebook.pane.get_by_label(name, exact=True)

    expect(proposed).to_have_count(7)
    for _ in range(2):
        box("ND: Size (Stone 1) is not documented").click()
    box("Size (Stone 3)").fill("1")
    notebook.page.keyboard.press("Escape")
    expect(proposed).to_have_count(7)
    box("Remove Stone 1").click()
    box("Size (Stone 1)").fill("")
    notebook.page.keyboard.press("Enter")
    box("Accept the model's Side (Stone 2)").click()
    expect(proposed).to_have_count(3)
    for _ in range(2):
        notebook.look(700)
        notebook.press("1")
        expect(notebook.receipt).to_contain_text("“Site” is required")
    notebook.press("2")
    expect_note(notebook, 1)
    with on_disk(notebook) as review:
        assert review.note(f"{SECRET}-0").fields == {"Side": ["Left"]}
    notebook.press("u")
    expect_note(notebook, 0)
    expect(box("Size (Stone 1)")).not_to_have_value("7.5")
    expect(proposed).to_have_count(2)
