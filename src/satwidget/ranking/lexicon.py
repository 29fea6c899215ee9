"""What a note's words mean, by the pretrained token vectors that come in the package WordLlama.

A word's vector is the sum of its tokens', and a note's is the weighted sum of its words'. So only the different words
of a cohort are ever tokenised, and not its whole text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import distribution

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy import sparse
from tokenizers import Tokenizer

from satwidget.ranking.packing import Floats, starts_of, unit
from satwidget.ranking.terms import OPENING
from satwidget.ranking.words import Codes, Words

MOST_WORDS = 60_000
#: A word of the opening counts as so many more. A word's weight is the log of that count, times this power of its IDF.
OPENING_BONUS = 20
RARITY_POWER = 0.9

#: Up to so many notes are averaged for the centre.
_CENTRE_NOTES = 3000
_LETTERS = 16
_LONGEST_WORD = 40


@dataclass(frozen=True, eq=False, repr=False)
class Bag:
    """The words of some texts."""

    #: For each different word: its code, and how it is spelt if that was asked for.
    codes: Codes
    spellings: list[str]
    #: A row for each text, and a column for each of those words.
    weights: sparse.csr_array

    @classmethod
    def of(cls, words: Words, texts: int, *, spelt: bool = False) -> "Bag":
        columns, codes = pd.factorize(words.stems(_LETTERS))
        counts = np.where(words.place < OPENING, np.float32(1 + OPENING_BONUS), np.float32(1))
        weights = sparse.csc_array((counts, (words.text, columns)), (texts, len(codes))).tocsr()
        weights.data = 1 + np.log(weights.data)
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(columns), prepend=-1)) if spelt else columns[:0]
        spans = zip(words.starts[firsts].tolist(), words.ends[firsts].tolist(), strict=True)
        return cls(codes, [words.joined[start:end][:_LONGEST_WORD] for start, end in spans], weights)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The commonest words of a sample of notes."""

    codes: Codes
    rarity: Floats
    #: All their tokens in a row, and where each word's start.
    tokens: NDArray[np.uint16]
    starts: NDArray[np.int64]
    #: The direction of the average note.
    centre: Floats

    @classmethod
    def of(cls, bags: Sequence[Bag]) -> "Lexicon":
        codes, firsts, words = np.unique(
            np.concatenate([bag.codes for bag in bags]), return_index=True, return_inverse=True
        )
        holders = np.concatenate([np.bincount(bag.weights.indices, minlength=len(bag.codes)) for bag in bags])
        frequency, notes = np.bincount(words, holders), sum(bag.weights.shape[0] for bag in bags)
        kept = np.argsort(-frequency, kind="stable")[:MOST_WORDS]
        rarity = ((0.1 + np.log((1 + notes) / (1 + frequency[kept]))) ** RARITY_POWER).astype(np.float32)
        spellings = [spelling for bag in bags for spelling in bag.spellings]
        tokens = _tokens_of([spellings[at].lower() for at in firsts[kept].tolist()])
        lexicon = cls(codes[kept], rarity, *tokens, np.zeros(_table().shape[1], dtype=np.float32))
        some = bags[:: 1 + notes // _CENTRE_NOTES]
        lexicon.centre[:] = np.concatenate([lexicon.vectors(bag) for bag in some]).mean(axis=0)
        return lexicon

    def vectors(self, bag: Bag) -> Floats:
        """They are centred, and of any length. A text without a known word has zeros."""
        own, rows = bag.weights, self._rows_of(bag.codes).astype(bag.weights.indices.dtype)
        weights = sparse.csr_array((own.data, rows[own.indices], own.indptr), (own.shape[0], len(self._vectors)))
        sums = weights @ self._vectors
        return np.asarray(unit(sums) - self.centre * sums.any(axis=1, keepdims=True))

    def contributions(self, words: Words, direction: Floats) -> Floats:
        """For each word of one text, what all its occurrences add to the text's unit vector along a direction."""
        bag = Bag.of(words, 1)
        vectors = bag.weights.toarray().T * self._vectors[self._rows_of(bag.codes)]
        lengths = np.linalg.norm(vectors.sum(axis=0)) * np.linalg.norm(self.vectors(bag)) + 1e-6
        return np.asarray(vectors @ direction / lengths)[pd.factorize(words.stems(_LETTERS))[0]]

    def _rows_of(self, codes: Codes) -> NDArray[np.intp]:
        """In `_vectors`."""
        order, ordered = self._index
        at, other = np.searchsorted(ordered, codes), len(order)
        return np.where(np.append(ordered, np.uint64(0))[at] == codes, np.append(order, other)[at], other)

    @cached_property
    def _index(self) -> tuple[NDArray[np.intp], Codes]:
        order = np.argsort(self.codes)
        return order, self.codes[order]

    @cached_property
    def _vectors(self) -> Floats:
        """The last row is for any other word."""
        used, columns = np.unique(self.tokens, return_inverse=True)
        rarity, starts = np.repeat(self.rarity, np.diff(self.starts)), np.append(self.starts, self.starts[-1])
        words = sparse.csr_array((rarity, columns, starts), (len(self.codes) + 1, len(used)))
        return np.asarray(words @ _table()[used].astype(np.float32))


def meaning_of(text: str, lexicon: Lexicon) -> Floats:
    """As `Lexicon.vectors`, for a text whose words need not be those of any note. Such a word counts as rare."""
    bag = Bag.of(Words([text]), 1, spelt=True)
    rarity = pd.Series(lexicon.rarity, lexicon.codes).reindex(bag.codes, fill_value=lexicon.rarity.max(initial=1))
    tokens = _tokens_of([spelling.lower() for spelling in bag.spellings])
    return Lexicon(bag.codes, rarity.to_numpy(np.float32), *tokens, lexicon.centre).vectors(bag).ravel()


def _tokens_of(words: Sequence[str]) -> tuple[NDArray[np.uint16], NDArray[np.int64]]:
    # This model cuts no text into words first, and marks the start of one with this sign.
    tokenize = _tokenizer().model.tokenize
    tokens = [[token.id for token in tokenize(f"\u2581{word}")] for word in words]
    sizes = np.fromiter(map(len, tokens), np.int64)
    return np.fromiter((token for word in tokens for token in word), np.uint16), starts_of([sizes])


@cache
def _tokenizer() -> Tokenizer:
    return Tokenizer.from_file(_file("tokenizers/l2_supercat_tokenizer_config.json"))


@cache
def _table() -> NDArray[np.float16]:
    return np.asarray(load_file(_file("weights/l2_supercat_256.safetensors"))["embedding.weight"])


def _file(name: str) -> str:
    """The package is not imported, since that would set up logging for the user's whole program."""
    return str(distribution("wordllama").locate_file(f"wordllama/{name}"))
