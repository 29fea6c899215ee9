"""Every widget on synthetic data, in each of its states. The tests and the screenshots of the manual share this."""

from playwright.sync_api import expect

SET_UP = """
import re, pandas as pd, satwidget as sw
open("workshop-seed.txt", "w").write("gallery")
me = sw.demo.Workshop()
solo = sw.Review("solo.review", me.notes, reviewer="AB", **me.set_up)
me.read_on(solo, 130)
deep = sw.Review("deep.review", large := sw.demo.cohort(encounters=12_000), reviewer="AB", audit=0, **me.set_up)
truth = dict(zip(large.note_id, large.truth))
with deep.transaction():
    for note in (deep.next() for _ in range(900)):
        deep.label(note.id, truth[note.id])
deep.next()
deep.audit = "auto"
fields = {"Setting": ["ED", "ICU"], "Minutes": "number", "Onset": "date", "Evidence": "quote"}
team = sw.Review("team.review", me.notes, reviewer="EF", double=0.5, fields=fields, **me.set_up)
for name in ["AB", "CD"]:
    me.read_on(team, 160, name=name, slips=0.08)
study = {"reviewer": "AB", **sw.demo.CHART_STUDY}
charts = sw.Review("charts.review", notes := sw.demo.charts(), group="mrn", **study)
first_cases = notes[notes.truth == "Yes"].drop_duplicates("mrn").set_index("mrn").note_id
for note in (charts.next() for _ in range(31)):
    charts.label(first_cases.get(note.group, note.id), "Yes" if note.group in first_cases else "No")
asked = {"Minutes": "number", "Setting": ["Home", "ED"], "Remark": "text"}
preread = sw.Review("preread.review", me.notes, reviewer="AB", fields=asked, **me.set_up)
def synthetic_reader(text, question):
    found = re.search(r"[^.\\n]* (\\d+) minutes[^.]*", text)
    return sw.prereading.Answer(0.9, found[0], {"Minutes": int(found[1])}) if found else sw.prereading.Answer(0.1)
preread.preread(synthetic_reader, top=50)
large["rule"] = large.text.str.contains("lorazepam|midazolam|diazepam")
validation = sw.validate("rule.review", large, predicted=["score", "rule"], cutoff=-0.4, size=600, seed=1,
                         group="encounter_id", labels=sw.demo.LABELS, criteria=sw.demo.CRITERIA, reviewer="AB")
with validation.transaction():
    for note in (validation.next() for _ in range(425)):
        validation.label(note.id, truth[note.id])
events, eligible = sw.demo.hospital(600)
model = sw.matching.PatientRanker().fit(events, eligible[:6])
visits = pd.DataFrame({"date": ["2020-03-02", "2020-03-20", "2020-06-01"], "patient": "synthetic", "text": [
    "Asthma since January 2020. Fever and cough for 3 days. Possible pneumonia. Mother has diabetes.",
    "Pneumonia was ruled out. The fever has resolved. Still coughing.",
    "History of asthma. No cough. Wheezing since yesterday.",
]})
"""
CELLS = {
    "workbench": "solo",
    "chart": "charts",
    "prereading": "preread",
    "depth": "deep",
    "validation": "validation",
    "team": "team",
    "adjudication": "team.adjudication()",
    "settings": "team.settings_panel()",
    "patients": 'sw.review_patients("patients.review", events, model)',
    "annotator": "solo.annotator()",
    "timeline": "sw.problem_timeline(sw.clinical.problem_list(visits))",
    "evaluation": 'sw.evaluation_plot(sw.matching.evaluate(events[events.kind != "note"], {"trial": eligible}))',
    "parts": "import ipywidgets\nparts = 'status_bar threshold gain saturation evidence_panel plan_panel team_panel'\n"
    "ipywidgets.VBox([getattr(solo, part)() for part in parts.split()])",
}
VIEWPORT = {"width": 1500, "height": 820}


def states(lab, browser, scheme):
    """Yields the name of each state, the page, and the element that shows it."""
    with lab.notebook(browser, f"{scheme}/gallery.ipynb", [""], color_scheme=scheme, viewport=VIEWPORT) as notebook:
        page = notebook.page
        notebook.start(SET_UP)
        for name, code in CELLS.items():
            notebook.replace_and_run(code)
            widget = page.locator(".jp-OutputArea-output:has(.sw)")
            expect(widget.locator(_READY[name]).first).to_be_attached(timeout=180_000)
            notebook.show(widget)
            for state in _STEPS.get(name, _as_it_is)(notebook, widget):
                page.wait_for_timeout(600)
                yield state or name, page, widget.locator(_FRAMES[name]) if name in _FRAMES else widget


def _as_it_is(notebook, widget):
    yield None


def _workbench(notebook, widget):
    notebook.text.click()
    yield None
    for key, tab, state in [("l", "Evidence", "problems"), ("h", "Plan", "history"), ("?", "Back-test", "help")]:
        widget.get_by_role("tab", name=tab).click()
        notebook.press(key)
        expect(widget.get_by_role("tabpanel", name=tab).locator("table, .sw-findings").first).to_be_visible()
        yield state


def _chart(notebook, widget):
    notebook.text.click()
    for key in "znnq":
        notebook.press(key)
    yield None
    notebook.press("2")
    notebook.type("/calf\n")
    expect(widget.locator(".sw-excerpt").first).to_be_visible()
    notebook.press("ArrowDown")
    expect(widget.locator(".sw-search li button").first).to_be_focused()
    notebook.press("Enter")
    yield "search"
    notebook.press("z")


def _depth(notebook, widget):
    yield "choices"
    widget.get_by_role("button", name="the top").click()
    expect(notebook.status).to_contain_text("Nothing is proven below")
    yield None
    widget.get_by_role("button", name="known cases").first.click()
    yield "known"
    notebook.page.keyboard.press("Escape")


def _validation(notebook, widget):
    yield None
    widget.get_by_role("tab", name="Errors").click()
    widget.get_by_role("button", name="List the false").click()
    widget.locator(".sw-errors button").first.click()
    yield "errors"
    widget.get_by_role("tab", name="Plan").click()
    expect(widget.locator(".sw-planned")).to_be_visible()
    yield "sizes"


def _team(notebook, widget):
    widget.get_by_role("button", name="Plots").click()
    widget.get_by_role("tab", name="Team").click()
    expect(widget.get_by_role("button", name="Adjudicate")).to_be_visible()
    yield None


def _settings(notebook, widget):
    yield None
    for tab in "Check again", "Versions", "Withdraw":
        widget.get_by_role("tab", name=tab).click()
        yield tab.lower()


_LINE, _FIGURE = ".mark-line path", ".sw-figure .mark-symbol path"
_READY = {
    "workbench": _LINE,
    "chart": ".sw-passage",
    "depth": ".sw-ways:not([hidden])",
    "prereading": ".sw-quoted",
    "validation": _LINE,
    "team": ".sw-text",
    "adjudication": ".sw-votes div",
    "settings": ".sw-field-card",
    "patients": ".sw-patient li",
}
_READY |= {
    "annotator": "select",
    "timeline": _FIGURE,
    "evaluation": f"{_FIGURE} ~ path, .mark-rect path",
    "parts": "table",
}
_FRAMES = {"chart": ".sw", "settings": ".sw-settings-alone"}
_STEPS = {
    "workbench": _workbench,
    "chart": _chart,
    "depth": _depth,
    "validation": _validation,
    "team": _team,
    "settings": _settings,
}
