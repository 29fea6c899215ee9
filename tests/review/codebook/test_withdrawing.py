"""A withdrawn note is gone from everything that a review shows, and nothing brings it back."""

from pathlib import Path

import pandas as pd
import pytest

import satwidget as sw
from satwidget.review.workspace import Wanted
from tests.samples import SECRET, encounters, label_in_turn, ranked_notes, read_by_truth, run_sql, topical_notes

STORED = Path(__file__).parents[2] / "stored"
BY_ENCOUNTER = {"group": "enc", "date": "written", "kind": "type"}


def ids_of(notes):
    return [note.id for note in notes]


def of_patients():
    return ranked_notes(6).assign(id=list("abcdef"), mrn=["P1", "P2", "P1", "P3", "P2", "P1"])


def test_a_withdrawn_note_is_in_no_list_and_no_table(open_review, place, tmp_path):
    review = open_review(of_patients(), at=place, patient="mrn", audit=0)
    label_in_turn(review, [True, False])
    review.save_annotation("a", review.annotation("a"), finish=True)
    assert review.codebook.withdraw(["a", "c"]) == 2

    status = review.status()
    assert (status.total, status.withdrawn, status.found, status.reviewed) == (6, 2, 0, 1)
    assert review.to_frame(text=True).id.tolist() == ["b", "d", "e", "f"]
    assert sorted(review.search("text").id) == ["b", "d", "e", "f"]
    assert review.search("text", chart="f").id.tolist() == ["f"]
    assert review.search("a").empty
    assert (ids_of(review.recent()), review.group(1), review.next().id) == (["b"], [], "d")
    assert (review._workspace.page("f").earlier, ids_of(review._workspace.chart("f").notes)) == ([], ["f"])
    assert review._workspace.top_ids(2) == ["b", "d"]
    assert set(review.history().id.dropna()) == {"b", "d"}
    assert review.manual_labels().id.tolist() == ["b"]
    assert review._workspace.chosen_notes(None).id.tolist() == ["b", "d", "e", "f"]
    assert list(review._workspace.annotated()) == []
    assert pd.read_csv(review.export(tmp_path / "labels.csv")[0]).id.tolist() == ["b", "d", "e", "f"]
    for ask in review.note, review.defer, review.annotation, lambda _: review._workspace.page_at_rank(1):
        with pytest.raises(sw.SatwidgetError, match="was withdrawn"):
            ask("a")


def test_a_group_opens_at_its_next_best_note_and_keeps_its_rank(open_review, place):
    review = open_review(encounters(), at=place, **BY_ENCOUNTER)
    assert review.next().id == "a"
    review.label("a", "No")
    review.codebook.withdraw("a")
    note = review.next()
    assert (note.id, note.rank, note.label, review.status().withdrawn) == ("c", 1, None, 0)
    assert ids_of(review.group(1)) == ["c", "f"]
    with review._workspace._log.transaction() as transaction:
        assert transaction.record_scores().tolist() == [4e7, 900, 7, 0.5]


def test_a_label_given_on_another_note_of_the_group_stands_and_can_be_undone(open_review):
    review = open_review(encounters(), **BY_ENCOUNTER)
    review.next()
    review.label("f", "Yes")
    review.codebook.withdraw("a")
    assert (review.note("c").label, review.undo().id) == ("Yes", "f")
    review.release()
    assert open_review(reviewer="Colleague", lease_minutes=0).next().id == "f"


def test_a_patient_who_was_found_by_a_withdrawn_note_is_read_on(open_review):
    review = open_review(of_patients(), patient="mrn", find="patients", audit=0)
    label_in_turn(review, [True, False, False])
    review.codebook.withdraw("a")
    assert (review.status().found, review.next().id) == (0, "c")


def test_a_pane_moves_on_from_a_note_that_a_colleague_withdraws(open_review):
    workspace = open_review(ranked_notes(3), reviewer="AB")._workspace
    shown = workspace.offer(Wanted.NEXT).page.note.id
    open_review(reviewer="CD").codebook.withdraw(shown)
    assert workspace.offer(Wanted.NEXT).page.note.id == f"{SECRET}-1"


def test_a_withdrawn_copy_is_no_copy(open_review):
    review = open_review(ranked_notes(3).assign(id=list("abc"), text="The same."))
    review.codebook.withdraw("b")
    review.label("a", "Yes", copies=True)
    assert review.to_frame().set_index("id").source.to_dict() == {"a": "manual", "c": "copy"}


def test_a_note_outside_the_scope_is_counted_apart(open_review, place):
    review = open_review(encounters(), at=place, **BY_ENCOUNTER, scope={"kinds": ["ED", "Letter"]})
    assert review.codebook.withdraw(["c", "d", "e"]) == 3
    settings = review.settings
    assert (settings.withdrawn_left_out, settings.notes_left_out, review.status().withdrawn) == (1, 2, 2)
    assert review.to_frame().id.tolist() == list("abfgh")
    review.add_notes(encounters().assign(id=list("abcdefgz")))
    assert (review.settings.notes_left_out, review.settings.records_left_out, review.status().withdrawn) == (2, 0, 2)


def test_a_withdrawal_is_counted_once(open_review):
    review = open_review(of_patients(), patient="mrn")
    assert [review.codebook.withdraw(["a", "a"]), review.codebook.withdraw(patients="P1")] == [1, 2]
    revision = review.revision
    assert (review.codebook.withdraw(["a"], patients=["P1"]), review.codebook.withdraw([])) == (0, 0)
    assert review.revision == revision


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, "Give the ids"),
        ({"notes": [f"{SECRET}-0", f"{SECRET}-9"]}, "no note for 1 of the 2"),
        ({"notes": [f"{SECRET}-0", None]}, "list of their ids"),
        ({"notes": [f"{SECRET}-0"], "patients": [SECRET]}, "does not know whose"),
    ],
)
def test_a_mistaken_withdrawal_changes_nothing_and_quotes_no_id(open_review, asked, message):
    review = open_review(ranked_notes(3))
    with pytest.raises(sw.SatwidgetError, match=message) as refusal:
        review.codebook.withdraw(**asked)
    assert SECRET not in str(refusal.value)
    assert len(review.to_frame()) == 3


def test_an_unknown_patient_and_a_larger_transaction_are_refused(open_review):
    review = open_review(of_patients(), patient="mrn")
    with pytest.raises(sw.SatwidgetError, match="no patient for 1 of the 2"):
        review.codebook.withdraw(patients=["P1", "P9"])
    with pytest.raises(sw.SatwidgetError, match="out of the block"), review.transaction():
        review.codebook.withdraw("a")


@pytest.mark.parametrize("ids", [{}, {"id": False}], ids=["ids", "row numbers"])
def test_neither_the_cell_nor_added_notes_bring_a_note_back(open_review, ids):
    notes = encounters().assign(age=list("12345678"))
    arguments = {**BY_ENCOUNTER, "keep": ["age"], **ids}
    review = open_review(notes, **arguments)
    review.codebook.withdraw(review.to_frame().id[[0, 3]])
    left = review.to_frame(text=True)
    for given in notes, notes.drop(index=[0, 3]), notes.drop(index=[0]):
        assert open_review(given, **arguments).to_frame(text=True).equals(left)
    receipt = review.add_notes(notes)
    assert (receipt.kept, receipt.left_out) == (0, {"in the review already": 6, "withdrawn, or of a patient who is": 2})
    assert review.to_frame(text=True).equals(left)
    with pytest.raises(sw.SatwidgetError, match="not the notes"):
        open_review(notes.drop(index=[0, 1, 3]), **arguments)


@pytest.mark.parametrize("columns", [{"patient": "mrn"}, {"group": "mrn", "unit": "patients"}])
def test_the_new_notes_of_a_withdrawn_patient_are_passed_over(open_review, columns):
    review = open_review(of_patients(), **columns)
    review.codebook.withdraw(["a", "c", "f", "d"])
    assert review.codebook.withdraw(patients=["P1"]) == 0
    receipt = review.add_notes(pd.DataFrame({"id": ["x", "y"], "text": "New.", "score": 9.0, "mrn": ["P1", "P3"]}))
    assert (receipt.kept, receipt.left_out) == (1, {"withdrawn, or of a patient who is": 1})
    assert (review.next().id, review.to_frame().id.tolist()) == ("y", ["b", "e", "y"])


def test_old_labels_and_annotations_bring_nothing_back(open_review, tmp_path):
    review = open_review(ranked_notes(3).assign(id=list("abc"), text="Has a fever."))
    review.export_annotations(tmp_path / "brat", "brat")
    review.codebook.withdraw("a")
    receipt = review.import_labels(pd.DataFrame({"id": ["a", "b"], "label": "Yes", "comment": [SECRET, "Kept."]}))
    assert (receipt.kept, review.history().comment.dropna().tolist()) == (1, ["Kept."])
    assert review.import_annotations(tmp_path / "brat") == 2


def test_old_labels_of_a_group_pass_over_its_withdrawn_note(open_review):
    review = open_review(ranked_notes(3).assign(id=list("abc"), enc=list("xxy")), group="enc")
    review.codebook.withdraw("a")
    receipt = review.import_labels(pd.DataFrame({"id": ["a", "c"], "label": "Yes", "comment": [SECRET, "Kept."]}))
    assert (receipt.kept, review.history().comment.dropna().tolist()) == (1, ["Kept."])


def test_a_new_note_of_a_group_that_was_withdrawn_starts_another_record(open_review):
    review = open_review(encounters(), **BY_ENCOUNTER)
    review.codebook.withdraw(["a", "e", "g"])
    review.add_notes(encounters()[4:5].assign(id="z", score=1000.0))
    assert [ids_of(review.group(rank)) for rank in (1, 2, 5)] == [["c", "f"], ["z"], []]
    assert (review.status().total, review.status().withdrawn, review.next().id) == (6, 1, "c")


def test_a_learner_carries_on_without_its_withdrawn_example(open_review):
    notes = topical_notes(120, 20)
    example = notes.id[notes.label].iloc[0]
    review = open_review(notes, examples=[example])
    gone = [example, *read_by_truth(review, notes, 10)[:4], review.next().id]
    review.codebook.withdraw(gone)
    assert not set(gone) & set(read_by_truth(open_review(notes, examples=[example]), notes, 30))
    assert review._workspace._chooser.remark is None


def test_a_review_whose_every_note_is_withdrawn_still_opens_and_takes_more(open_review, tmp_path):
    notes = topical_notes(12, 3).assign(age="40")
    review = open_review(notes, keep=["age"])
    review.codebook.withdraw(notes.id)
    assert (review.next(), len(review.to_frame()), len(review.search("seizure"))) == (None, 0, 0)
    assert open_review(notes).status().withdrawn == 12
    assert review.report(tmp_path / "report.html")[0].exists()
    review.add_notes(pd.DataFrame({"id": ["x", "y"], "text": ["A seizure.", "A cough."], "age": "3"}))
    assert review.next().id in ("x", "y")


@pytest.mark.parametrize("stored", sorted(STORED.glob("format-*.sql")), ids=lambda file: file.stem)
def test_a_review_of_any_format_takes_a_withdrawal_and_keeps_its_fingerprint(open_review, path, stored):
    run_sql(path, stored.read_text(encoding="utf-8"))
    review = open_review()
    before = sw.verify(review.export_trail(path.with_name("before.jsonl"))[0])
    gone = review.to_frame(text=True).dropna(subset="label").iloc[0]
    assert review.codebook.withdraw([gone.id]) == 1
    review = open_review()
    after = sw.verify(review.export_trail(path.with_name("after.jsonl"))[0], fingerprint=before.fingerprint)
    assert (after.later_events, after.recall_bound) == (1, review.status().recall_bound)
    assert gone.id not in {*review.to_frame().id, review.next().id}
    assert gone.text.encode() not in path.read_bytes()
