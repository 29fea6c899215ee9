import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import satwidget as sw
from satwidget.stopping import first_stop, known_needed
from satwidget.stopping.known import KnownCases, known_to_find
from satwidget.stopping.reading import Reading
from tests.samples import scored_ranking


def test_numbers_needed_are_those_of_the_binomial():
    assert [known_needed(0.8), known_needed(0.8, spare=2), known_to_find(30, 0.8, 0.95)] == [14, 30, 28]
    assert 0.95 ** known_needed(0.95) <= 0.045 < 0.95 ** (known_needed(0.95) - 1)
    assert known_to_find(30, 0.95, 0.95) is None


@given(st.integers(1, 80), st.integers(0, 400), st.sampled_from([0.5, 0.8, 0.95]), st.sampled_from([0.5, 0.9, 0.95]))
def test_the_exact_chance_of_a_false_stop_is_within_their_share_of_the_risk(known, others, target, confidence):
    to_find, positives = known_to_find(known, target, confidence) or known + 1, known + others
    short_of_target = int(np.ceil(target * positives - 1e-9)) - 1
    assert stats.hypergeom.sf(to_find - 1, positives, known, short_of_target) <= 0.9 * (1 - confidence)


def test_known_cases_hold_on_a_ranking_that_hides_a_third_of_its_positives():
    random = np.random.default_rng(0)
    labels = np.zeros(5000, dtype=bool)
    labels[:200:2] = labels[4000:4100:2] = True
    assert first_stop(labels, 5000) < 4000
    stops = [first_stop(labels, 5000, known=random.choice(np.flatnonzero(labels), 30, False)) for _ in range(40)]
    assert np.mean([labels[:stop].sum() >= 120 for stop in stops]) >= 0.85


def test_known_cases_are_far_cheaper_in_a_large_cohort():
    labels = scored_ranking(100_000, 150, 3.5)[1]
    known = np.sort(np.random.default_rng(0).choice(np.flatnonzero(labels), 30, replace=False))
    assert first_stop(labels, 100_000, known=known) == known[27] + 1 < first_stop(labels, 100_000) / 3


def test_too_few_known_cases_cost_the_bets_nothing():
    labels = scored_ranking(2000, 60, 3)[1]
    assert first_stop(labels, 2000, known=np.flatnonzero(labels)[::10]) == first_stop(labels, 2000)


def test_the_obvious_cases_are_unfit_and_a_random_sample_rarely_is():
    reading, random = Reading.from_the_top(np.ones(100, dtype=bool), 100), np.random.default_rng(0)

    def unfit(among):
        return KnownCases(np.sort(random.choice(among, 30, replace=False)), 0.8, 0.95).tally(reading).unfit

    assert np.mean([unfit(100) for _ in range(500)]) < 0.025
    assert np.mean([unfit(60) for _ in range(100)]) > 0.95


@pytest.mark.parametrize("known", [[1, 1], [-1], [10], [0.5], "a"])
def test_bad_places_are_refused(known):
    with pytest.raises(sw.SatwidgetError, match="places"):
        first_stop([1, 1], 10, known=known)
