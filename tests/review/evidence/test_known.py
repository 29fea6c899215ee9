import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget.stopping import first_stop
from tests.samples import (
    SECRET,
    encounters,
    label_in_turn,
    ranked_notes,
    read_by_truth,
    read_on,
    read_to_the_stop,
    scored_ranking,
    topical_notes,
)

TOTAL = 8000
NOTES = ranked_notes(TOTAL)
LABELS = scored_ranking(TOTAL, 90, 3.2)[1]
PLACES = np.sort(np.random.default_rng(0).choice(np.flatnonzero(LABELS), 30, replace=False))
KNOWN, STOP = NOTES.id[PLACES], PLACES[27] + 1


def test_the_28th_of_30_known_cases_confirms_and_none_is_given_away(open_review):
    review = open_review(NOTES, known=KNOWN)
    assert read_on(review, LABELS, STOP - 1) == list(range(STOP - 1))
    status, expected = review.status(), review.outlook().stops.set_index("threshold").confirmed_rank[0.2]
    assert not status.stop
    assert STOP < expected < 1.1 * STOP
    assert "27 of 30 known cases have come up; 28 confirm 80%" in status.findings[1].text
    assert SECRET not in repr(review.settings) + repr(status) + str(review.history().detail.tolist())

    read_on(review, LABELS, 1)
    status = open_review().status()
    assert (status.stop, status.proof, status.reviewed) == (
        True,
        "known cases",
        first_stop(LABELS, TOTAL, known=PLACES),
    )
    assert "if the known cases are a random sample" in status.message
    assert review.backtest().records["With known cases"] == STOP
    review.undo()
    assert not review.status().stop


def test_labelling_the_known_cases_by_id_confirms_nothing(open_review):
    review = open_review(NOTES, known=KNOWN)
    for id in KNOWN:
        review.label(id, "Yes")
    assert review.status().recall_bound < 0.01


def test_deferred_records_hold_up_their_proof(open_review):
    review = open_review(NOTES, known=KNOWN)
    read_on(review, LABELS, PLACES[26] + 1)
    for _ in range(3):
        review.defer(review.next().id)
    read_on(review, LABELS, STOP - PLACES[26] - 4)
    assert not review.status().stop
    for id in NOTES.id[PLACES[26] + 1 : PLACES[26] + 4]:
        review.label(id, "No")
    assert review.status().stop


def test_a_known_case_that_is_labelled_negative_leaves_the_set(open_review):
    wrong = np.flatnonzero(~LABELS)[0]
    review = open_review(NOTES, known=[*KNOWN, NOTES.id[wrong]])
    read_on(review, LABELS, STOP)
    assert review.status().stop
    assert "labelled negative: 1" in str(review.status())


def test_their_target_is_the_one_at_the_first_label(open_review):
    review = open_review(NOTES, known=KNOWN, target=0.95)
    assert "too few" in str(review.status())
    review.target = 0.8
    read_on(review, LABELS, PLACES[24] + 1)
    review.target = 0.5
    assert not review.status().stop
    assert "cannot be moved" in review.status().findings[1].text


def test_known_cases_that_rank_above_the_other_positives_prove_nothing(open_review):
    review = open_review(NOTES, known=NOTES.id[[*range(27), 90, 91, 92]])
    label_in_turn(review, [1] * 93)
    assert not review.status().stop
    assert "rank higher" in str(review.status())


def test_they_cannot_be_changed_after_the_first_label_and_the_same_cell_runs_after_it(open_review):
    open_review(NOTES)
    review = open_review(known=KNOWN)
    read_on(review, LABELS, 1)
    revision = review.revision
    assert open_review(known=[None, *KNOWN[::-1], ""]).revision == revision
    review.undo()
    with pytest.raises(sw.SatwidgetError, match="labelling has begun"):
        open_review(known=KNOWN[:20])


def test_they_can_be_given_until_the_first_pass(open_review, tmp_path):
    review = open_review(NOTES)
    read_on(review, LABELS, 150)
    review.copy_to(tmp_path / "later.review")
    read_on(open_review(known=KNOWN), LABELS, STOP - 150)
    assert (review.status().proof, review.status().stop) == ("known cases", True)
    assert sw.verify(review.export_trail(tmp_path / "t.jsonl")[0]).proof == "known cases"
    later = open_review(at=tmp_path / "later.review", audit=1)
    later.next()
    with pytest.raises(sw.SatwidgetError, match="once the audit has drawn"):
        open_review(at=later.path, known=KNOWN)


@pytest.mark.parametrize(("read", "taken"), [(40, slice(14)), (40, slice(None)), (STOP, slice(None))])
def test_the_reviews_own_positives_are_not_taken_as_known_cases(open_review, read, taken):
    read_on(open_review(NOTES, audit=0), LABELS, read)
    with pytest.raises(sw.SatwidgetError, match="too many for a random sample"):
        open_review(known=NOTES.id[:read][LABELS[:read]][taken])
    assert open_review().settings.known == ()


def test_too_few_can_be_replaced_and_the_methods_say_that_they_came_late(open_review, tmp_path):
    read_on(open_review(NOTES, known=KNOWN[:3]), LABELS, 60)
    report = open_review(known=KNOWN).report(tmp_path / "r.html")[0].read_text(encoding="utf-8")
    assert f"after 60 notes had been read. Of the cases, {(PLACES < 60).sum()} were among those." in report


def test_a_registry_that_is_imported_halfway_stays_among_the_cases(open_review):
    notes = topical_notes(1500, 120)
    known = notes.id[notes.label][:25]
    review = open_review(notes, known=known, keywords=["seiz"])
    while not review.status().findings[1].text.startswith("15 of 25"):
        read_by_truth(review, notes, 1)
    review.import_labels(pd.DataFrame({"id": known, "label": "Yes"}))
    assert (review.status().stop, review.status().findings[1].text[:8]) == (False, "15 of 25")
    assert read_to_the_stop(review, notes).proof != "known cases"


def test_they_prove_nothing_through_imported_negatives(open_review):
    review = open_review(NOTES, known=KNOWN)
    review.import_labels(NOTES.assign(label=NOTES.id.isin(KNOWN)))
    assert review.status().recall_bound < 0.01


@pytest.mark.parametrize("known", [["a", "c", "g"], ["01", 1.0], pd.Series([" 1 ", "01", None])])
def test_ids_of_notes_or_of_groups_name_their_records(open_review, known):
    assert open_review(encounters(), group="enc", known=known).status().findings[1].text.startswith("2 known cases")


@pytest.mark.parametrize(
    ("known", "named"), [([f"{SECRET}-x", "a"], "1 of the 2 ids"), ("a", "list or a column"), (["g"], "scope")]
)
def test_known_cases_that_cannot_be_used_leave_no_review(open_review, path, known, named):
    with pytest.raises(sw.SatwidgetError, match=named) as error:
        open_review(encounters(), known=known, scope={"min_score": 0})
    assert SECRET not in str(error.value)
    assert list(path.parent.iterdir()) == []
