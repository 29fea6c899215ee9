import re

from playwright.sync_api import expect

import satwidget as sw
from tests.browser.accessibility import serious_faults
from tests.browser.app import opened
from tests.browser.steps import centre, on_disk
from tests.review.validation.cohort import flagged_notes, read
from tests.samples import SECRET


def test_a_validation_is_read_explored_corrected_and_enlarged(run):
    notes = flagged_notes()
    arguments = 'predicted=["risk", "flag"], cutoff=0.3, size=70, seed=1'
    cell = f'import satwidget as sw\nsw.validate("test.review", "notes.csv", {arguments})'
    notebook = run([cell], notes.drop(columns="truth"))
    page, panel = notebook.page, notebook.page.get_by_role("tabpanel", name="Accuracy")
    ppv = panel.get_by_role("row", name="PPV").first
    expect(notebook.status).to_contain_text("0 of 70 read")
    expect(notebook.slider).to_have_count(0)
    notebook.show(notebook.pane)
    notebook.text.click()
    notebook.press("1")
    expect(notebook.status).to_contain_text("1 of 70 read")
    expect(ppv).not_to_contain_text("%")
    notebook.press("u")
    expect(notebook.status).to_contain_text("0 of 70 read")
    with on_disk(notebook) as study:
        read(study, notes)
        estimate, error = study.accuracy("risk").estimate["ppv"], study.sample.errors().query("flagged").id.iloc[0]
        loosest = study.sample.by_cutoff("risk").query("measure == 'ppv'").iloc[0]
    expect(notebook.status).to_contain_text("Complete: the random sample of 70")
    expect(ppv).to_contain_text(f"{estimate:.1%}")
    expect(panel).to_contain_text("risk minus flag")

    line = panel.get_by_role("slider", name="Cut-off")
    line.scroll_into_view_if_needed()
    page.mouse.move(*centre(line))
    page.mouse.down()
    page.mouse.move(panel.bounding_box()["x"], centre(line)[1], steps=4)
    page.mouse.up()
    expect(panel.locator(".sw-at-cutoff")).to_contain_text(
        re.compile(f"{loosest.flagged:.0f} flagged.*PPV {loosest.estimate:.1%}", re.S)
    )
    expect(ppv).to_contain_text(f"{estimate:.1%}")
    panel.get_by_role("button", name="flag", exact=True).click()
    expect(line).to_be_hidden()

    page.get_by_role("tab", name="Errors").click()
    page.get_by_role("button", name="List the false").click()
    listed = page.get_by_role("group", name="False positives of risk")
    listed.get_by_text(error, exact=True).click()
    expect(notebook.text).to_have_text(notes.set_index("id").text[error])
    notebook.press("1")
    expect(notebook.receipt).to_contain_text("Saved: Yes")
    expect(listed.get_by_text(error, exact=True)).to_have_count(0)
    expect(listed).to_be_visible()

    page.get_by_role("tab", name="Plan").click()
    page.get_by_label("How many to read").fill("lots")
    page.get_by_role("button", name="Change the sample").click()
    expect(page.get_by_role("tabpanel", name="Plan").get_by_role("alert")).to_contain_text("whole number")
    page.get_by_label("How many to read").fill("90")
    page.keyboard.press("Enter")
    expect(notebook.status).to_contain_text("70 of 90 read")
    expect(notebook.text).to_contain_text(SECRET)
    expect(page.locator(".sw-errors > *")).to_have_count(0)
    assert SECRET not in notebook.saved()


def test_a_validation_needs_no_code(browser, tmp_path):
    notes = flagged_notes().drop(columns="truth").rename(columns={"risk": "score"})
    notes.to_csv(file := tmp_path / "notes.csv", index=False)
    with opened(browser, file, tmp_path) as tab:
        score = tab.app.get_by_role("region", name="Preview").get_by_text("Score", exact=True)
        expect(score).to_be_visible()
        tab.fill({"Your name": "AB", "Validate an algorithm": True})
        expect(tab.box("Positives to find")).to_be_hidden()
        expect(score).to_be_hidden()
        tab.click("Start")
        expect(tab.refusal).to_contain_text("what the algorithm flagged")
        tab.app.get_by_role("group", name="flags or scores").get_by_label("flag").check()
        tab.app.get_by_role("group", name="flags or scores").get_by_label("score").check()
        tab.fill({"Cut-off for score": "5"})
        tab.click("Start")
        expect(tab.box("Cut-off for score")).to_be_focused()
        tab.fill({"Cut-off for score": "0.3"})
        tab.reload()
        assert serious_faults(tab.page, ".sw") == []
        tab.start_review("AB", {"How many to read": "4"})
        tab.label("1212")
        expect(tab.status).to_contain_text("Complete: the random sample of 4 of these 400 notes")
        (report, trail), _ = tab.download("the report and its trail")
    assert "Validation report" in report.read_text(encoding="utf-8")
    assert sw.verify(trail).read == 4


def test_a_validation_of_patients_reads_their_whole_charts(browser, tmp_path):
    flagged_notes().drop(columns="truth").to_csv(file := tmp_path / "notes.csv", index=False)
    with opened(browser, file, tmp_path) as tab:
        tab.fill({"Find patients": True, "Validate an algorithm": True})
        expect(tab.box("Find patients")).to_be_hidden()
        expect(tab.box("Each patient's whole chart")).to_be_checked()
        tab.fill({"Find the positives": True})
        expect(tab.box("Find patients")).to_be_visible()
        tab.fill({"Validate an algorithm": True})
        tab.app.get_by_role("group", name="flags or scores").get_by_label("flag").check()
        tab.start_review("AB", {"How many to read": "4"})
        expect(tab.status).to_contain_text("4 of these 134 patients")


def test_the_notebook_shows_the_plain_count_beside_the_truth(run):
    notebook = run("validation.ipynb", viewport={"width": 1366, "height": 5000})
    expect(notebook.page.get_by_text("plain count", exact=True)).to_be_visible(timeout=180_000)
    expect(notebook.status).to_contain_text("Complete:", timeout=120_000)
    expect(notebook.page.get_by_text("The trail is whole")).to_be_visible(timeout=120_000)
    expect(notebook.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
