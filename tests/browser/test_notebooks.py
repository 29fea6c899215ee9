import shutil
from uuid import uuid4

from playwright.sync_api import expect

from tests.demo.pages import LESSONS


def test_the_demo_plays_to_a_confirmed_stop_and_reviewing_goes_on_past_it(run):
    notebook = run("demo.ipynb")
    expect(notebook.text).to_contain_text("Synthetic", timeout=90_000)
    notebook.page.get_by_role("button", name="Play the simulated reviewer").click()
    expect(notebook.status).to_contain_text("Likely reached", timeout=180_000)
    expect(notebook.status).to_contain_text("Confirmed: at least 80% of the positive encounters", timeout=180_000)
    expect(notebook.page.get_by_role("button", name="Play the simulated reviewer")).to_be_visible()
    notebook.text.click()
    notebook.notice_the_new_note()
    notebook.press("2")
    expect(notebook.receipt).to_contain_text("Saved: Refractory")
    assert "SYN-" not in notebook.saved()


def test_the_saturation_notebook_draws_every_plot_offline(run):
    notebook = run("saturation.ipynb", viewport={"width": 1366, "height": 6500})
    figures = notebook.page.locator(".sw-figure")
    drawn = figures.filter(has=notebook.page.locator(".mark-line path, .mark-rect path"))
    expect(drawn).to_have_count(7, timeout=120_000)
    expect(notebook.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


def test_a_students_wrong_label_in_the_first_lesson_shows_in_the_last(lab, browser):
    folder = lab.root / uuid4().hex
    folder.mkdir()
    (folder / "workshop-seed.txt").write_text("class")
    first, last = (f"{folder.name}/{lesson.name}" for lesson in (LESSONS[0], LESSONS[-1]))
    for lesson in LESSONS:
        shutil.copy(lesson, folder)

    with lab.notebook(browser, first) as notebook:
        # What to do has to come before the workbench, which fills the screen.
        expect(notebook.page.locator(".jp-Cell").first).to_contain_text("label 15 encounters")
        notebook.command("notebook:run-cell-and-select-next")
        notebook.command("notebook:run-cell")
        expect(notebook.text).to_contain_text("lasted about 38 minutes", timeout=90_000)
        notebook.text.click()
        notebook.notice_the_new_note()
        notebook.press("3")
        expect(notebook.receipt).to_contain_text("Saved: Brief seizure")

    with lab.notebook(browser, last) as notebook:
        notebook.command("notebook:run-cell-and-select-next")
        notebook.command("notebook:run-cell")
        miss = notebook.page.get_by_role("row").filter(has_text="labelled Brief seizure")
        expect(miss).to_contain_text("lasted about 38 minutes", timeout=120_000)
        expect(miss).to_contain_text("ended on phenobarbital")
