import numpy as np
import pytest
from scipy import stats

import satwidget as sw
from satwidget.stopping import backtest, first_stop, plan, simulate
from tests.samples import blind_spot, scored_ranking

SEPARATION = 3
AUC = stats.norm.cdf(SEPARATION / np.sqrt(2))


def test_planned_costs_are_those_of_simulated_reviews():
    planned = plan(20_000, 0.01, auc=AUC).costs.loc[0.8].notes
    random, measured = np.random.default_rng(0), []
    for seed in range(30):
        labels = scored_ranking(20_000, 200, SEPARATION, seed)[1]
        known = np.sort(random.choice(np.flatnonzero(labels), 30, replace=False))
        measured.append([np.flatnonzero(labels)[159] + 1, len(simulate(labels, seed=seed)), known[27] + 1])
    assert planned[["none", "audit", "known cases"]].tolist() == pytest.approx(np.median(measured, axis=0), rel=0.3)


def test_a_depth_is_planned_for_what_it_costs():
    lists = [scored_ranking(100_000, 200, SEPARATION, seed)[1] for seed in range(10)]
    measured = np.median([len(simulate(labels, depth=10_000)) for labels in lists])
    assert plan(100_000, 0.002, auc=AUC, depth=10_000).costs.notes[0.8, "audit"] == pytest.approx(measured, rel=0.3)


def test_hours_money_and_what_fits_follow_from_the_notes():
    result = plan(100_000, 0.003, auc=0.99, seconds_per_note=90, cost_per_note=2, hours=100, money=1e6)
    costs = result.costs.dropna(subset="notes")
    assert costs.hours.tolist() == pytest.approx((costs.notes / 40).tolist(), abs=0.051)
    assert (costs.money == 2 * costs.notes).all()
    assert (costs.fits == (costs.notes <= 4000)).all()
    assert costs.notes.unstack("proof")["audit"].is_monotonic_increasing
    best = result.affordable["known cases"]
    for target, fits in [(best, True), (round(best + 0.01, 2), False)]:
        assert plan(100_000, 0.003, auc=0.99, target=target, hours=4000 / 60).costs.fits[target, "known cases"] == fits


def test_the_implied_threshold_is_where_a_note_stops_paying_for_itself():
    # A note at score x is positive with odds prevalence / (1 - prevalence) * exp(d x - d d / 2), and pays at 1 to 99.
    cutoff = (np.log(0.998 / 0.002 / 99) + SEPARATION**2 / 2) / SEPARATION
    result = plan(400_000, 0.002, auc=AUC, cost_per_note=1, cost_per_miss=100)
    assert result.threshold == pytest.approx(stats.norm.cdf(cutoff - SEPARATION), abs=0.015)


def test_a_dear_proof_is_named_with_the_cheaper_route():
    assert "30 known cases" in plan(400_000, 0.0001, auc=0.95).advice[1]
    assert "choose a depth" in plan(400_000, 0.00002).advice[1]
    assert len(plan(20_000, 0.05, auc=0.99).advice) == 1


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"prevalence": 5}, "0.005"),
        ({"auc": 95}, "AUC"),
        ({"hour": 3}, "hours"),
        ({"hours": -1}, "Hours"),
        ({"money": 100}, "cost per note"),
        ({"known": [1, 2]}, "number of known"),
    ],
)
def test_bad_plans_are_refused_by_name(arguments, named):
    with pytest.raises(sw.SatwidgetError, match=named):
        plan(1000, **{"prevalence": 0.1, **arguments})


def test_backtest_shows_each_rules_stop_and_what_it_missed():
    labels = [1] * 6 + [0] * 50 + [1] * 4 + [0] * 30
    table = backtest(labels, 5000, in_a_row=[50, 51], others={"Mine": 58})
    assert table.loc["50 negatives in a row"].tolist() == [56, 6, 0.6, False]
    assert table.loc["Mine"].tolist() == table.loc["With hindsight"].tolist() == [58, 8, 0.8, True]
    assert table.loc[["Confirmed", "Falling yield", "51 negatives in a row"]].isna().all(axis=None)


def test_backtest_confirms_as_a_review_does_and_shows_the_bets_beside_that():
    labels = blind_spot()
    table = backtest(labels, 600)
    assert table.records[["Confirmed", "Falling yield"]].tolist() == [len(simulate(labels)), first_stop(labels, 600)]
    assert table.reached[["Confirmed", "Falling yield"]].tolist() == [True, False]
