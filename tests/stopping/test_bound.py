import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import satwidget as sw
from satwidget.stopping import Bound, first_stop, recall_bound
from tests.samples import falling_labels


def plain_bound(labels, total, confidence, bets=None):
    """The method step by step, one wealth for every candidate, sharing no code with the product."""
    wealth = dict.fromkeys(range(total + 1), 1.0)
    found, history = 0, []
    for read, label in enumerate(labels):
        if bets is None or bets[read]:
            half = history[len(history) // 2 :]
            for candidate in list(wealth):
                q = (candidate - found) / (total - read)
                rate = 0.55 * (sum(half) + 0.5) / len(half) if half else q
                p = min(max(rate, 0.05 * q), 0.8 * q)
                if rate < q and (label or q < 1):
                    wealth[candidate] *= p / q if label else (1 - p) / (1 - q)
                if wealth[candidate] >= 1 / (1 - confidence):
                    del wealth[candidate]
            history.append(label)
        found += label
    possible = found + total - len(labels)
    largest = max((candidate for candidate in wealth if found <= candidate <= possible), default=possible)
    return found / largest if largest else 1.0


runs = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 40)), max_size=6)
labels = runs.map(lambda pairs: [label for ones, zeros in pairs for label in [1] * ones + [0] * zeros])


@given(labels, st.integers(0, 150), st.sampled_from([0.8, 0.95, 0.99]))
def test_bound_is_that_of_the_method_taken_step_by_step(labels, unread, confidence):
    total = len(labels) + unread
    assert recall_bound(labels, total, confidence=confidence) == plain_bound(labels, total, confidence)


@pytest.mark.parametrize("read", [30, 200, 500])
def test_bound_is_exact_on_a_longer_list(read):
    labels = falling_labels(1200).tolist()[:read]
    assert recall_bound(labels, 1200) == plain_bound(labels, 1200, 0.95)


@given(labels, st.randoms(use_true_random=False))
def test_records_out_of_turn_leave_the_pool_but_place_no_bet(labels, random):
    bets = [random.random() < 0.7 for _ in labels]
    bound = Bound(len(labels) + 60, 0.95).update(np.array(labels, dtype=bool), np.array(bets, dtype=bool))
    assert bound.recall == plain_bound(labels, len(labels) + 60, 0.95, bets)


@given(labels, labels, st.lists(st.integers(0, 300), max_size=8))
def test_a_running_bound_forgets_what_was_undone_or_changed(one, other, lengths):
    running = Bound(400, 0.95)
    for step, length in enumerate(lengths):
        read = np.array((other if step % 3 == 2 else one)[:length], dtype=bool)
        assert running.update(read).recall == recall_bound(read, 400)


@pytest.mark.parametrize(
    "rate",
    [np.full(600, 0.08), 0.5 * np.exp(-np.arange(600) / 30) + 0.03],
    ids=["random order", "flat tail"],
)
def test_confirmed_stops_reach_the_target_as_often_as_promised(rate):
    random = np.random.default_rng(1)
    lists = [random.random(600) < rate for _ in range(300)]
    stops = [first_stop(labels, 600, confidence=0.9) for labels in lists]
    missed = [labels[:stop].sum() < 0.8 * labels.sum() for labels, stop in zip(lists, stops, strict=True)]
    assert np.mean(missed) <= 0.1 + 2 * np.sqrt(0.1 * 0.9 / 300)
    assert np.mean(stops) < 0.95 * 600


def test_labels_that_contradict_the_bets_fall_back_on_what_is_certain():
    upside_down = [0] * 800 + [1] * 30
    assert recall_bound(upside_down, 1000) == 30 / 200


@pytest.mark.parametrize(
    ("labels", "total", "confidence", "named"),
    [([0, 2], 5, 0.95, "0 and 1"), (["a"], 5, 0.95, "0 and 1"), ([0, 1], 1, 0.95, "total"), ([1], 5, 95, "0.95")],
)
def test_bad_arguments_are_named(labels, total, confidence, named):
    with pytest.raises(sw.SatwidgetError, match=named):
        recall_bound(labels, total, confidence=confidence)
