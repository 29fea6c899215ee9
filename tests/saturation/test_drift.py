import numpy as np
import pandas as pd
import pytest

from satwidget.saturation import Cohort, SaturationModel, apply_rule, tolerance_stop
from satwidget.saturation.drift import score_drift, yield_drift
from tests.samples import scored_ranking


def pairs(count, positives=90, shift=0.0):
    for seed in range(count):
        yield Cohort.of(scored_ranking(1500, 90, 2, seed)), *scored_ranking(1500, positives, 2, 10_000 + seed, shift)


def alarms(**change):
    return np.array(
        [
            score_drift(old.scores, scores, whole=False) or yield_drift(old, scores, labels)
            for old, scores, labels in pairs(**change)
        ]
    )


def test_undrifted_reviews_seldom_raise_an_alarm_at_any_look():
    assert np.mean(alarms(count=200) != 0) <= 0.05


@pytest.mark.parametrize("shift", [-0.5, 0.5])
def test_a_shift_of_half_a_standard_deviation_is_caught_with_its_direction(shift):
    assert np.mean(alarms(count=30, shift=shift) == np.sign(shift)) >= 0.9


def test_a_yield_that_has_halved_is_caught_though_the_scores_look_the_same():
    assert np.mean(alarms(count=30, positives=30) == -1) >= 0.9


def test_an_alarm_about_the_yield_stays_raised():
    ((old, scores, labels),) = pairs(1, positives=30)
    looks = [yield_drift(old, scores[:read], labels[:read]) for read in range(0, 1500, 7)]
    assert looks == sorted(looks, reverse=True)
    assert (looks[0], looks[-1]) == (0, -1)


def test_the_error_bar_gives_the_papers_rule_its_confidence():
    reached = []
    for old, scores, labels in pairs(200):
        plain = apply_rule(SaturationModel().fit(old.scores, old.labels), (scores, labels), [0.2]).records.iloc[0]
        reached.append([labels[:stop].sum() >= 72 for stop in (plain, tolerance_stop(old, scores))])
    plain, with_error_bar = np.mean(reached, axis=0)
    assert plain < 0.85
    assert 0.92 <= with_error_bar < 1


def test_the_error_bar_allows_for_the_positives_that_the_reference_left_unread():
    stops = [(tolerance_stop(old.first(300), scores), labels) for old, scores, labels in pairs(60)]
    reached = [labels[:stop].sum() >= 72 for stop, labels in stops if stop is not None]
    assert reached.count(False) <= 3


def test_the_draws_of_an_audit_are_no_part_of_a_references_top():
    table = pd.DataFrame({"score": -np.arange(1000), "label": np.where(np.arange(1000) < 200, 1, np.nan)})
    table.loc[300::50, "label"] = 0
    assert len(Cohort.of(table).top()) == 200
    assert len(Cohort.of(table[table.index >= 200]).top()) == 14


def test_a_reference_with_few_positives_gives_no_error_bar():
    assert tolerance_stop(scored_ranking(500, 5, 2), scored_ranking(5000, 50, 2)[0]) is None


def test_the_scores_of_unread_records_are_kept_one_to_a_record():
    table = {
        "ED_ENC_NUM": [1, 1, 2, 3, 3],
        "Proc1SVM": [9, 8, 7, 5, 6],
        "Category2": ["positives", "automatic", "negatives", None, None],
    }
    assert Cohort.of(pd.DataFrame(table)).all_scores.tolist() == [9, 7, 6]
