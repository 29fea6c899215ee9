import numpy as np
import pytest

from satwidget.saturation import SaturationModel, apply_rule, tolerance_stop
from satwidget.stopping import first_stop, forecast, recall_bound
from tests.samples import falling_labels, label_in_turn, ranked_notes, scored_labels

TOTAL = 1500
LABELS = falling_labels(TOTAL)
NOTES = ranked_notes(TOTAL)
STOP = first_stop(LABELS, TOTAL)


@pytest.fixture
def confirmed(open_review):
    review = open_review(NOTES)
    label_in_turn(review, LABELS[:STOP])
    assert review.status().stop
    return review


def test_states_change_exactly_where_the_two_rules_fire(open_review):
    review, likely = open_review(NOTES), first_stop(LABELS, TOTAL, rule="forecast")
    seen = []
    for start, end in [(0, 0), (0, likely - 1), (likely - 1, likely), (likely, STOP - 1), (STOP - 1, STOP)]:
        label_in_turn(review, LABELS[start:end])
        seen.append((review.status().state, review.status().stop))
    assert seen == [("continue", False)] * 2 + [("likely", False)] * 2 + [("confirmed", True)]
    status = review.status()
    assert (
        status.message == "Confirmed: at least 80% of the positive notes among these 1,500 are found (95% confidence)."
    )
    assert status.recall_bound == recall_bound(LABELS[:STOP], TOTAL)
    assert status.recall_estimate == forecast(LABELS[:STOP], TOTAL).recall
    assert review.next().rank == STOP + 1


def test_a_stop_is_worked_out_anew_after_a_correction_an_undo_or_a_new_target(confirmed):
    confirmed.target = 0.99
    assert not confirmed.status().stop
    confirmed.target = 1 - 0.2
    assert confirmed.status().stop
    confirmed.label(NOTES.id[STOP // 2], "Yes")
    corrected = np.where(np.arange(STOP) == STOP // 2, 1, LABELS[:STOP])
    assert confirmed.status().recall_bound == recall_bound(corrected, TOTAL) < 0.8
    confirmed.undo()
    confirmed.undo()
    assert not confirmed.status().stop


def test_negatives_picked_out_of_turn_prove_nothing(open_review):
    review = open_review(NOTES)
    label_in_turn(review, LABELS[:100])
    with review.transaction():
        for id in NOTES.id[500:1400]:
            review.label(id, "No")
    assert review.status().recall_bound < 0.35
    assert recall_bound([*LABELS[:100], *[0] * 900], TOTAL) > 0.8


def test_no_stop_is_confirmed_that_deferred_notes_could_overturn(open_review):
    review = open_review(ranked_notes(40))
    label_in_turn(review, [1] * 7)
    for _ in range(3):
        review.defer(review.next().id)
    label_in_turn(review, [0] * 30)
    status = review.status()
    assert (status.state, status.recall_bound, status.deferred, status.reviewed) == ("continue", 0.7, 3, 37)
    assert "3 deferred" in str(status)
    label_in_turn(review, [0, 0])
    assert review.status().stop


def test_a_deferred_note_takes_its_old_place_in_the_evidence_once_labelled(open_review):
    review = open_review(NOTES)
    review.defer(review.next().id)
    label_in_turn(review, LABELS[1:300])
    review.label(NOTES.id[0], "Yes" if LABELS[0] else "No")
    assert review.status().recall_bound == recall_bound(LABELS[:300], TOTAL)


def test_positives_among_unscored_notes_cannot_hide_behind_a_stop(open_review):
    review = open_review(NOTES.assign(score=NOTES.score.where(NOTES.index < 1000)))
    label_in_turn(review, LABELS[:1000])
    found, status = LABELS[:1000].sum(), review.status()
    assert (status.state, status.recall_bound) == ("continue", found / (found + 500))
    assert status.recall_estimate == pytest.approx(1000 / 1500, abs=0.02)
    assert "500 without a score" in str(status)
    label_in_turn(review, [1] * 10 + [0] * 485)
    assert review.status().recall_bound == (found + 10) / (found + 15)


def test_a_late_run_of_positives_withdraws_a_stop_and_says_why(confirmed):
    label_in_turn(confirmed, [1] * 30)
    assert not confirmed.status().stop
    assert "higher score" in str(confirmed.status())


def test_a_cohort_without_positives_is_never_likely_and_is_worded_as_such(open_review):
    review = open_review(ranked_notes(100))
    label_in_turn(review, [0] * 60)
    assert review.status().state == "continue"
    label_in_turn(review, [0] * 40)
    assert review.status().message.startswith("Confirmed: none of these 100 notes is positive")


def later_cohort(shift=0):
    later = scored_labels(seed=3).sort_values("score", ascending=False, ignore_index=True)
    return later.assign(id=later.index, score=later.score + shift)


def test_a_reference_says_likely_at_its_error_bar_and_need_not_be_passed_again(open_review, tmp_path):
    earlier, later = scored_labels().sort_values("score", ascending=False), later_cohort()
    with open_review(earlier.assign(id=earlier.index), at=tmp_path / "earlier.review") as reference:
        label_in_turn(reference, earlier.label)
    open_review(later, reference=tmp_path / "earlier.review")
    (tmp_path / "earlier.review").unlink()

    review = open_review()
    expected = apply_rule(SaturationModel().fit(earlier.score, earlier.label), later).records[0.2]
    stop = tolerance_stop(earlier, later.score)
    assert review.outlook().stops.set_index("threshold").loc[0.2, "rank"] == expected < stop
    label_in_turn(review, later.label[: stop - 1])
    assert review.status().state == "continue"
    label_in_turn(review, later.label[stop - 1 : stop])
    assert (review.status().state, review.status().stop) == ("likely", False)
    assert f"{earlier.label.sum()} of 600 read" in str(review.status())


@pytest.mark.parametrize(("shift", "named"), [(-5e6, "run lower"), (5e6, "run higher")])
def test_a_reference_whose_scores_have_drifted_is_set_aside_at_once(open_review, shift, named):
    review = open_review(later_cohort(shift), reference=scored_labels())
    assert (review.status().drifted, review.outlook().source) == (True, "none")
    assert named in str(review.status())
    assert "Refit" in str(review.status())


def test_a_reference_is_not_believed_while_the_yield_plainly_goes_on(open_review):
    review = open_review(later_cohort(), reference=scored_labels())
    assert (review.status().drifted, review.outlook().source) == (False, "reference")
    label_in_turn(review, [1] * 300)
    assert (review.status().state, review.outlook().source) == ("continue", "forecast")
    assert "yield here is higher" in str(review.status())
