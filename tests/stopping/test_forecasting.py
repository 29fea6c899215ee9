import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from satwidget.stopping import Forecast, forecast
from satwidget.stopping.forecasting import Prior, Samples
from tests.samples import falling_labels, scored_ranking
from tests.stopping.test_bound import labels


def test_posterior_agrees_with_sampling_from_the_documented_model():
    read, total, draws, prior = falling_labels(120), 1000, 200_000, Prior()
    random, found = np.random.default_rng(0), read.sum()
    separation, width = random.normal(1.7, 0.8, draws), 0.67 * np.exp(random.normal(0, 0.28, draws))
    floor = np.where(random.random(draws) < prior.floor, random.choice([0.03, 0.1, 0.3], draws), 0)
    floor[random.random(draws) < 0.02] = 1
    cuts = stats.norm.ppf((np.flatnonzero(read)[:, None] + 0.5) / total)
    density = (1 - floor) * stats.norm.pdf(cuts, -separation, width) / stats.norm.pdf(cuts) + floor
    above = (1 - floor) * stats.norm.cdf(stats.norm.ppf(0.12), -separation, width) + floor * 0.12
    weight = np.exp(np.log(density / above).sum(axis=0) / np.sqrt(1 + found / prior.burst))
    odds = (1 - above) / above * np.exp(random.normal(0, prior.blur, draws))
    left = random.poisson(np.minimum(random.gamma(found + 1, odds), 1e6))
    for target in (0.3, 0.5, 0.8):
        reached = np.average(found >= target * (found + left), weights=weight)
        assert 0.05 < reached < 0.99
        assert forecast(read, total).probability(target) == pytest.approx(reached, abs=0.015)


def test_interval_covers_the_true_recall_of_ordinary_classifiers():
    lists = [scored_ranking(5000, 80, separation, seed)[1] for seed, separation in enumerate(np.linspace(1, 3, 200))]
    low, high = np.transpose([forecast(labels[:800], 5000).interval for labels in lists])
    recall = np.array([labels[:800].sum() / 80 for labels in lists])
    assert np.mean((low <= recall) & (recall <= high)) >= 0.9
    assert np.median(high - low) < 0.45


def test_a_random_order_is_forecast_from_its_share_read():
    labels = np.arange(1000) % 10 == 0
    result = Forecast(labels, 4000, at_random=True)
    assert result.left == stats.nbinom.median(101, 0.25)
    assert result.interval == pytest.approx(100 / (100 + stats.nbinom.ppf([0.95, 0.05], 101, 0.25)), abs=0.002)


@pytest.mark.parametrize("samples", [Samples(known_above=15, known_below=15), Samples(drawn=1000, drawn_positive=8)])
def test_a_random_sample_overrules_a_yield_that_only_seems_to_have_ended(samples):
    labels = falling_labels(1000) == 1
    assert Forecast(labels, 5000).recall > 0.95
    assert Forecast(labels, 5000, samples=samples).recall == pytest.approx(0.5, abs=0.15)


@given(labels, st.integers(0, 10**6))
def test_estimate_lies_within_its_interval(labels, unread):
    result = forecast(labels, len(labels) + unread)
    assert 0 <= result.interval[0] <= result.recall <= result.interval[1] <= 1
    assert unread or result.recall == 1


def test_curve_falls_to_nothing_and_meets_the_estimate_at_the_last_record_read():
    result = forecast(falling_labels(150), 2000)
    low, middle, high = result.share_left(np.array([1, 50, 150, 600, 2000]))
    assert (np.diff(middle) < 0).all()
    assert middle[-1] == 0
    assert middle[2] == pytest.approx(1 - result.recall, abs=0.04)
    assert (1 - high[2], 1 - low[2]) == pytest.approx(result.interval, abs=0.12)
