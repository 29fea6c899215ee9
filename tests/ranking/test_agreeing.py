import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import satwidget as sw
from satwidget.ranking.agreeing import weight_of, with_answers
from tests.samples import topical_notes

ANSWERS = st.lists(st.sampled_from([0, 0.3, 1, np.nan]), min_size=8, max_size=8).map(np.float32)


@given(ANSWERS, st.lists(st.integers(-2, 2), min_size=8, max_size=8), st.lists(st.booleans(), max_size=5))
def test_a_better_answer_and_a_better_score_never_rank_lower(answers, scores, labels):
    scores, weight = np.float32(scores), weight_of(answers, np.arange(len(labels)), np.array(labels, dtype=bool))
    new = with_answers(scores, np.arange(8) >= len(labels), answers, weight)
    is_no_worse = (answers[:, None] >= answers) | (np.isnan(answers)[:, None] & np.isnan(answers))
    assert 0 <= weight < 100
    assert (new[:, None] >= new)[is_no_worse & (scores[:, None] >= scores)].all()


def test_a_good_reader_saves_reading_and_a_coin_costs_little():
    wastes = []
    for seed in range(4):
        notes, random = topical_notes(500, 40, seed), np.random.default_rng(seed)
        # Half of the positives have no telling word.
        labels = notes.label.to_numpy() | (random.random(500) < 0.08)
        readers = [None, labels ^ (random.random(500) < 0.1), random.random(500) < 0.5]
        orders = [sw.ranking.simulate(notes.text, labels, priors=[labels.argmax()], answers=one) for one in readers]
        wastes.append([np.cumsum(~labels[order])[labels[order]].mean() for order in orders])
    alone, good, coin = np.mean(wastes, axis=0)
    assert (good < 0.5 * alone, coin < 1.1 * alone) == (True, True)


@pytest.mark.parametrize("answers", [[0.5], [0.5, 2], "ab"])
def test_answers_are_probabilities(answers):
    with pytest.raises(sw.SatwidgetError, match="probability"):
        sw.ranking.simulate(["a", "b"], [0, 1], answers=answers)
