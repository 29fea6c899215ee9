import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import mutual_info_score

import satwidget as sw


@pytest.mark.parametrize("seed", range(3))
def test_mrmr_picks_what_a_plain_implementation_does(seed):
    random = np.random.default_rng(seed)
    labels = random.random(120) < 0.3
    features = random.random((120, 14)) < 0.2 + np.outer(labels, random.random(14) / 2)
    features[:, 7:] = np.where(random.random((120, 7)) < 0.8, features[:, :7], features[:, 7:])
    chosen = []

    def merit(column):
        overlaps = [mutual_info_score(features[:, column], features[:, other]) for other in chosen]
        return mutual_info_score(features[:, column], labels) - (np.mean(overlaps) if chosen else 0)

    for _ in range(8):
        chosen.append(max((column for column in range(14) if column not in chosen), key=merit))
    assert sw.ranking.mrmr(sparse.csr_matrix(features), labels, 8).tolist() == chosen


def test_500_of_100_000_features_are_picked_without_making_them_dense():
    labels = np.arange(5000) < 500
    noise = sparse.random_array((5000, 99_999), density=0.001, rng=0)
    features = sparse.hstack([noise, labels[:, None] & (np.arange(5000) % 2 == 0)[:, None]])
    tracemalloc.start()
    chosen = sw.ranking.mrmr(features, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(set(chosen)), chosen[0]) == (500, 99_999)
    assert peak < 5000 * 100_000 / 10
