from playwright.sync_api import expect

from tests.browser.steps import cell, on_disk
from tests.samples import topical_notes

NOTES = topical_notes(400, 30)


def test_a_review_without_scores_learns_from_the_keys_and_says_why(run):
    notes = NOTES.assign(text="😀😀 <b> " + NOTES.text)
    truth = dict(zip(notes.text, notes.label, strict=True))
    notebook = run([cell('keywords=["seiz"]')], notes.drop(columns="label"))
    notebook.show(notebook.pane)
    notebook.text.click()
    expect(notebook.pane.get_by_role("button", name="Score")).to_be_hidden()
    notebook.press("w")
    expect(notebook.pane).to_contain_text("Nothing is learnt before the first positive")

    for _ in range(20):
        shown = notebook.text.text_content()
        notebook.press("1" if truth[shown] else "2")
        expect(notebook.text).not_to_have_text(shown)
    expect(notebook.pane).to_contain_text("The underlined phrases raised this note most")
    with on_disk(notebook) as review:
        # A random order would find 1.5. The exact order depends on when each retraining ends.
        assert review.status().found >= 6
        assert "retrained" in set(review.history().event)
    words = notebook.text.text_content().split()
    underlined = " ".join(notebook.text.locator("u").all_text_contents()).split()
    assert underlined
    assert set(underlined) <= set(words)
    notebook.press("w")
    expect(notebook.text.locator("u")).to_have_count(0)
