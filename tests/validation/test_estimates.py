from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

import satwidget as sw
from satwidget.validation.estimates import MEASURES, Tally
from satwidget.validation.strata import Strata

PREVALENCE, PPV, NPV, SENSITIVITY, SPECIFICITY, F1 = range(len(MEASURES))


def tally(sizes, flags, positive, negative, unsure=0):
    strata = Strata(np.array(sizes), np.array(flags, bool).reshape(len(sizes), -1), np.ones(len(sizes)) / len(sizes))
    return Tally(strata, np.array(np.broadcast_arrays(negative, positive, unsure), float))


@st.composite
def tallies(draw):
    flags = [[1, 1], [1, 0], [0, 1], [0, 0], [0, 0]]
    counts = np.array(draw(st.lists(st.lists(st.integers(0, 9), min_size=5, max_size=5), min_size=4, max_size=4)))
    return tally(counts[:3].sum(axis=0) + 7 * counts[3] + 1, flags, *counts[:2], counts[2] // 5)


def test_the_estimates_are_weighted_means_of_the_records():
    sizes, flags, positive, negative = [300, 900, 8800], [1, 0, 0], [41, 6, 1], [19, 54, 199]
    rows = [
        (size / (yes + no), flag, label)
        for size, flag, yes, no in zip(sizes, flags, positive, negative, strict=True)
        for label in [1] * yes + [0] * no
    ]
    weight, flag, label = np.array(rows).T

    def mean(values, among):
        return DescrStatsW(values[among == 1], weight[among == 1]).mean

    ppv, sensitivity = mean(label, flag), mean(flag, label)
    expected = [mean(label, weight > 0), ppv, mean(1 - label, 1 - flag), sensitivity, mean(1 - flag, 1 - label)]
    estimates = tally(sizes, flags, positive, negative).accuracy(0)[:, 0]
    assert estimates == pytest.approx([*expected, 2 * ppv * sensitivity / (ppv + sensitivity)])


@pytest.mark.parametrize(("cases", "read"), [(0, 40), (1, 40), (13, 40), (40, 40), (170, 200)])
def test_one_stratum_of_a_vast_cohort_gets_the_mid_p_interval(cases, read):
    def end(level):
        return brentq(lambda rate: binom.sf(cases, read, rate) + binom.pmf(cases, read, rate) / 2 - level, 0, 1)

    expected = [end(0.025) if cases else 0, end(0.975) if cases < read else 1]
    found = tally([10**7, 10**7], [1, 0], [cases, 5], [read - cases, 50]).accuracy(0, 100_000)[PPV, 1:]
    assert found == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize(("cases", "read"), [(0, 40), (1, 40), (13, 40), (40, 40), (170, 200)])
def test_a_sample_that_stops_on_a_width_gets_the_exact_interval_at_96_percent(cases, read):
    stopping = replace(tally([10**7, 10**7], [1, 0], [cases, 5], [read - cases, 50]), by_width=True)
    expected = proportion_confint(cases, read, alpha=0.04, method="beta")
    assert stopping.accuracy(0, 100_000)[PPV, 1:] == pytest.approx(expected, abs=0.002)


def test_patterns_of_flags_with_unlike_rates_get_the_interval_of_a_stratified_sample():
    sizes, positive, read = np.array([100_000, 100_000]), np.array([380, 40]), 400
    both = tally([*sizes, 10**6], [[1, 1], [1, 0], [0, 0]], [*positive, 5], [*(read - positive), 395])
    rates = positive / read
    error = np.sqrt((rates * (1 - rates) / read).sum()) / 2
    assert both.accuracy(0)[PPV] == pytest.approx(rates.mean() + np.array([0, -1.96, 1.96]) * error, abs=0.002)


def test_a_stratum_that_is_read_in_full_leaves_no_doubt():
    estimates = tally([50, 5000], [1, 0], [40, 2], [10, 98]).accuracy(0)
    assert estimates[PPV].tolist() == [0.8, 0.8, 0.8]
    assert estimates[SENSITIVITY, 1] < estimates[SENSITIVITY, 0] < estimates[SENSITIVITY, 2]


def test_a_side_without_a_label_has_no_estimate_and_may_be_anything():
    estimates = tally([50, 5000], [1, 0], [0, 2], [0, 98]).accuracy(0)
    assert np.isnan(estimates[[PPV, SENSITIVITY, PREVALENCE], 0]).all()
    assert estimates[PPV, 1:].tolist() == [0, 1]
    assert estimates[NPV, 0] == pytest.approx(0.98)


def test_unsure_records_leave_the_estimate_and_stretch_the_interval_to_both_ways_of_labelling_them():
    sizes, flags = [2000, 20_000], [1, 0]
    unsure = tally(sizes, flags, [60, 3], [20, 290], [10, 4]).accuracy(0)
    assert unsure[:, 0] == pytest.approx(tally(sizes, flags, [60, 3], [20, 290]).accuracy(0)[:, 0])
    worst, best = (tally(sizes, flags, *counts).accuracy(0) for counts in [([60, 7], [30, 290]), ([70, 3], [20, 294])])
    assert unsure[1:, 1] == pytest.approx(worst[1:, 1], abs=0.01)
    assert unsure[1:, 2] == pytest.approx(best[1:, 2], abs=0.01)


def test_thin_strata_do_not_pile_up_a_prior():
    whole = tally([500, 20_000], [1, 0], [40, 0], [10, 400]).accuracy(0)
    split = tally([500, *[1000] * 20], [1, *[0] * 20], [40, *[0] * 20], [10, *[20] * 20]).accuracy(0)
    assert split == pytest.approx(whole, abs=0.02)


def test_a_paired_difference_is_far_narrower_than_two_separate_intervals():
    both = tally([1000, 20, 40, 20_000], [[1, 1], [1, 0], [0, 1], [0, 0]], [80, 5, 5, 4], [20, 15, 35, 396])
    low, high = both.difference(0, 1)[SENSITIVITY, 1:]
    assert high - low < np.ptp(both.accuracy(0)[SENSITIVITY]) / 20


@given(tallies())
def test_intervals_hold_their_estimates_and_differences_are_those_of_the_estimates(some):
    first, second, difference = some.accuracy(0, 400), some.accuracy(1, 400), some.difference(0, 1, 400)
    for estimates, lowest in (first, 0), (second, 0), (difference, -1):
        value, low, high = estimates.T
        assert ((low >= lowest - 1e-9) & (low <= high) & (high <= 1 + 1e-9)).all()
        assert (np.isnan(value) | ((low <= value) & (value <= high))).all()
    assert np.array_equal(first[PREVALENCE], second[PREVALENCE], equal_nan=True)
    if (some.counts[:2].sum(axis=0) > 0).all():
        assert difference[1:, 0] == pytest.approx(first[1:, 0] - second[1:, 0], nan_ok=True)


@pytest.mark.parametrize("goal", [{"size": 300}, {"width": {"ppv": 0.25}, "flagged_share": 0.5}])
def test_the_intervals_cover_in_a_simulation(goal):
    random = np.random.default_rng(0)
    labels = random.random(4000) < 0.06
    scores = random.normal(size=4000) + 2.6 * labels
    flags = scores > 1.9
    truth = np.array([labels.mean(), labels[flags].mean(), flags[labels].mean(), 1 - flags[~labels].mean()])
    runs = [sw.validation.simulate(flags, labels, scores=scores, seed=seed, **goal) for seed in range(150)]
    _, low, high = np.array(runs)[:, [PREVALENCE, PPV, SENSITIVITY, SPECIFICITY]].T
    assert ((truth >= low.T) & (truth <= high.T)).mean(axis=0).min() >= 0.9
    assert (high - low)[1].mean() < 0.3
