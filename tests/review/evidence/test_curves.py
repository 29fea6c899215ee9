from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget.stopping import first_stop, forecast, recall_bound
from tests.samples import falling_labels, label_in_turn, ranked_notes, scored_ranking


def scored_notes(scores):
    return pd.DataFrame({"id": range(len(scores)), "score": scores})


def test_plots_get_a_few_hundred_true_points(open_review):
    review = open_review(ranked_notes(20_000))
    labels = falling_labels(1500, scale=500)
    label_in_turn(review, labels)
    outlook = review.outlook()
    gain, saturation, stops = outlook.gain, outlook.saturation, outlook.stops
    assert len(gain) < 300
    assert len(saturation) < 300
    assert gain.found.tolist() == labels.cumsum()[gain.read - 1].tolist()
    assert gain.read.iloc[-1] == saturation.dropna()["rank"].iloc[-1] == 1500
    assert saturation.observed.min() == pytest.approx(1 - outlook.status.recall_estimate)
    assert saturation.predicted.between(saturation.low, saturation.high).all()
    assert saturation.predicted.is_monotonic_decreasing
    assert stops["rank"].is_monotonic_decreasing
    assert stops.confirmed_rank.is_monotonic_decreasing
    assert (stops.left == (stops["rank"] - 1500).clip(lower=0)).all()
    assert ((stops.confirmed_left == 0) == (1 - stops.threshold <= outlook.status.recall_bound)).all()


def test_the_rank_of_confirmation_is_foreseen(open_review):
    labels = scored_ranking(10_000, 150, 3)[1]
    review = open_review(ranked_notes(10_000))
    label_in_turn(review, labels[:600])
    foreseen = review.outlook().stops.set_index("threshold").confirmed_rank[0.2]
    assert foreseen == pytest.approx(first_stop(labels, 10_000), rel=0.3)


def test_hours_left_go_by_ones_own_pace_without_breaks(open_review, monkeypatch):
    review, clock = open_review(ranked_notes(5000)), [datetime(2020, 1, 1, tzinfo=UTC)]
    monkeypatch.setattr("satwidget.store.file.datetime", SimpleNamespace(now=lambda zone: clock[0]))
    for seconds in [0, 20, 40, 3600, 20, 40, 86_400, 30]:
        clock[0] += timedelta(seconds=seconds)
        label_in_turn(review, [1])
    outlook = review.outlook()
    assert outlook.seconds_per_record == 30
    assert outlook.stops.confirmed_hours.tolist() == pytest.approx((outlook.stops.confirmed_left / 120).tolist())
    planned = review.plan().costs.loc[(0.8, "ranking")]
    assert planned.hours == pytest.approx(planned.notes / 120, abs=0.051)
    assert open_review(reviewer="Other").outlook().stops.hours.isna().all()


def test_a_reference_plans_the_review_and_warns_of_a_dear_proof_before_the_first_label(open_review):
    scores, labels = scored_ranking(20_000, 50, 2.6, seed=1)
    review = open_review(scored_notes(scores), reference=scored_ranking(40_000, 100, 2.6))
    assert "With 30 known cases" in review.outlook().advice[0]
    planned = review.plan()
    assert "from the reference review" in planned.advice[0]
    assert planned.costs.notes[0.8, "ranking"] == pytest.approx(first_stop(labels, 20_000), rel=0.3)


def test_with_nothing_to_go_by_a_plan_asks_for_the_prevalence(open_review):
    review = open_review(ranked_notes(1000))
    with pytest.raises(sw.SatwidgetError, match="prevalence"):
        review.plan()
    assert review.plan(0.1, hours=5).costs.equals(sw.stopping.plan(1000, 0.1, hours=5).costs)


def test_each_positive_label_has_its_own_recall(open_review):
    review = open_review(ranked_notes(2000), labels={"ESE": True, "RSE": True, "No": False, "Rare": True})
    early, late = falling_labels(700, scale=30) == 1, np.arange(700) % 40 == 39
    with review.transaction():
        for label in np.where(late, "RSE", np.where(early, "ESE", "No")).tolist():
            review.label(review.next().id, label)
    table = review.recall_by_label()
    for name, alone in [("ESE", early & ~late), ("RSE", late)]:
        expected = [alone.sum(), forecast(alone, 2000).recall, recall_bound(alone, 2000)]
        assert table.loc[name, ["found", "recall_estimate", "recall_bound"]].tolist() == expected
    assert table.recall_estimate.ESE > 0.9 > 0.7 > table.recall_estimate.RSE
    assert table.loc["Rare"].tolist() == [0] * 5


def test_a_finished_review_is_replayed_under_every_rule(open_review):
    scores, labels = scored_ranking(1500, 90, 2.5, seed=1)
    reference = scored_ranking(1500, 90, 2.5)
    review = open_review(scored_notes(scores))
    label_in_turn(review, labels)
    assert review.backtest().recall_among_read["Paper's rule, self-fitted"] == pytest.approx(0.8, abs=0.1)
    table = open_review(reference=reference).backtest(target=0.9, in_a_row=20)
    assert table.records["Confirmed"] == first_stop(labels, 1500, target=0.9)
    assert table.equals(sw.SaturationStudy({"then": reference, "now": review}).backtest(target=0.9, in_a_row=20))
