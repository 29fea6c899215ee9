"""What several browser tests do."""

from playwright.sync_api import expect

import satwidget as sw
from tests.samples import SECRET


def cell(arguments="", shown="review"):
    return f'import satwidget as sw\nreview = sw.Review("test.review", notes="notes.csv", {arguments})\n{shown}'


def on_disk(notebook):
    return sw.Review(notebook.path.with_name("test.review"))


def stored_labels(notebook):
    with on_disk(notebook) as review:
        return review.to_frame().label.dropna().tolist()


def expect_note(notebook, number):
    expect(notebook.text).to_have_text(f"{SECRET} text {number}")


def begin(notebook, number=0):
    expect_note(notebook, number)
    notebook.show(notebook.pane)
    notebook.text.click()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def curve(notebook, plot):
    """The drawn path of a plot's first line."""
    return notebook.page.get_by_role("img", name=plot).locator(".mark-line path").first
