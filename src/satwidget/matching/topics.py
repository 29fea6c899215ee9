"""The topics of the notes, by latent Dirichlet allocation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import psi

from satwidget.matching.layouts import NOTE
from satwidget.matching.patients import Numbers, Patients

TOPIC_COUNTS = (2, 5, 10, 25, 50, 100)
#: Topics are learnt from this many notes, and this many of the commonest concepts.
MOST_NOTES = 5000
MOST_CONCEPTS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Topics:
    codes: list[str]
    names: list[str]
    #: A row for each topic, with the weight of each concept in it.
    weights: Numbers
    #: For each number of topics that was tried.
    perplexities: dict[int, float]

    @classmethod
    def of(cls, sample: Patients) -> "Topics | None":
        """The topics of the patients' notes: as many as make the perplexity of held-out notes stop falling."""
        cells, numbers = sample.cells(), [at for at, one in enumerate(sample.concepts) if one.kind == NOTE]
        holders = np.bincount(cells.column, minlength=len(sample.concepts))
        # What one patient alone has says nothing about topics, and could identify them.
        shared = sorted((at for at in numbers if holders[at] > 1), key=lambda at: (-holders[at], sample.concepts[at]))
        codes = [sample.concepts[at].code for at in shared[:MOST_CONCEPTS]]
        bags, random = _bags(sample, codes), np.random.default_rng(0)
        bags = bags[random.permutation(np.flatnonzero(bags.sum(axis=1)))[:MOST_NOTES]]
        if len(codes) < 2 or bags.shape[0] < 2:
            return None
        held = max(1, bags.shape[0] // 5)
        seen = bags[:held].copy()
        seen.data = random.binomial(seen.data.astype(np.int64), 0.5).astype(np.float64)
        perplexities: dict[int, float] = {}
        for count in TOPIC_COUNTS:
            perplexities[count] = _perplexity(_fitted(bags[held:], count), seen, bags[:held] - seen)
            if perplexities[count] > min(perplexities.values()) or count >= len(codes):
                break
        best = min(perplexities, key=perplexities.__getitem__)
        return cls(codes, [sample.names[at][0] for at in shared[:MOST_CONCEPTS]], _fitted(bags, best), perplexities)

    def mixes(self, patients: Patients) -> Numbers:
        """For each patient the mean mix of their notes, or zeros."""
        bags, mixes = _bags(patients, self.codes), np.zeros((len(patients), len(self.weights)))
        rows = np.flatnonzero(bags.sum(axis=1))
        owners = patients.notes["patient"].to_numpy()[rows]
        if len(rows):
            np.add.at(mixes, owners, _mixes(self.weights, bags[rows]))
        return mixes / np.maximum(np.bincount(owners, minlength=len(patients)), 1)[:, None]

    def title(self, topic: int) -> str:
        return ", ".join(self.names[at] for at in np.argsort(-self.weights[topic])[:3])


def _bags(patients: Patients, codes: list[str]) -> sparse.csr_array:
    column_of = {code: at for at, code in enumerate(codes)}
    columns = [column_of.get(one.code, -1) if one.kind == NOTE else -1 for one in patients.concepts]
    pairs = [
        (row, columns[one]) for row, bag in enumerate(patients.notes["concepts"]) for one in bag if columns[one] >= 0
    ]
    rows, found = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(pairs)), (rows, found)), (len(patients.notes), len(codes)))


def _estimator(count: int) -> Any:
    # scikit-learn is slow to load, and only a target patient with notes needs it.
    from sklearn.decomposition import LatentDirichletAllocation

    return LatentDirichletAllocation(count, max_iter=15, random_state=0)


def _fitted(bags: sparse.csr_array, count: int) -> Numbers:
    return np.asarray(_estimator(count).fit(bags).components_)


def _mixes(weights: Numbers, bags: sparse.csr_array) -> Numbers:
    """Each bag's mix of topics. The estimator is built from its attributes, so that a saved target needs no pickle."""
    model = _estimator(len(weights))
    model.components_, model.doc_topic_prior_ = weights, 1 / len(weights)
    model.exp_dirichlet_component_ = np.exp(psi(weights) - psi(weights.sum(axis=1))[:, None])
    return np.asarray(model.transform(bags))


def _perplexity(weights: Numbers, seen: sparse.csr_array, unseen: sparse.csr_array) -> float:
    """The perplexity of half of each note, given the other. scikit-learn's own rises with any number of topics."""
    chances = _mixes(weights, seen) @ (weights / weights.sum(axis=1, keepdims=True))
    return float(np.exp(-(unseen * np.log(chances)).sum() / max(unseen.sum(), 1)))
