import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import satwidget as sw
from satwidget.stopping import first_stop, simulate
from tests.samples import blind_spot, falling_labels, scored_ranking
from tests.stopping.test_bound import labels


def test_positives_at_the_bottom_fool_the_falling_yield_but_not_a_review():
    hidden = blind_spot()
    assert hidden[: first_stop(hidden, 600)].sum() == 40
    false_stops = sum(hidden[simulate(hidden, confidence=0.8, seed=seed)].sum() == 40 for seed in range(200))
    assert stats.binomtest(false_stops, 200, 0.2, alternative="greater").pvalue > 0.05
    # This list is the worst case, so a bound that is not needlessly dear is wrong on it now and then.
    assert false_stops > 15


@pytest.mark.parametrize("depth", [None, 400])
def test_stops_reach_their_target_on_copied_notes(depth):
    lists = [np.repeat(scored_ranking(150, 12, 1.2, seed)[1], 5) for seed in range(60)]
    reads = [simulate(one, confidence=0.9, depth=depth, seed=seed) for seed, one in enumerate(lists)]
    short = [one[read].sum() < 0.8 * one[:depth].sum() for one, read in zip(lists, reads, strict=True)]
    assert stats.binomtest(sum(short), 60, 0.1, alternative="greater").pvalue > 0.05


def test_it_reads_in_order_while_that_pays_and_then_far_and_wide():
    ranking = falling_labels(20_000, scale=300)
    read = simulate(ranking)
    assert read[:900].tolist() == list(range(900))
    assert (len(read) < 4000, np.quantile(read[-300:], 0.8) > 10_000) == (True, True)
    assert simulate(ranking).tolist() == read.tolist() != simulate(ranking, seed=1).tolist()


def test_a_depth_keeps_the_reading_within_it():
    ranking = falling_labels(400_000, scale=300)
    read = simulate(ranking, depth=8000)
    assert (read.max() < 8000, len(read) < 2500) == (True, True)


def test_a_clean_tail_costs_little_more_than_any_valid_proof_must():
    ranking = np.arange(10_000) < 200
    assert len(simulate(ranking)) - 200 < 1.4 * 9800 * (1 - 0.05 ** (1 / 51))


@settings(max_examples=25)
@given(labels, st.sampled_from([0.01, 0.8, 1]), st.none() | st.integers(1, 300))
def test_it_ends_on_any_list_and_reads_nothing_twice(labels, target, depth):
    read = simulate(labels, target=target, depth=depth).tolist()
    assert len(set(read)) == len(read) <= len(labels[:depth])


@pytest.mark.parametrize("arguments", [{"depth": 0}, {"depth": 0.5}, {"depth": "all"}, {"seed": None}, {"target": 80}])
def test_bad_arguments_are_named(arguments):
    with pytest.raises(sw.SatwidgetError, match=next(iter(arguments))):
        simulate([1, 0], **arguments)
