import pandas as pd
from playwright.sync_api import expect

import satwidget as sw
from tests.browser.accessibility import serious_faults
from tests.browser.page import opened
from tests.browser.steps import begin, cell, curve, expect_note, stored_labels
from tests.samples import SECRET, ranked_notes


def test_a_review_works_in_notebook_7(run):
    notebook = run([cell()], ranked_notes(30), host="notebook")
    begin(notebook)
    for number, key in enumerate("112", 1):
        notebook.press(key)
        expect_note(notebook, number)
    expect(curve(notebook, "Cumulative gain plot")).to_be_attached()
    assert stored_labels(notebook) == ["Yes", "Yes", "No"]
    assert SECRET not in notebook.saved()


def test_a_clinician_reviews_a_file_in_voila_with_no_code(browser, tmp_path):
    file = tmp_path / "it's notes.csv"
    ranked_notes(30).rename(columns={"id": "<b>Akte</b>"}).to_csv(file, sep=";", index=False)
    with opened(browser, file) as form:
        page, bare = form.page, form.address.split("?")[0]
        listening = [one.laddr.ip for one in form.server.net_connections() if one.status == "LISTEN"]
        assert set(listening) == {"127.0.0.1"}
        stranger = browser.new_context()
        for address in [bare, f"{bare}?token=wrong", f"{bare}api/kernels/{'0' * 8}-0000-0000-0000-{'0' * 12}"]:
            assert stranger.request.get(address, max_redirects=0).status in (302, 403)
        stranger.close()

        expect(page.get_by_label("Note text")).to_have_value("text", timeout=90_000)
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_text("Name it with “Note id”")).to_be_visible()
        assert serious_faults(page, ".widget-vbox") == []
        page.get_by_role("combobox", name="Note id").select_option("<b>Akte</b>")
        page.get_by_label("Positive labels").fill("Case, Probable")
        page.get_by_label("Positives to find").fill("90")
        page.get_by_label("Your name").fill("AB")
        page.get_by_role("button", name="Start").click()
        begin(form)
        expect(form.status).to_contain_text("find 90%")
        form.press("2")
        expect_note(form, 1)
        expect(curve(form, "Cumulative gain plot")).to_be_attached()
        for what in ["labels", "report"]:
            page.get_by_role("button", name=f"Save the {what}").click()
            expect(page.get_by_text(f"notes.csv {what}.")).to_be_visible()

        page.reload()
        page.get_by_role("button", name="Carry on").click(timeout=90_000)
        expect(form.status).to_contain_text("1 read, 1 positive")
        assert form.outside == []
    assert SECRET not in (tmp_path / "server.log").read_text()
    assert pd.read_excel(tmp_path / "it's notes.csv labels.xlsx", engine="openpyxl").loc[
        0, ["label", "reviewer"]
    ].tolist() == [
        "Probable",
        "AB",
    ]
    with sw.Review(f"{file}.review") as review:
        assert review.status().found == 1
