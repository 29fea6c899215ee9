"""Makes the manual's screenshots from synthetic data: python -m tools.screenshots [light|dark FOLDER]

With a folder, it writes every state of every widget there, to be looked at.
"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, expect, sync_playwright

import satwidget as sw
from tests.browser.app import Server
from tests.browser.chromium import launch
from tests.browser.gallery import states
from tests.browser.lab import Lab
from tests.browser.tutorials import TUTORIALS, follow, new_notebook

IMAGES = Path(__file__).parents[1] / "docs" / "images"
IN_THE_MANUAL = {
    "workbench",
    "chart",
    "search",
    "prereading",
    "depth",
    "validation",
    "problems",
    "team",
    "adjudication",
    "settings",
    "patients",
    "annotator",
    "timeline",
}


def main(scheme: str = "light", folder: str | None = None) -> None:
    images = Path(folder or IMAGES)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright, Lab(home) as lab:
        browser = launch(playwright)
        for name, _, widget in states(lab, browser, scheme):
            if folder or name in IN_THE_MANUAL:
                widget.screenshot(path=images / f"{name}.png")

        with sw.Review(lab.root / scheme / "team.review") as review:
            (report,) = review.report(Path(home, "report.html"))
        page = browser.new_page(viewport={"width": 820, "height": 1000})
        page.goto(report.as_uri())
        page.screenshot(path=images / "report.png")

        without_code(browser, Path(home), images, scheme)
        tutorials(lab, browser, images, scheme)


def tutorials(lab: Lab, browser: Browser, images: Path, scheme: str) -> None:
    for tutorial in sorted(TUTORIALS.glob("*.md")):
        with new_notebook(lab, browser, tutorial.stem, color_scheme=scheme) as notebook:
            for name, workbench in follow(notebook, tutorial.stem):
                # The plots follow the status a moment later.
                notebook.page.wait_for_timeout(1500)
                workbench.screenshot(path=images / f"{name}.png")


def without_code(browser: Browser, home: Path, images: Path, scheme: str) -> None:
    (folder := home / "Seizure study").mkdir()
    notes = sw.demo.cohort(encounters=300)
    notes.drop(columns="truth").to_csv(folder / "notes.csv", index=False)
    with Server(browser, folder, "notes.csv", home=home) as server:
        tab = server.tab(color_scheme=scheme, viewport={"width": 1180, "height": 720})
        tab.fill({"Your name": "AB", "Each encounter or group": True})
        expect(tab.preview).to_contain_text("Group")
        tab.page.screenshot(path=images / "form.png")
        tab.start_review("AB", {"Criteria": "A seizure of five minutes or more.", "Keywords for": "seiz, convuls"})
        tab.click("Dismiss")
        tab.label("111111")
        tab.click("Download")
        tab.fill({"Rows": "encounters"})
        tab.click("Download the labels")
        expect(tab.result).to_contain_text("Made at")
        tab.page.screenshot(path=images / "downloads.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
