"""What is timed in the browser: in JupyterLab, and on the pages of `satwidget open`.

The yardstick for a cell is a bare anywidget in a new kernel, and for a click that widget's echo of a key.
"""

import os
import shutil
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from benchmarks.speed import ECHO
from tests.browser.app import Server
from tests.browser.chromium import launch
from tests.browser.lab import Lab

PATIENCE_MS = 600_000
CELL, CLICK = "a bare anywidget in a new kernel", "its echo of a key"


class Stopwatch:
    def __init__(self):
        #: By feature, and by yardstick.
        self.seconds, self.yardsticks = {}, {}

    @contextmanager
    def __call__(self, name, yardstick=None):
        start = time.perf_counter()
        yield
        self.seconds[name] = time.perf_counter() - start
        if yardstick:
            self.yardsticks[name] = yardstick


def wait_for(locator):
    """Playwright's own waiting looks ever more seldom, so this looks at a steady pace."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not locator.first.is_visible():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def cell(lab, browser, code):
    with lab.notebook(browser, "waiting.ipynb", [code], viewport={"width": 1600, "height": 1000}) as notebook:
        yield notebook, notebook.page


def bare_widget(lab, browser, timing):
    with cell(lab, browser, ECHO) as (notebook, page):
        with timing(CELL):
            notebook.run_all()
            wait_for(page.locator("#echo"))
        page.locator("#echo").click()
        with timing(CLICK):
            page.keyboard.press("x")
            wait_for(page.locator("#echo", has_text="x"))


def workbench(lab, browser, timing):
    with cell(lab, browser, "import satwidget as sw\nsw.Review('read.review', reviewer='first')") as (notebook, page):
        with timing("a new kernel, to the note and the plots", CELL):
            notebook.run_all()
            wait_for(notebook.text)
            wait_for(page.locator(".sw-picture svg"))
        for tab, sign in ("Plan", "table"), ("Back-test", ".mark-rect"), ("Evidence", "button"), ("Team", "table"):
            with timing(f"the tab {tab}", CLICK):
                page.get_by_role("tab", name=tab).click()
                wait_for(page.get_by_role("tabpanel", name=tab).locator(sign))
        notebook.text.click()
        notebook.press("/")
        search = notebook.pane.get_by_role("complementary", name="Search")
        with timing("a search in the pane", CLICK):
            search.get_by_role("textbox", name="Search").fill("seizure")
            wait_for(search.get_by_role("listitem"))


def other_views(lab, browser, timing):
    views = {
        "the note, with a learner": ("sw.Review('learner.review')", ".sw-text"),
        "a validation's figures": ("sw.Review('sample.review')", ".sw-status:has-text('Complete')"),
        "the annotator": ("sw.Review('read.review', reviewer='first').annotator()", ".sw-annotator .sw-text"),
    }
    for name, (code, sign) in views.items():
        with (
            cell(lab, browser, f"import satwidget as sw\n{code}") as (notebook, page),
            timing(f"a new kernel, to {name}", CELL),
        ):
            notebook.run_all()
            wait_for(page.locator(sign))


def without_code(home, source, browser, timing):
    (study := home / "study").mkdir()
    os.symlink(source / "notes.csv", study / "notes.csv")
    with Server(browser, study, "notes.csv", home=home) as server:
        with timing("satwidget open: a new tab, to the preview", CELL):
            tab = server.tab()
            wait_for(tab.preview.get_by_role("group", name="Its words"))
        tab.fill({"Your name": "first"})
        with timing("satwidget open: Start, to the first note", CELL):
            tab.click("Start")
            wait_for(tab.text)
        tab.label("12")
        for what in "the labels", "the report and its trail":
            with timing(f"satwidget open: download {what}", CELL):
                tab.download(what)


def time_pages(source):
    """For the inputs in the folder `source`."""
    shutil.rmtree(home := source / "out", ignore_errors=True)
    home.mkdir()
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, Lab(home) as lab:
        browser, timing = launch(playwright), Stopwatch()
        for entry in source.glob("*.review*"):
            (shutil.copytree if entry.is_dir() else shutil.copy)(entry, lab.root / entry.name)
        for steps in bare_widget, workbench, other_views:
            steps(lab, browser, timing)
        without_code(home, source, browser, timing)
    return timing
