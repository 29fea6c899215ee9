import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.steps import cell, on_disk

HISTORY = (
    "She has had asthma since childhood, and uses an inhaler about twice a week. She works as a teacher and lives with "
    "her husband. She has never smoked, and drinks a glass of wine at weekends."
)
FILLER = "\n".join(f"Line {number} of the examination." for number in range(60))
NOTES = pd.DataFrame(
    [
        ("a1", "A", "2018-01-05", "Clinic", 1, f"First visit. {HISTORY}"),
        ("a2", "A", "2019-02-11", "Scan", 2, f"{FILLER}\nA stone of 4 mm lies in the left ureter."),
        ("a3", "A", "2020-03-17", "Clinic", 9, f"Back pain, and a stone is feared. {HISTORY} Dose now 20 mg."),
        ("b1", "B", "2018-06-01", "Clinic", 8, "Cough. No stone."),
        ("b2", "B", "2018-07-01", "Letter", 7, "Thank you for your letter."),
        ("c1", "C", "2021-01-01", "Clinic", 6, "Well."),
        ("c2", "C", "2021-02-01", "Letter", 5, "Thank you for your letter."),
        ("c3", "C", "2021-03-01", "Letter", 4, "Thank you for your letter."),
        ("c4", "C", "2021-04-01", "Scan", 3, "Her father had a stone."),
    ],
    columns=["id", "mrn", "date", "type", "score", "text"],
).assign(ward=list("XYXXXYYYY"))
STUDY = (
    'date="date", kind="type", keep=["ward"], keywords={"for": ["stone"], "against": ["no stone"]}, '
    'fields={"Side": ["Left", "Right"], "Size": "number", "Proof": "quote"}'
)
EXPORT = 'review.export("patients.csv", by="patient")'


def enter(notebook):
    """By keyboard, from the cell."""
    expect(notebook.text).to_contain_text("Back pain")
    notebook.command("notebook:move-cursor-up")
    notebook.tab_to(notebook.pane)


def find_the_stone(notebook):
    notebook.press("p")
    expect(notebook.pane.locator("mark[aria-current]")).to_be_in_viewport()
    expect(notebook.pane.locator(".sw-details")).to_contain_text("Scan 2019-02-11")
    notebook.type("qfL\t4\ncSeen on CT\n")
    notebook.press("1")
    expect(notebook.receipt).to_contain_text("dated 2019-02-11")
    expect(notebook.text).to_have_text("Cough. No stone.")


def export(notebook):
    notebook.tab_to(notebook.page.locator(".jp-Cell").first, "Shift+Tab")
    notebook.press("ArrowDown")
    notebook.press("Enter")
    notebook.look()
    notebook.page.keyboard.type(EXPORT)
    notebook.page.keyboard.press("Shift+Enter")
    expect(notebook.page.locator(".jp-OutputArea-output").last).to_contain_text("patients.csv")
    patients = pd.read_csv(notebook.path.with_name("patients.csv"))
    assert patients.positive.tolist() == [True, False, False]
    columns = ["patient", "first_positive", "id", "Side", "Size", "Proof", "comment", "ward"]
    proof = "A stone of 4 mm lies in the left ureter."
    assert patients.loc[0, columns].tolist() == ["A", "2019-02-11", "a2", "Left", 4, proof, "Seen on CT", "Y"]


def test_a_study_of_whole_charts_is_done_by_keyboard_alone(run):
    notebook = run([cell(f'group="mrn", {STUDY}'), ""], NOTES)
    pane = notebook.pane
    enter(notebook)
    chart = pane.get_by_role("complementary", name="Chart")
    expect(chart.locator(".sw-note-row time")).to_have_text(["2018-01-05", "2019-02-11", "2020-03-17"])
    expect(chart).to_contain_text("A stone of 4 mm")
    expect(pane).to_contain_text("1 hit unseen")

    copied = notebook.text.get_by_text("uses an inhaler")
    expect(copied).to_be_hidden()
    expect(notebook.text.get_by_role("button", name="as in Clinic of 2018-01-05")).to_be_visible()
    assert "Dose now 20 mg." in notebook.text.inner_text()
    notebook.press("o")
    expect(copied).to_be_visible()

    notebook.press("2")
    notebook.page.keyboard.press("2")
    expect(notebook.receipt).to_contain_text("You have not seen 1 keyword hit in 1 note")
    notebook.press("n")
    expect(notebook.text).to_contain_text("left ureter")
    notebook.press("n")
    expect(notebook.text).to_contain_text("Back pain")
    find_the_stone(notebook)

    expect(pane.locator("mark[data-side=against]")).to_have_text("No stone")
    notebook.press("2")
    expect(notebook.text).to_have_text("Well.")
    notebook.press("2")
    expect(notebook.receipt).to_contain_text("To save No, give it again")
    notebook.look(600)
    notebook.press("2")
    expect(pane).to_contain_text("All patients are labelled")
    export(notebook)


def test_a_study_that_finds_patients_is_done_by_keyboard_alone(run):
    notebook = run([cell(f'patient="mrn", find="patients", {STUDY}'), ""], NOTES)
    pane = notebook.pane
    enter(notebook)
    # It gets a label of its own, so nothing of it is hidden.
    expect(notebook.text.get_by_text("uses an inhaler")).to_be_visible()
    notebook.press("ArrowLeft")
    expect(pane).to_contain_text("also finds this patient")
    notebook.press("Escape")
    expect(notebook.text).to_contain_text("Back pain")
    notebook.press("n")
    find_the_stone(notebook)
    for text in ["Thank you for your letter.", "Well.", "Thank you for your letter."]:
        notebook.press("2")
        expect(notebook.text).to_have_text(text)
    expect(pane).to_contain_text("The same text was labelled No before")
    expect(pane.get_by_role("complementary", name="Chart").locator(".sw-label")).to_have_text(["No"])
    notebook.press("a")
    expect(notebook.text).to_have_text("Her father had a stone.")
    expect(notebook.status).to_contain_text("5 read, 1 labelled as copies, 1 of 3 patients positive")
    notebook.press("2")
    # The copy is still open to the audit.
    expect(notebook.text).to_have_text("Thank you for your letter.")
    notebook.press("2")
    expect(pane).to_contain_text("or belong to a patient who is found")
    export(notebook)


@pytest.mark.parametrize("scope", ["cohort", "chart"])
def test_a_search_leads_to_its_place_and_back(run, scope):
    notebook = run([cell(f'group="mrn", {STUDY}')], NOTES)
    pane, keyboard = notebook.pane, notebook.page.keyboard
    search = pane.get_by_role("complementary", name="Search")
    results = search.get_by_role("listitem")
    expect(notebook.text).to_contain_text("Back pain")
    notebook.show(pane)
    pane.focus()
    keyboard.type('/(("; <b>stone')
    expect(search).to_contain_text("No note found")
    if scope == "chart":
        search.get_by_role("button", name="This chart").click()
    search.get_by_role("textbox", name="Search").fill("stone NOT pain")
    expect(results).to_have_count(1 if scope == "chart" else 3)
    search.get_by_text("Filters").click()
    search.get_by_label("Type").select_option("Scan")
    search.get_by_label("To", exact=True).fill("2020-01-01")
    search.get_by_label("ward").select_option("Y")
    expect(search).to_contain_text("Filters (3 on)")
    expect(results).to_have_count(1)
    results.click()
    expect(pane.locator("mark[aria-current]")).to_be_in_viewport()
    assert notebook.page.evaluate("[...CSS.highlights.get('sw-match')].map(String)") == ["stone"]
    with on_disk(notebook) as review:
        assert review.status().reviewed == 0


def test_the_search_goes_to_an_id_and_finds_more_like_a_note(run):
    notebook = run([cell(f'group="mrn", {STUDY}')], NOTES)
    pane = notebook.pane
    expect(notebook.text).to_contain_text("Back pain")
    pane.focus()
    notebook.page.keyboard.type("/b2\n")
    expect(notebook.text).to_have_text("Thank you for your letter.")
    expect(pane).to_contain_text("out of turn")
    notebook.press("m")
    expect(pane.get_by_role("listitem").first).to_contain_text("Patient C")
    notebook.press("Escape")
    expect(notebook.text).to_contain_text("Back pain")


def test_keys_that_act_on_a_note_wait_for_it_to_come(run):
    notebook = run([cell(f'group="mrn", {STUDY}'), ""], NOTES)
    enter(notebook)
    expect(notebook.pane).to_contain_text("Note 3 of 3")
    expect(notebook.pane).to_contain_text("2 hits")
    keep_busy = f"code => {{ {notebook.CURRENT}.sessionContext.session.kernel.requestExecute({{code}}) }}"
    notebook.page.evaluate(keep_busy, "for _ in range(30_000_000): pass")
    notebook.type("[nq")
    expect(notebook.pane.get_by_label("Proof")).to_have_value("A stone of 4 mm lies in the left ureter.")
