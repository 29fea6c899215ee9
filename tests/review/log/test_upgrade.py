import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import satwidget as sw
from tests.samples import SECRET, run_sql

STORED = Path(__file__).parents[2] / "stored"


def test_a_review_stored_in_format_1_opens_whole(open_review, path):
    run_sql(path, (STORED / "format-1.sql").read_text(encoding="utf-8"))
    review = open_review(reviewer="AB")
    frame = review.to_frame(text=True).set_index("id")
    assert frame.label.dropna().to_dict() == {"a": "Case", "c": "Case", "f": "Case", "d": "Not a case"}
    assert frame.loc["a", ["comment", "text", "kind"]].tolist() == ["clear", f"{SECRET} a", "ED"]
    assert frame.index[frame.deferred].tolist() == ["b"]
    assert (review.target, review.status().total, review.outlook().source) == (0.9, 4, "reference")
    assert review.settings.keywords == ("seiz",)
    assert review.next().id == "e"
    assert review.undo().id == "d"


def stored_format(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT value FROM settings WHERE name = 'format'").fetchone()[0]


def test_an_older_format_stays_as_it_is_until_something_is_logged(open_review, path):
    run_sql(path, (STORED / "format-1.sql").read_text(encoding="utf-8"))
    review = open_review()
    before = review.to_frame()
    assert (stored_format(path), review.audit, review.settings.known) == (1, "auto", ())
    review.audit = 0.5
    assert (stored_format(path), open_review().audit) == (4, 0.5)
    assert open_review().to_frame().equals(before)
    assert (open_review().settings.audit, open_review(audit=0).audit, open_review().audit) == ("auto", 0, 0)


def test_a_review_stored_in_format_2_opens_whole(open_review, path):
    run_sql(path, (STORED / "format-2.sql").read_text(encoding="utf-8"))
    review = open_review(reviewer="AB")
    assert review.to_frame().set_index("id").label.dropna().to_dict() == {"d": "Yes", "e": "Yes", "f": "No"}
    assert (review.audit, review.settings.known, review.settings.reference["all_scores"]) == (1, ("a", "e"), (9, 5, 1))
    assert (review.status().audit_bound, review.status().proof) == (None, "count")
    review.audit = "auto"
    assert review.next().id == "a"


def test_a_review_stored_with_a_learner_imports_and_added_notes_opens_whole(open_review, path):
    run_sql(path, (STORED / "format-2-learning.sql").read_text(encoding="utf-8"))
    review = open_review(reviewer="AB")
    labelled = review.to_frame().dropna(subset="label")[["id", "label", "source"]].to_numpy().tolist()
    assert labelled == [["a", "No", "manual"], ["b", "Yes", "manual"], ["d", "No", "imported"]]
    assert (review.settings.learn, review.settings.examples, review.receipt.kept) == (True, ("b",), 5)
    assert (review.status().total, review.status().imported, review.next().label) == (5, 1, None)


def test_a_team_review_stored_in_format_3_opens_whole(open_review, path):
    run_sql(path, (STORED / "format-3.sql").read_text(encoding="utf-8"))
    review = open_review(reviewer="B")
    frame, status = review.to_frame().set_index("id"), review.status()
    assert frame.label.dropna().to_dict() == {"a": "Yes", "c": "No"}
    assert (frame.Site["a"], review.double_labels().Minutes[0], review.agreement().records) == ("ICU", 7, 2)
    assert (status.disputed, status.unchecked, review.note("c").deferred, review.next().id) == (1, 1, True, "d")
    assert review.annotations()[["name", "status"]].to_numpy().tolist() == [["Status epilepticus", "inactive"]]


def test_a_review_of_patients_stored_in_format_3_opens_whole(open_review, path):
    run_sql(path, (STORED / "format-3-patients.sql").read_text(encoding="utf-8"))
    review = open_review()
    card = review.card(review.next().id)
    assert (review.status().total, review.status().found, review.history().event.iloc[-2]) == (5, 1, "retrained")
    assert [trait.code for trait in card.shared] == ["A"]


@pytest.mark.parametrize("stored", sorted(STORED.glob("format-*.sql")), ids=lambda file: file.stem)
def test_a_review_of_any_format_can_be_reported_and_verified(open_review, path, stored):
    run_sql(path, stored.read_text(encoding="utf-8"))
    review = open_review()
    _, trail = review.report(path.with_suffix(".html"), trail=path.with_suffix(".jsonl"))
    assert sw.verify(trail).recall_bound == review.status().recall_bound


def test_the_fingerprint_of_a_report_by_0_3_0_still_holds_for_the_review_that_carried_on(open_review, path):
    run_sql(path, (STORED / "format-3.sql").read_text(encoding="utf-8"))
    fingerprint = json.loads((STORED / "trail-1.jsonl").read_text(encoding="utf-8").splitlines()[-2])["hash"]
    review = open_review(reviewer="B")
    review.label(review.next().id, "No")
    (trail,) = review.export_trail(path.with_suffix(".jsonl"))
    assert (stored_format(path), sw.verify(trail, fingerprint=fingerprint).later_events) == (4, 2)


def test_patients_stored_in_format_3_are_those_of_today_and_can_be_copied(open_review, path, place):
    run_sql(old := path.with_name("old.review"), (STORED / "format-3-patients.sql").read_text(encoding="utf-8"))
    review = open_review(at=old)
    review.copy_to(place)
    copy = open_review(at=place)
    assert copy.to_frame(text=True).equals(review.to_frame(text=True))
    assert [copy.card(id) for id in "45678"] == [review.card(id) for id in "45678"]
    assert (copy.settings, copy.card("6").others) == (review.settings, [("lab", "T 6 g")])
    assert copy.next().id == review.next().id == "5"


@pytest.mark.parametrize("enrolled", [[1, 2, 3], [1, 2, 3, 4]])
def test_the_cell_that_made_a_review_of_patients_in_format_3_can_be_run_again(path, enrolled):
    run_sql(path, (STORED / "format-3-patients.sql").read_text(encoding="utf-8"))
    rows = [(id, "diagnosis", "AB"[id > 5], None, None) for id in range(1, 9)]
    rows += [(id, "lab", "T", id, "g") for id in range(1, 9)]
    events = pd.DataFrame(rows, columns=["patient", "kind", "code", "value", "unit"])
    with sw.review_patients(path, events, sw.matching.PatientRanker().fit(events, enrolled)) as review:
        assert (review.status().found, stored_format(path)) == (1, 3)
