from playwright.sync_api import expect


def test_the_matching_notebook_runs_from_events_to_a_patient_who_is_labelled(run):
    notebook = run("matching.ipynb", viewport={"width": 1366, "height": 5000})
    card = notebook.pane.locator(".sw-patient")
    expect(card).to_contain_text("✓ Metformin", timeout=180_000)
    expect(card.get_by_role("row", name="HbA1c")).to_contain_text(" to ")
    first = notebook.pane.locator(".sw-details").inner_text()
    card.click()
    notebook.press("g")
    expect(notebook.text).to_contain_text("Synthetic note")
    notebook.press("1")
    expect(notebook.status).to_contain_text("1 read, 1 positive")
    expect(notebook.pane.locator(".sw-details")).not_to_have_text(first)
    expect(notebook.page.locator(".sw-figure .mark-rect path").first).to_be_visible(timeout=180_000)
    expect(notebook.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    assert "SYN-P" not in notebook.saved()
