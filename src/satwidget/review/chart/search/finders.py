"""The two ways to the notes that match a query: reading each, as in a chart, and asking the index."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from satwidget._pieces import pieces_of
from satwidget.review.chart.search.catalogue import Catalogue
from satwidget.review.chart.search.indexing import Indexer
from satwidget.review.chart.search.words import spaced_words
from satwidget.review.log.paging import Texts
from satwidget.store.index import MOST_WORDS, Mask, Rows
from satwidget.store.query import Query, Term

_WORDS_IN_A_SHORT_TERM = 8


class Finder(ABC):
    def __init__(self, catalogue: Catalogue, texts: Texts) -> None:
        self.catalogue, self._texts = catalogue, texts

    def find(self, query: Query, allowed: Mask, limit: int) -> Rows:
        """The newest of the allowed notes that match. An empty query matches all."""
        if query:
            found = self._matching(query, allowed, limit)
        else:
            spans = ((shards[0].start, shards[-1].stop) for shards in self.catalogue.imports)
            found = [start + np.flatnonzero(allowed[start:stop])[:limit] for start, stop in spans]
        return self.catalogue.newest_first(np.concatenate([np.empty(0, np.int64), *found]))[:limit]

    def words_at(self, rows: Rows) -> Iterator[str]:
        return map(spaced_words, self._texts(self.catalogue.positions[rows].tolist()))

    @abstractmethod
    def _matching(self, query: Query, allowed: Mask, limit: int) -> list[Rows]:
        """The first `limit` matches of each import, or more."""


class ReadingFinder(Finder):
    """It needs no index, and keeps the words of all its notes."""

    def words_at(self, rows: Rows) -> Iterator[str]:
        return (self._words[row] for row in rows.tolist())

    @cached_property
    def _words(self) -> list[str]:
        return list(super().words_at(np.arange(len(self.catalogue))))

    def _matching(self, query: Query, allowed: Mask, limit: int) -> list[Rows]:
        return [np.flatnonzero(allowed & np.array(list(map(query.matches, self._words))))]


class IndexFinder(Finder):
    """Unless the index `is_complete`, it finds only what is in the shards that are built."""

    def __init__(self, catalogue: Catalogue, texts: Texts, indexer: Indexer, *, is_complete: bool) -> None:
        super().__init__(catalogue, texts)
        self._indexer, self._built = indexer, catalogue.imports
        if not is_complete:
            self._built = [built for shards in self._built if (built := list(filter(indexer.is_built, shards)))]

    def _matching(self, query: Query, allowed: Mask, limit: int) -> list[Rows]:
        if sum(len(term.words) for term in query.terms()) <= MOST_WORDS:
            return [self._indexer.index.find(query, shards, allowed, limit) for shards in self._built]
        for choices in query.wanted:
            if allowed.any():
                allowed = self._having_any(choices, allowed)
        return [np.flatnonzero(allowed & ~self._having_any(query.unwanted, allowed))]

    def _having_any(self, terms: Sequence[Term], allowed: Mask) -> Mask:
        """For a query that is too long for the index, which is asked about a few terms at a time."""
        has_any = np.zeros_like(allowed)
        short = tuple(term for term in terms if len(term.words) <= _WORDS_IN_A_SHORT_TERM)
        for some in pieces_of(short, MOST_WORDS // _WORDS_IN_A_SHORT_TERM):
            has_any[self.find(Query.of(*some), allowed, len(allowed))] = True
        for term in terms:
            if len(term.words) > _WORDS_IN_A_SHORT_TERM:
                rows = self.find(Query.of(Term(term.words[:_WORDS_IN_A_SHORT_TERM])), allowed, len(allowed))
                has_any[rows] |= np.array([term.needle in words for words in self.words_at(rows)], np.bool_)
        return has_any
