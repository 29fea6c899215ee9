import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from satwidget.stopping import forecast
from satwidget.stopping.forecasting import POWERS, PRIOR_RATE, PRIOR_SHAPE, SCALES
from tests.samples import falling_labels
from tests.stopping.test_bound import labels


def test_posterior_agrees_with_numerical_integration():
    read, total = falling_labels(120), 1000
    ranks, found = np.flatnonzero(read) + 0.5, read.sum()
    heights = np.linspace(0.005, 12, 2400)
    evidence = reached = 0
    for scale in np.geomspace(1, total, SCALES):
        for power in POWERS:

            def rate(rank, scale=scale, power=power):
                return (1 + rank / scale) ** -power

            likelihood = heights**found * rate(ranks).prod() * np.exp(-heights * integrate.quad(rate, 0, 120)[0])
            posterior = likelihood * stats.gamma.pdf(heights, PRIOR_SHAPE, scale=1 / PRIOR_RATE)
            evidence += posterior.sum()
            reached += posterior @ stats.poisson.cdf(found, heights * integrate.quad(rate, 120, total)[0])
    assert 0.1 < reached / evidence < 0.9
    assert forecast(read, total).probability(0.5) == pytest.approx(reached / evidence, abs=0.002)


def test_interval_covers_the_true_recall_where_the_rate_falls_as_modelled():
    random = np.random.default_rng(0)
    covered = []
    for _ in range(300):
        rate = 0.3 * (1 + np.arange(5000) / random.uniform(100, 600)) ** -random.uniform(0.5, 3.5)
        labels = random.random(5000) < rate
        low, high = forecast(labels[:800], 5000).interval
        covered.append(low <= labels[:800].sum() / labels.sum() <= high)
    assert 0.84 <= np.mean(covered) <= 0.97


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
    assert (1 - high[2], 1 - low[2]) == pytest.approx(result.interval, abs=0.06)
