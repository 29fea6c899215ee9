"""The phrases of a note that drove its score."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from satwidget.ranking.features import Features
from satwidget.ranking.learner import Model
from satwidget.ranking.ngrams import Ngrams
from satwidget.ranking.packing import lengths_of
from satwidget.ranking.words import Words

if TYPE_CHECKING:
    from satwidget.ranking.svm import SvmRanker

#: The terms that add most to the score are shown, unless they add under this share of what the first adds.
MOST_TERMS = 8
LEAST_SHARE = 0.1
MOST_PHRASES = 500
#: In a script without spaces, a word takes about this many terms, so more of them are shown.
PAIRS_IN_A_WORD = 3


@dataclass(frozen=True)
class Phrase:
    """`text[start:end]` adds `weight` to the note's score."""

    start: int
    end: int
    weight: float


def by_learner(model: Model, features: Features, row: int, text: str) -> list[Phrase]:
    """A term adds to the score directly and through the topics, and a stem also through the meaning of its words."""
    basis, words, terms = features.basis, Words([text]), features.terms[np.array([row])]
    weights = model.terms.copy()
    weights[basis.topics.columns] += basis.topics.loadings @ model.topics / lengths_of(basis.topics.vectors(terms))
    columns, first, last = basis.vocabulary.occurrences(words)
    own = np.searchsorted(terms.indices, columns)
    added, stems = terms.data * weights[terms.indices], basis.vocabulary.are_stems(columns)
    added[own[stems]] += basis.lexicon.contributions(words, model.meanings)[first[stems]]
    # "of the" may well be commoner among a few positives, but tells a reader nothing.
    is_filler = np.array([words.spelling(word, 1) in _fillers() for word in range(len(words.starts))], dtype=np.bool_)
    telling = np.where(is_filler[first] & is_filler[last], 0, added[own])
    return _strongest(text, columns, words.starts[first] - 1, words.ends[last] - 1, telling)


def by_svm(ranker: "SvmRanker", text: str) -> list[Phrase]:
    columns, starts, ends = Ngrams(ranker.terms_).occurrences(text)
    return _strongest(text, columns, starts, ends, ranker.weights_[columns])


@cache
def _fillers() -> frozenset[str]:
    # scikit-learn is slow to load, and most notes are read without asking why.
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS - {"back", "fire", "side"})


def _strongest(
    text: str,
    columns: NDArray[np.integer],
    starts: NDArray[np.intp],
    ends: NDArray[np.intp],
    added: NDArray[np.floating],
) -> list[Phrase]:
    """The phrases of the terms that add most to the score, in the order of the text.

    `added` is for all of a term's occurrences together, so it is split among them. Those that touch become one phrase.
    """
    most = MOST_TERMS
    if not text.isascii() and len((words := Words([text])).signs):
        # One sign of a script without spaces is seldom a word, so signs are shown alone only if nothing else can be.
        first_words = np.searchsorted(words.starts, starts + 1)
        longer = np.where(np.isin(first_words, words.signs) & (words.ends[first_words] == ends + 1), 0, added)
        added = longer if (longer > 0).any() else added
        most *= PAIRS_IN_A_WORD
    _, first, term, counts = np.unique(columns, return_index=True, return_inverse=True, return_counts=True)
    best = np.argsort(-added[first], kind="stable")[:most]
    shown = np.flatnonzero(np.isin(term, best) & (added > LEAST_SHARE * added.max(initial=0)))
    phrases: list[Phrase] = []
    for at in shown[np.argsort(starts[shown], kind="stable")][:MOST_PHRASES]:
        phrase = Phrase(int(starts[at]), int(ends[at]), float(added[at] / counts[term[at]]))
        if phrases and phrase.start <= phrases[-1].end:
            last = phrases.pop()
            phrase = Phrase(last.start, max(last.end, phrase.end), last.weight + phrase.weight)
        phrases.append(phrase)
    return phrases
