import pytest

from satwidget.stopping import first_stop, forecast
from tests.samples import falling_labels, label_in_turn, ranked_notes, read_on, scored_labels

TOTAL = 1500
LABELS = falling_labels(TOTAL)
NOTES = ranked_notes(TOTAL).assign(label=LABELS)


def test_a_stop_is_likely_where_the_forecast_says_so(open_review):
    review, likely = open_review(NOTES, audit=0), first_stop(LABELS, TOTAL, rule="forecast")
    label_in_turn(review, LABELS[: likely - 1])
    assert (review.status().state, review.status().choices) == ("continue", ())
    label_in_turn(review, LABELS[likely - 1 : likely])
    status = review.status()
    assert (status.state, status.stop, status.choices[0].kind) == ("likely", False, "everything")
    assert status.recall_estimate == forecast(LABELS[:likely], TOTAL).recall


def test_a_stop_is_worked_out_anew_after_a_correction_an_undo_or_a_new_target(open_review, fixed_seed):
    review, places = open_review(NOTES), []
    while not review.status().stop:
        places += read_on(review, LABELS, 1)
    assert review.status().message == (
        "Confirmed: at least 80% of the positive notes among these 1,500 are found (95% confidence)."
    )
    review.target = 0.99
    assert not review.status().stop
    review.target = 1 - 0.2
    assert (review.status().stop, review.status().confirmed_depth) == (True, TOTAL)
    for place in [place for place in places if place > 1000][:3]:
        review.label(NOTES.id[place], "Yes")
    assert not review.status().stop
    for _ in range(3):
        review.undo()
    assert review.status().stop
    for _ in range(3):
        review.undo()
    assert not review.status().stop


def test_negatives_prove_nothing_about_the_unread_unless_they_are_drawn(open_review):
    review = open_review(NOTES, audit=0)
    label_in_turn(review, LABELS[:600])
    with review.transaction():
        for id in NOTES.id[900:1400]:
            review.label(id, "No")
    assert review.status().recall_bound == LABELS.sum() / (LABELS.sum() + 400)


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


def test_the_forecast_takes_notes_without_a_score_as_average_until_some_are_read(open_review):
    review = open_review(NOTES.assign(score=NOTES.score.where(NOTES.index < 1000)), audit=0)
    label_in_turn(review, LABELS[:1000])
    assert review.status().recall_estimate == pytest.approx(1000 / 1500, abs=0.09)
    label_in_turn(review, [0] * 300)
    assert review.status().recall_estimate > 0.95


def test_a_cohort_without_positives_is_never_likely_and_is_worded_as_such(open_review):
    review = open_review(ranked_notes(100))
    label_in_turn(review, [0] * 60)
    assert review.status().state == "continue"
    label_in_turn(review, [0] * 40)
    assert review.status().message.startswith("Confirmed: none of these 100 notes is positive")


def later_cohort(shift=0):
    later = scored_labels(seed=3).sort_values("score", ascending=False, ignore_index=True)
    return later.assign(id=later.index, score=later.score + shift)


def test_a_reference_forecasts_from_the_start_and_need_not_be_passed_again(open_review, tmp_path):
    earlier, later = scored_labels().sort_values("score", ascending=False), later_cohort()
    with open_review(earlier.assign(id=earlier.index), audit=0, at=tmp_path / "earlier.review") as reference:
        label_in_turn(reference, earlier.label)
    open_review(later, audit=0, reference=tmp_path / "earlier.review")
    (tmp_path / "earlier.review").unlink()

    review = open_review()
    reached = (later.label.cumsum() < 0.8 * later.label.sum()).sum()
    assert review.outlook().stops.set_index("threshold").loc[0.2, "rank"] == pytest.approx(reached, rel=0.3)
    assert f"600 labels, {earlier.label.sum()} of them positive" in review.status().findings[2].text


@pytest.mark.parametrize(("shift", "named"), [(-5e6, "run lower"), (5e6, "run higher")])
def test_a_reference_whose_scores_have_drifted_is_set_aside_at_once(open_review, shift, named):
    review = open_review(later_cohort(shift), reference=scored_labels())
    assert (review.status().drifted, review.outlook().source) == (True, "none")
    assert named in str(review.status())
    assert "Refit" in str(review.status())


def test_a_reference_is_not_believed_while_the_yield_plainly_goes_on(open_review):
    review = open_review(later_cohort(), audit=0, reference=scored_labels())
    assert (review.status().drifted, review.outlook().source) == (False, "reference")
    label_in_turn(review, [1] * 300)
    assert (review.status().state, review.outlook().source) == ("continue", "forecast")
    assert "yield here is higher" in str(review.status())
