"""A browser drops a click on what is replaced between the press and the release. News can come at any time."""

from contextlib import contextmanager

import pandas as pd
import pytest
from playwright.sync_api import expect

import satwidget as sw
from tests.browser.steps import begin, cell, expect_note, on_disk
from tests.browser.test_annotator import Annotating
from tests.browser.test_charts import NOTES, STUDY
from tests.review.validation.cohort import flagged_notes, read
from tests.samples import SECRET, ranked_notes

#: Time for whatever follows the news to be asked for and drawn. The list of errors may rest for 1.5 s first.
REDRAW_MS = 2000


@contextmanager
def slow_click(target, **where):
    target.hover(**where)
    target.page.mouse.down()
    yield
    target.page.wait_for_timeout(REDRAW_MS)
    target.page.mouse.up()


@pytest.fixture
def charts(run):
    notebook = run([cell(f'group="mrn", {STUDY}')], NOTES)
    expect(notebook.pane.locator(".sw-passage").first).to_be_visible()
    notebook.show(notebook.pane)
    notebook.text.click()
    return notebook


def label_elsewhere(notebook, note, read):
    notebook.start(f'review.label("{note}", "No")')
    expect(notebook.status).to_contain_text(f"{read} read")


def test_a_click_in_the_history_outlasts_a_label(charts):
    label_elsewhere(charts, "b1", 1)
    charts.press("h")
    rows = charts.pane.get_by_role("complementary", name="History").get_by_role("button")
    with slow_click(rows):
        label_elsewhere(charts, "c1", 2)
    expect(charts.text).to_contain_text("Cough")
    expect(rows).to_have_count(2)


def test_a_click_in_the_search_results_outlasts_a_label(charts):
    label_elsewhere(charts, "c1", 1)
    charts.type("/father")
    found = charts.pane.get_by_role("complementary", name="Search").get_by_role("button", name="Her father")
    with slow_click(found):
        charts.start('review.label("c1", "Yes")')
        expect(charts.status).to_contain_text("1 positive")
    expect(charts.text).to_contain_text("Her father")


@pytest.mark.parametrize("way", ["list", "timeline"])
def test_a_click_on_a_note_of_the_chart_outlasts_a_redraw(charts, way):
    if way == "list":
        target, where = charts.pane.locator(".sw-note-row").first, {}
    else:
        target = charts.pane.locator(".sw-track-of-time svg")
        where = {"position": {"x": target.bounding_box()["width"] / 10, "y": 11}}
    with slow_click(target, **where):
        charts.type("nn")
        expect(charts.text).to_contain_text("left ureter")
    expect(charts.text).to_contain_text("First visit")
    expect(charts.pane.locator(".sw-note-row[aria-current=true]")).to_contain_text("2018-01-05")


def test_a_click_on_a_passage_goes_nowhere_once_its_chart_has_gone(charts):
    with slow_click(charts.pane.locator(".sw-passage", has_text="left ureter")):
        label_elsewhere(charts, "a3", 1)
        expect(charts.text).to_contain_text("Cough")
    expect(charts.pane.locator(".sw-note-row time")).to_have_text(["2018-06-01", "2018-07-01"])
    charts.look(REDRAW_MS)
    expect(charts.text).to_contain_text("Cough")


def test_the_space_bar_outlasts_a_label_too(charts):
    label_elsewhere(charts, "b1", 1)
    charts.press("h")
    charts.pane.get_by_role("complementary", name="History").get_by_role("button").focus()
    charts.page.keyboard.down("Space")
    label_elsewhere(charts, "c1", 2)
    charts.look(REDRAW_MS)
    charts.page.keyboard.up("Space")
    expect(charts.text).to_contain_text("Cough")


def test_a_click_in_a_plot_outlasts_a_label(run):
    notebook = run([cell()], ranked_notes(50))
    begin(notebook)
    notebook.start(f'for at in range(3): review.label(f"{SECRET}-{{at}}", "No")')
    expect_note(notebook, 3)
    picture = notebook.page.get_by_role("img", name="Cumulative gain")
    expect(notebook.status).to_contain_text("3 read")
    notebook.look(REDRAW_MS)
    picture.hover(position={"x": 160, "y": 70})
    expect(picture.locator(".sw-tooltip")).to_be_visible()
    with slow_click(picture, position={"x": 160, "y": 70}):
        label_elsewhere(notebook, f"{SECRET}-3", 4)
    expect(notebook.pane).to_contain_text("Label it again")


def test_a_click_in_the_list_of_errors_outlasts_a_correction(run):
    notes = flagged_notes()
    code = (
        'import satwidget as sw\nsw.validate("test.review", "notes.csv", predicted="risk", cutoff=0.3, size=70, seed=1)'
    )
    notebook = run([code], notes.drop(columns="truth"))
    expect(notebook.status).to_contain_text("0 of 70 read")
    with on_disk(notebook) as study:
        read(study, notes)
        wanted, corrected = study.sample.errors().query("flagged").id[:2]
        expect(notebook.status).to_contain_text("Complete")
        notebook.page.get_by_role("tab", name="Errors").click()
        notebook.page.get_by_role("button", name="List the false").click()
        listed = notebook.page.get_by_role("group", name="False positives")
        with slow_click(listed.get_by_text(wanted, exact=True)):
            study.label(corrected, "Yes")
            notebook.look(REDRAW_MS)
    expect(notebook.text).to_have_text(notes.set_index("id").text[wanted])
    expect(listed.get_by_text(corrected, exact=True)).to_have_count(0)


def test_a_click_for_a_note_outlasts_a_colleagues_label(run, tmp_path):
    path = tmp_path / "team.review"
    with sw.Review(path, ranked_notes(2), reviewer="AB") as one, sw.Review(path, reviewer="CD") as other:
        held = one.next()
        other.next()
        notebook = run([f"import satwidget as sw\nsw.Review({str(path)!r}, reviewer='EF')"], ranked_notes(1))
        again = notebook.pane.get_by_role("button", name="Get a note")
        again.evaluate("button => button.addEventListener('click', () => { window.wasClicked = true })")
        with slow_click(again):
            one.label(held.id, "No")
            expect(notebook.status).to_contain_text("1 read")
        assert notebook.page.evaluate("window.wasClicked")


def test_a_click_in_the_annotator_outlasts_the_saving_of_the_box_that_it_leaves(run):
    notes = pd.DataFrame({"id": ["a"], "text": ["Fever today."], "score": [1]})
    work = Annotating(run([cell(shown="review.annotator()")], notes)).begin()
    work.keys.type("/fever\ne")
    expect(work.widget).to_contain_text("overlaps the condition Fever")
    work.widget.get_by_role("button", name="Choose").click()
    work.box("magnitude before").fill("3")
    with slow_click(work.widget.get_by_role("button", name="Choose")):
        expect(work.receipt).to_contain_text("Saved: set magnitude")
    expect(work.widget).to_contain_text("overlaps the condition Fever")
