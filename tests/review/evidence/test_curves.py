from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget.stopping import first_stop, forecast, simulate
from tests.samples import (
    falling_labels,
    label_in_turn,
    ranked_notes,
    read_by_truth,
    read_on,
    read_to_the_stop,
    scored_ranking,
)


def scored_notes(scores):
    return pd.DataFrame({"id": range(len(scores)), "score": scores})


def test_plots_get_a_few_hundred_true_points(open_review):
    review = open_review(ranked_notes(20_000), audit=0)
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
    assert (stops.left == (stops["rank"] - 1500).clip(0, stops.confirmed_left)).all()
    assert ((stops.confirmed_left == 0) == (1 - stops.threshold <= outlook.status.recall_bound)).all()


def test_the_reading_that_confirms_is_foreseen_once_the_yield_has_fallen(open_review, tmp_path):
    ratios = []
    for seed in range(5):
        labels = scored_ranking(10_000, 150, 2.5, seed)[1]
        review = open_review(ranked_notes(10_000), at=tmp_path / f"{seed}.review")
        read_on(review, labels, 1000)
        foreseen = review.outlook().stops.set_index("threshold").confirmed_rank[0.2]
        ratios.append(foreseen / np.mean([len(simulate(labels, seed=coins)) for coins in range(3)]))
    assert np.median(ratios) == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("arguments", [{}, {"depth": 2000}, {"audit": 0.5}, {"audit": 0}, {"known": True}])
@pytest.mark.parametrize("read", [0, 150, 700])
def test_the_slider_and_the_plan_give_one_figure_for_each_question(open_review, arguments, read):
    scores, labels = scored_ranking(5000, 200, 2.8, seed=1)
    if "known" in arguments:
        arguments = {"known": np.random.default_rng(0).permutation(np.flatnonzero(labels))[:70]}
    review = open_review(scored_notes(scores), reference=scored_ranking(5000, 200, 2.8), target=0.9, **arguments)
    read_on(review, labels, read)
    outlook, costs = review.outlook(), review.plan().costs.notes
    stops = outlook.stops.set_index("threshold")
    for target, threshold in [(0.8, 0.2), (0.9, 0.1), (0.95, 0.05)]:
        proofs = ["audit", "known cases"] if "known" in arguments else ["audit"]
        assert (
            min(stops["rank"][threshold], read + stops.left[threshold])
            == costs[target, "none"]
            <= costs[target, "audit"]
        )
        assert stops.confirmed_rank[threshold] == costs[target][proofs].min()
    assert outlook.depths.set_index("depth").left[review.depth or 5000] == stops.confirmed_left[0.1]


@pytest.mark.parametrize("audit", [0.5, 1])
def test_a_fixed_share_is_priced_for_what_it_takes(open_review, fixed_seed, audit):
    notes = ranked_notes(3000).assign(label=falling_labels(3000, scale=150))
    review = open_review(notes, audit=0)
    read_on(review, notes.label, 450)
    review.audit = audit
    planned = review.plan().costs.notes[0.8, "audit"]
    assert read_to_the_stop(review, notes).reviewed == pytest.approx(planned, rel=0.4)


@pytest.mark.parametrize(("read", "true"), [(250, 0.64), (300, 0.79), (2000, 0.86)])
def test_scores_of_0_and_1_are_forecast_as_two_blocks(open_review, read, true):
    flagged = np.arange(6000) < 300
    label = np.where(flagged, np.arange(6000) % 2 == 0, np.arange(6000) % 143 == 0)
    notes = pd.DataFrame({"id": np.arange(6000).astype(str), "score": flagged.astype(int), "label": label})
    review = open_review(notes, audit=0)
    read_by_truth(review, notes, read)
    status = review.status()
    assert status.recall_interval[0] < status.found / label.sum() < status.recall_interval[1]
    assert status.recall_estimate == pytest.approx(true, abs=0.16)


def test_hours_left_go_by_ones_own_pace_without_breaks(open_review, monkeypatch):
    review, clock = open_review(ranked_notes(5000)), [datetime(2020, 1, 1, tzinfo=UTC)]
    monkeypatch.setattr("satwidget.store.file.datetime", SimpleNamespace(now=lambda zone: clock[0]))
    for seconds in [0, 20, 40, 3600, 20, 40, 86_400, 30]:
        clock[0] += timedelta(seconds=seconds)
        label_in_turn(review, [1])
    outlook = review.outlook()
    assert outlook.seconds_per_record == 30
    assert outlook.stops.confirmed_hours.tolist() == pytest.approx((outlook.stops.confirmed_left / 120).tolist())
    planned = review.plan().costs.loc[(0.8, "audit")]
    assert planned.hours == pytest.approx(planned.notes / 120, abs=0.051)
    assert open_review(reviewer="Other").outlook().stops.hours.isna().all()


def test_a_reference_plans_the_review_before_the_first_label(open_review):
    scores, labels = scored_ranking(20_000, 50, 2.6, seed=1)
    review = open_review(scored_notes(scores), reference=scored_ranking(40_000, 100, 2.6))
    planned = review.plan()
    assert planned.costs.notes[0.8, "known cases"] < planned.costs.notes[0.8, "audit"] / 2
    assert "from the reference review" in planned.advice[0]
    assert planned.costs.notes[0.8, "audit"] == pytest.approx(len(simulate(labels)), rel=0.5)


def test_with_nothing_to_go_by_a_plan_asks_for_the_prevalence(open_review):
    review = open_review(ranked_notes(1000))
    with pytest.raises(sw.SatwidgetError, match="prevalence"):
        review.plan()
    assert review.plan(0.1, hours=5).costs.equals(sw.stopping.plan(1000, 0.1, hours=5).costs)


def test_each_positive_label_has_its_own_recall(open_review):
    review = open_review(ranked_notes(2000), labels={"ESE": True, "RSE": True, "No": False, "Rare": True}, audit=0)
    early, late = falling_labels(700, scale=30) == 1, np.arange(700) % 40 == 39
    with review.transaction():
        for label in np.where(late, "RSE", np.where(early, "ESE", "No")).tolist():
            review.label(review.next().id, label)
    table = review.recall_by_label()
    for name, alone in [("ESE", early & ~late), ("RSE", late)]:
        expected = [alone.sum(), forecast(alone, 2000).recall, alone.sum() / (alone.sum() + 1300)]
        assert table.loc[name, ["found", "recall_estimate", "recall_bound"]].tolist() == expected
    assert table.recall_estimate.ESE > 0.9 > 0.75 > table.recall_estimate.RSE
    assert table.loc["Rare"].tolist() == [0] * 5


def test_a_finished_review_is_replayed_under_every_rule(open_review):
    scores, labels = scored_ranking(1500, 90, 2.5, seed=1)
    reference = scored_ranking(1500, 90, 2.5)
    review = open_review(scored_notes(scores), audit=0)
    label_in_turn(review, labels)
    assert review.backtest().recall_among_read["Paper's rule, self-fitted"] == pytest.approx(0.8, abs=0.1)
    table = open_review(reference=reference).backtest(target=0.9, in_a_row=20)
    assert table.records["Confirmed"] == len(simulate(labels, target=0.9))
    assert table.records["Falling yield"] == first_stop(labels, 1500, target=0.9)
    assert table.equals(sw.SaturationStudy({"then": reference, "now": review}).backtest(target=0.9, in_a_row=20))
