"""The other tests run in Chromium."""

import time

import pytest
from marionette_driver.keys import Keys

import satwidget as sw
from tests.browser.firefox import program, started
from tests.browser.steps import cell
from tests.browser.test_charts import NOTES, STUDY
from tests.browser.test_clicks import REDRAW_MS
from tests.conftest import missing

pytestmark = pytest.mark.browser

TEXT, STATUS = ".sw-pane .sw-text", ".sw-status"
GAIN = "[aria-label^='Cumulative gain'] .mark-line path"
LABELS = (
    'patients = review.to_frame(by="patient")\n'
    'print(review.target, patients.label.dropna().tolist(), *patients.loc[0, ["Side", "Size", "Proof", "comment"]])'
)


@pytest.fixture
def firefox(lab, tmp_path):
    if not program():
        missing("Firefox")
    with started(tmp_path) as firefox:
        yield firefox
    lab.end_kernels()


def start_study(lab, firefox, name, *later_cells):
    path = lab.write(name, [cell(f'group="mrn", {STUDY}'), *later_cells])
    NOTES.to_csv(path.with_name("notes.csv"), index=False)
    firefox.open_notebook(lab.address_of(name))
    firefox.command("notebook:run-cell")
    return path


def gain_curve(firefox):
    return firefox.find(GAIN, then=lambda line: line.get_attribute("d"))


def test_a_whole_review_by_keyboard_and_mouse_works_in_firefox(lab, firefox):
    start_study(lab, firefox, "firefox/test.ipynb", LABELS)
    firefox.find(TEXT, "Back pain")
    assert firefox.find(f"{TEXT} mark[data-side=for]", then=lambda mark: mark.text) == "stone"

    firefox.click(".sw-chart-list .sw-note-row", "2018-01-05")
    firefox.find(TEXT, "First visit")
    firefox.press("n")
    firefox.find(TEXT, "left ureter")
    firefox.find(f"{TEXT} mark[aria-current]", "stone")
    firefox.press(f"qfL{Keys.TAB}4{Keys.ENTER}cSeen on CT{Keys.ENTER}")
    firefox.press("1")
    firefox.find(f"{TEXT} mark[data-side=against]", "No stone")
    firefox.press("1")
    firefox.find(STATUS, "2 read, 2 positive")
    firefox.press("u")
    firefox.find(STATUS, "1 read, 1 positive")
    firefox.find(TEXT, "Cough")

    firefox.press("v")
    drawn = gain_curve(firefox)
    firefox.click(".sw-pane button[aria-keyshortcuts='2']")
    firefox.find(TEXT, "Well.")
    firefox.until(lambda: gain_curve(firefox) != drawn, "The plot stays as it was.")
    firefox.drag("[aria-label='Threshold line']", down=-200)
    firefox.find(STATUS, "50%")
    assert firefox.evaluate("errors") == []

    firefox.save()
    firefox.open_notebook()
    firefox.find(TEXT, "Well.")
    firefox.find(STATUS, "2 read, 1 positive")
    firefox.command("notebook:move-cursor-down")
    firefox.command("notebook:run-cell")
    printed = firefox.find(".jp-OutputArea-output pre", "Yes")
    assert printed == "0.5 ['Yes', 'No'] Left 4.0 A stone of 4 mm lies in the left ureter. Seen on CT\n"
    assert firefox.evaluate("errors") == []


def test_a_click_outlasts_a_label_in_firefox(lab, firefox):
    path = start_study(lab, firefox, "firefox-click/test.ipynb")
    firefox.click(".sw-passage", "left ureter")
    firefox.find(TEXT, "left ureter")
    with firefox.slow_click(".sw-note-row", "2018-01-05"):
        with sw.Review(path.with_name("test.review")) as review:
            review.label("a2", "Yes")
        firefox.find(STATUS, "1 read")
        time.sleep(REDRAW_MS / 1000)
    firefox.find(TEXT, "First visit")
