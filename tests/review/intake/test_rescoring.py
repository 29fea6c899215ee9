"""New scores change the order, and nothing that was decided or proven."""

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from tests.samples import SECRET, encounters, falling_labels, ranked_notes, read_by_truth, read_to_the_stop


def test_the_queue_follows_the_new_scores_and_the_labels_stay(open_review, place):
    notes = ranked_notes(6)
    review, colleague = open_review(notes, at=place), open_review(at=place, reviewer="B")
    review.label(review.next().id, "Yes")
    colleague.next()
    new = pd.DataFrame({"Note ID": [*notes.id[:5], "other"], "better": [0, 1, 2, 3, 4, 5]})
    receipt = review.replace_scores(new, score="better")
    assert (receipt.kept, list(receipt.left_out.values()), list(receipt.remarks.values())) == (5, [1], [1])
    assert (colleague.next().id, review.note(f"{SECRET}-0").label, review.note(f"{SECRET}-5").rank) == (
        f"{SECRET}-4",
        "Yes",
        6,
    )
    revision = review.revision
    open_review(notes, at=place).replace_scores(new, score="better")
    assert (review.revision, review.note(f"{SECRET}-4").score) == (revision, 4)


def test_notes_that_are_added_afterwards_do_not_get_the_old_models_scores_unasked(open_review):
    notes = ranked_notes(4).assign(better=[1, 2, 3, 4])
    review = open_review(notes[:3])
    review.replace_scores(notes, score="better")
    with pytest.raises(sw.SatwidgetError, match="score="):
        review.add_notes(notes)
    assert (review.add_notes(notes, score="better").kept, review.add_notes(notes).kept, review.next().score) == (
        1,
        0,
        4,
    )


def test_a_group_is_offered_at_its_new_best_note_and_a_withdrawn_note_stays_away(open_review):
    review = open_review(encounters(), group="enc")
    review.codebook.withdraw(["b", "c"])
    review.replace_scores({"a": 1, "b": 9, "c": 8, "f": 7, "d": 2})
    assert [note.id for note in review.group(1)] == ["f", "a"]
    assert review.search("SECRET").id.sort_values().tolist() == list("adefgh")


def test_scores_that_are_replaced_during_the_audit_keep_its_draws_and_the_trail_verifies(
    open_review, tmp_path, fixed_seed
):
    notes = ranked_notes(900).assign(label=falling_labels(900, scale=40))
    review = open_review(notes, audit=0.5)
    read_by_truth(review, notes, 500)
    bound = review.status().recall_bound
    review.replace_scores(pd.Series(np.random.default_rng(0).random(900), notes.id))
    assert review.status().recall_bound == pytest.approx(bound)
    assert read_to_the_stop(review, notes).found >= 0.8 * notes.label.sum()
    review.report(tmp_path / "report.html", trail=tmp_path / "trail.jsonl")
    assert sw.verify(tmp_path / "trail.jsonl").confirmed
    assert "Their scores were replaced once." in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_known_cases_prove_the_scores_that_labelling_began_with(open_review):
    notes = ranked_notes(400).assign(label=np.arange(400) % 10 == 9)
    review = open_review(notes, known=notes.id[notes.label][:20], audit=0)
    review.replace_scores(notes.set_index("id").label * np.random.default_rng(0).random(400))
    read_by_truth(review, notes, 40)
    assert review.status().proof == "known cases"
    with pytest.raises(sw.SatwidgetError, match="known cases"):
        review.replace_scores(notes.set_index("id").score)


@pytest.mark.parametrize(
    ("arguments", "scores", "cause"),
    [
        ({"scope": {"min_score": -3}}, {f"{SECRET}-0": 1}, "scope rests on them"),
        ({}, {"other": 1}, "same cohort"),
        ({}, {f"{SECRET}-0": None}, "None of the notes"),
        ({}, {f"{SECRET}-0": "high"}, "not a finite number"),
        ({}, None, "table of ids and scores"),
    ],
)
def test_scores_that_cannot_be_used_change_nothing(open_review, arguments, scores, cause):
    review = open_review(ranked_notes(6), **arguments)
    with pytest.raises(sw.SatwidgetError, match=cause):
        review.replace_scores(scores)
    assert review.revision == 1
