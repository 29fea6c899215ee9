import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import satwidget as sw
from satwidget.stopping import Bound, first_stop, recall_bound
from satwidget.stopping.wealth import Wealth
from tests.samples import falling_labels


def stake(candidate, places, read, total):
    """The stakes of `Wealth`, a candidate at a time."""
    left, now = candidate - len(places), read + 1
    if left <= 0:
        return 0
    recent = (sum(5 * (place / now) ** 4 + 17 * (place / now) ** 16 for place in places) / 2 + 0.75) / now
    target = next((target for target in (80, 90) if 100 * len(places) < target * candidate), 95)
    spare = (target * candidate - 1) // 100 - len(places)
    room = (spare + 0.1) / left * (1 if target == 80 else 0.4) if spare >= 0 else 0.15
    return 0.96 / (1 + 130 * (recent * (total - read) / left) ** 3 * room**2)


def plain_ceiling(labels, total, confidence, bets=None):
    """The bets record by record with their exact factors, one wealth a candidate, sharing no code with the product."""
    wealth = dict.fromkeys(range(total + 1), 1.0)
    places, round_ends = [], 0
    for read, label in enumerate(labels):
        if read == round_ends:
            stakes = {candidate: stake(candidate, places, read, total) for candidate in wealth}
            round_ends = read + max(1, min(read, total - read) // 32)
        for candidate in list(wealth):
            q = max(candidate - len(places), 0) / (total - read)
            if q >= 1 and not label:
                wealth[candidate] = math.inf
            elif bets is None or bets[read]:
                wealth[candidate] *= 1 - stakes[candidate] if label else 1 + stakes[candidate] * q / (1 - q)
            if wealth[candidate] >= 1 / (1 - confidence):
                del wealth[candidate]
        if label:
            places.append(read + 0.5)
            round_ends = read + 1
            if max(wealth) < len(places):
                wealth = dict.fromkeys(range(len(places) + total - read), 1.0)
    return max(wealth) if max(wealth) >= len(places) else len(places) + total - len(labels)


def ceiling(labels, total, confidence, bets=None):
    bets = None if bets is None else np.array(bets, dtype=bool)
    return Bound(total, 1 - confidence).update(np.array(labels, dtype=bool), bets).wealth.ceiling


runs = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 40)), max_size=6)
labels = runs.map(lambda pairs: [label for ones, zeros in pairs for label in [1] * ones + [0] * zeros])


@given(labels, st.integers(0, 150), st.sampled_from([0.8, 0.95, 0.99]))
def test_bound_is_that_of_the_method_taken_step_by_step(labels, unread, confidence):
    total = len(labels) + unread
    assert ceiling(labels, total, confidence) == plain_ceiling(labels, total, confidence)


@pytest.mark.parametrize("read", [30, 200, 500])
def test_bound_is_exact_on_a_longer_list(read):
    labels = falling_labels(1000).tolist()[:read]
    assert ceiling(labels, 1000, 0.95) == plain_ceiling(labels, 1000, 0.95)


def test_totals_taken_in_blocks_never_give_a_lower_ceiling():
    labels = falling_labels(50, scale=300).tolist()
    exact = plain_ceiling(labels, 4000, 0.95)
    assert 2000 < exact <= ceiling(labels, 4000, 0.95) <= 1.002 * exact


@given(labels, st.randoms(use_true_random=False))
def test_records_out_of_turn_leave_the_pool_but_place_no_bet(labels, random):
    bets = [random.random() < 0.7 for _ in labels]
    assert ceiling(labels, len(labels) + 60, 0.95, bets) == plain_ceiling(labels, len(labels) + 60, 0.95, bets)


@pytest.mark.parametrize(("total", "positives"), [(200, 1), (40, 2), (18, 3)])
def test_over_every_random_order_the_true_total_is_struck_out_no_more_than_promised(total, positives):
    def struck_out(places):
        wealth = Wealth(total, 0.2)
        for place in places:
            wealth.pass_negatives(place - wealth.read)
            if wealth.largest_left < positives:
                return True
            wealth.pass_positive()
        return False

    assert 0.03 < np.mean([struck_out(places) for places in combinations(range(total), positives)]) <= 0.2


@given(labels, labels, st.lists(st.integers(0, 300), max_size=8))
def test_a_running_bound_forgets_what_was_undone_or_changed(one, other, lengths):
    running = Bound(400, 0.05)
    for step, length in enumerate(lengths):
        read = np.array((other if step % 3 == 2 else one)[:length], dtype=bool)
        assert running.update(read).recall == Bound(400, 0.05).update(read).recall


@pytest.mark.parametrize(
    "rate",
    [np.full(600, 0.08), 0.5 * np.exp(-np.arange(600) / 30) + 0.03, 0.8 * np.exp(-np.arange(600) / 3) + 0.002],
    ids=["random order", "flat tail", "few positives"],
)
def test_stops_on_a_ranking_that_works_reach_the_target_as_often_as_promised(rate):
    random = np.random.default_rng(1)
    lists = [random.random(600) < rate for _ in range(300)]
    stops = [first_stop(labels, 600, confidence=0.9) for labels in lists]
    missed = [labels[:stop].sum() < 0.8 * labels.sum() for labels, stop in zip(lists, stops, strict=True)]
    assert np.mean(missed) <= 0.1 + 2 * np.sqrt(0.1 * 0.9 / 300)
    assert np.mean(stops) < 0.97 * 600


def test_bets_that_the_labels_refute_begin_anew():
    labels = np.append(np.zeros(700, dtype=int), falling_labels(9300, scale=300))
    assert Bound(10_000, 0.05).update(labels[:700] == 1).wealth.ceiling < labels.sum()
    assert recall_bound(labels[:4000], 10_000) > 0.8


@pytest.mark.parametrize(
    ("labels", "total", "confidence", "named"),
    [([0, 2], 5, 0.95, "0 and 1"), (["a"], 5, 0.95, "0 and 1"), ([0, 1], 1, 0.95, "total"), ([1], 5, 95, "0.95")],
)
def test_bad_arguments_are_named(labels, total, confidence, named):
    with pytest.raises(sw.SatwidgetError, match=named):
        recall_bound(labels, total, confidence=confidence)
