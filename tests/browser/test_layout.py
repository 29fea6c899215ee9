import pytest
from playwright.sync_api import expect

import satwidget as sw
from tests.browser.steps import cell, centre, on_disk

STUDY = cell('group="mrn", **sw.demo.CHART_STUDY')
LAPTOP = {"width": 1366, "height": 640}
LINES = "page => page.clientHeight / parseFloat(getComputedStyle(page.firstElementChild).lineHeight)"
# The controls and lines that stick out sideways, are too small for their words, or lie on one another.
FAULTS = """widget => {
    const kinds = "button, input, select, .sw-timeline > *, .sw-feedback > *, .sw-banner > *";
    const parts = [...widget.querySelectorAll(kinds)]
        .filter(part => part.checkVisibility({visibilityProperty: true}) && !part.closest(".sw-rows, .sw-text"));
    const [frame, faults] = [widget.getBoundingClientRect(), []];
    const shown = part => {
        const box = part.getBoundingClientRect();
        const scroller = part.closest(".sw-extras, .sw-drawer, .sw-note-header, .sw-panel")?.getBoundingClientRect();
        return {left: box.left, right: box.right, top: Math.max(box.top, scroller?.top ?? box.top),
            bottom: Math.min(box.bottom, scroller?.bottom ?? box.bottom)};
    };
    for (const part of parts) {
        const box = shown(part);
        if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`outside: ${part.outerHTML}`);
        if (part.tagName === "BUTTON" && !part.closest(".sw-extras") && part.scrollWidth > part.clientWidth + 1)
            faults.push(`cut: ${part.outerHTML}`);
        for (const other of parts) {
            if (part.contains(other) || other.contains(part)) continue;
            const its = shown(other);
            const across = Math.min(box.right, its.right) - Math.max(box.left, its.left);
            if (across > 1 && Math.min(box.bottom, its.bottom) - Math.max(box.top, its.top) > 1)
                faults.push(`over: ${part.outerHTML}`);
        }
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def charts():
    return sw.demo.charts(60)


def start(run, charts, **options):
    notebook = run([STUDY], charts, **options)
    expect(notebook.pane.locator(".sw-timeline")).to_contain_text("Note")
    notebook.show(notebook.page.locator(".sw"))
    notebook.pane.focus()
    return notebook, notebook.pane.get_by_role("group", name="Note", exact=True)


def test_a_laptop_shows_twelve_lines_beside_the_chart_the_criteria_and_five_fields(run, charts):
    notebook, page = start(run, charts, viewport=LAPTOP)
    pane = notebook.pane
    notebook.press("1")
    expect(notebook.status).to_contain_text("1 read")
    assert page.evaluate(LINES) >= 12
    notebook.press("h")
    pane.get_by_role("button", name="Yes rank 1").click()
    expect(pane).to_contain_text("Label it again")
    assert page.evaluate(LINES) >= 12
    for part in [page, pane.locator("footer"), *map(pane.get_by_label, sw.demo.CHART_STUDY["fields"])]:
        expect(part).to_be_in_viewport(ratio=1)
    assert notebook.text.locator("strong").count() > 3


def test_the_workbench_can_be_dragged_taller_fill_the_window_and_have_a_tab(run, charts):
    notebook, note = start(run, charts, viewport=LAPTOP)
    page, widget = notebook.page, notebook.page.locator(".sw")
    expect(notebook.slider).to_be_hidden()
    notebook.press("v")
    expect(notebook.slider).to_be_visible()
    # While the plots load, a line that says that the kernel is busy may take room from the note.
    for plot in "Cumulative gain", "Saturation":
        expect(page.get_by_role("img", name=plot).locator("svg")).to_be_visible()
    expect(notebook.pane.locator(".sw-trouble")).to_be_empty()
    notebook.press("v")

    notebook.look()
    before = note.bounding_box()["height"]
    x, y = centre(page.get_by_role("separator", name="Height"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 60, steps=3)
    page.mouse.up()
    page.keyboard.press("ArrowDown")
    assert note.bounding_box()["height"] == pytest.approx(before - 20, abs=3)

    notebook.press("z")
    assert widget.bounding_box() == {"x": 0, "y": 0, **LAPTOP}
    assert note.evaluate(LINES) >= 17
    notebook.press("1")
    expect(notebook.status).to_contain_text("1 read")
    notebook.press("Escape")
    assert widget.bounding_box()["x"] > 0

    notebook.type("cbegun\n")
    page.get_by_role("button", name="Open in a tab").click()
    expect(page.get_by_role("tab", name="test.review")).to_have_attribute("aria-selected", "true")
    expect(notebook.pane.get_by_label("Comment")).to_have_value("begun")
    expect(notebook.pane).to_be_focused()
    notebook.press("1")
    expect(notebook.status.last).to_contain_text("2 read")
    expect(notebook.pane.locator("footer")).to_be_in_viewport(ratio=1)
    with on_disk(notebook) as review:
        assert review.status().found == 2


def test_nothing_is_cut_off_or_overprinted_at_half_width(run, charts):
    notebook, note = start(run, charts, viewport={"width": 683, "height": 640})
    notebook.press("1")
    expect(notebook.status).to_contain_text("1 read")
    # With JupyterLab's list of files beside it, and without.
    for _ in range(2):
        for keys in ["", "g", "h", "2", "/", "?", "?v", "v"]:
            for key in keys:
                notebook.press(key)
            notebook.look()
            assert notebook.page.locator(".sw").evaluate(FAULTS) == []
            assert note.evaluate(LINES) >= 5
            notebook.pane.focus()
        notebook.command("application:toggle-left-area")
        notebook.pane.focus()
