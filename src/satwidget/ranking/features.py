"""The features of a cohort: each note's terms, its topics, and the meaning of its words.

How to make them is learnt once, as a `Basis`. Notes that are added later are put in terms of the same.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from satwidget._cores import on_all_cores
from satwidget._progress import Advance
from satwidget.errors import Advice, SatwidgetError
from satwidget.ranking.lexicon import Bag, Lexicon
from satwidget.ranking.packing import PackedTerms, PackedVectors, starts_of, unit
from satwidget.ranking.terms import Vocabulary
from satwidget.ranking.topics import Topics
from satwidget.ranking.words import Words, batches_of

#: Gives the texts anew each time that it is called.
Texts = Callable[[], Iterable[str | None]]
Arrays = Mapping[str, NDArray[Any]]

#: Raise this with any change to how features or keyword hints are worked out, so that cached ones are not used.
VERSION = 6
#: What `Features.of` writes to its folder.
FILES = ("terms", "parts.npz")
#: Topics and words are learnt from this many notes, or from fewer if they are long.
SAMPLE_NOTES = 10_000
SAMPLE_CHARACTERS = 50_000_000
#: That is about 10 GB of text.
MOST_ENTRIES = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Basis:
    vocabulary: Vocabulary
    topics: Topics
    lexicon: Lexicon

    def features(self, texts: Iterable[str | None]) -> Iterator["Features"]:
        """A batch at a time."""
        return on_all_cores(lambda batch: self.of_parsed(*_parsed(batch, self.vocabulary)), batches_of(texts))

    def of_parsed(self, terms: sparse.csr_array, bag: Bag) -> "Features":
        dense = self.topics.vectors(terms), self.lexicon.vectors(bag)
        return Features(self, PackedTerms.of(terms), *(PackedVectors.of(unit(vectors)) for vectors in dense))

    def arrays(self) -> dict[str, Any]:
        topics = {"columns": self.topics.columns, "centre": self.topics.centre, **asdict(self.topics.loadings)}
        return _named(vocabulary=asdict(self.vocabulary), axes=topics, lexicon=asdict(self.lexicon))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Basis":
        words, axes = _part(arrays, "vocabulary"), _part(arrays, "axes")
        return cls(
            Vocabulary(int(words["notes"]), int(words["bits"]), words["buckets"], words["frequency"]),
            Topics(axes["columns"], PackedVectors(axes["whole"], axes["steps"]), axes["centre"]),
            Lexicon(**_part(arrays, "lexicon")),
        )


@dataclass(frozen=True, eq=False)
class Features:
    basis: Basis
    #: A row for each note. Those of the last two have length 1.
    terms: PackedTerms
    topics: PackedVectors
    meanings: PackedVectors

    def __len__(self) -> int:
        return len(self.topics)

    @classmethod
    def of(cls, texts: Texts, count: int, folder: Path | None = None, advance: Advance = float) -> "Features":
        """With a `folder`, they are written there as they are made, and `load` finds them again."""
        chosen, sample = np.random.default_rng(0).permutation(count) < SAMPLE_NOTES, _Sample()

        def batches() -> Iterator[list[str]]:
            done = 0
            for batch in batches_of(texts()):
                sample.offer(compress(batch, chosen[done : done + len(batch)]))
                advance(0.35 * (done := done + len(batch)) / count)
                yield batch

        vocabulary = Vocabulary.of(batches(), count)
        parsed = list(on_all_cores(lambda batch: _parsed(batch, vocabulary, spelt=True), batches_of(sample.texts)))
        terms, bags = zip(*parsed, strict=True)
        basis = Basis(vocabulary, Topics.of(sparse.vstack(terms, "csr"), vocabulary.frequency), Lexicon.of(bags))

        def parts() -> Iterator[Features]:
            done, has_all = 0, len(sample.texts) == count
            for part in (basis.of_parsed(*one) for one in parsed) if has_all else basis.features(texts()):
                advance(0.4 + 0.6 * (done := done + len(part)) / count)
                yield part

        return cls.stacked(list(parts())) if folder is None else _written(parts(), folder)

    @classmethod
    def stacked(cls, parts: Sequence["Features"]) -> "Features":
        return _with_terms(PackedTerms.stacked([part.terms for part in parts]), parts)

    def followed_by(self, added: "Features") -> "Features":
        """Unlike `stacked`, this leaves terms that are mapped on the disk."""
        return _with_terms(replace(self.terms, pieces=[*self.terms.pieces, *added.terms.pieces]), [self, added])

    def arrays(self) -> dict[str, Any]:
        """Without the basis. The terms have to be in one piece."""
        ((entries, starts),) = self.terms.pieces
        return {"entries": entries, "starts": starts, **_named(topics=vars(self.topics), meanings=vars(self.meanings))}

    @classmethod
    def from_arrays(cls, basis: Basis, arrays: Arrays) -> "Features":
        terms = PackedTerms([(arrays["entries"], arrays["starts"])], len(basis.vocabulary))
        return cls(basis, terms, *(PackedVectors(**_part(arrays, name)) for name in ("topics", "meanings")))

    @classmethod
    def load(cls, folder: Path) -> "Features":
        """The caller checks first that the `FILES` are intact: SciPy trusts the columns, and crashes on a wrong one."""
        with np.load(folder / "parts.npz", allow_pickle=False) as stored:
            arrays = dict(stored)
        return cls.from_arrays(Basis.from_arrays(arrays), {**arrays, "entries": _mapped(folder, arrays["starts"])})


class _Sample:
    """Every text that is offered, or every second, or every fourth, as it takes to stay within `SAMPLE_CHARACTERS`."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._offered, self._step, self._characters = 0, 1, 0

    def offer(self, texts: Iterable[str]) -> None:
        for text in texts:
            if self._offered % self._step == 0:
                self.texts.append(text)
                self._characters += len(text)
            self._offered += 1
            if self._characters > SAMPLE_CHARACTERS:
                self.texts, self._step = self.texts[::2], 2 * self._step
                self._characters = sum(map(len, self.texts))


def _parsed(batch: Sequence[str], vocabulary: Vocabulary, *, spelt: bool = False) -> tuple[sparse.csr_array, Bag]:
    words = Words(batch)
    return vocabulary.rows(words, len(batch)), Bag.of(words, len(batch), spelt=spelt)


def _with_terms(terms: PackedTerms, parts: Sequence[Features]) -> Features:
    topics, meanings = ([part.topics for part in parts], [part.meanings for part in parts])
    return Features(parts[0].basis, terms, PackedVectors.stacked(topics), PackedVectors.stacked(meanings))


def _written(parts: Iterable[Features], folder: Path) -> Features:
    sizes, others = [], []
    with (folder / "terms").open("wb") as file:
        for part in parts:
            ((entries, starts),) = part.terms.pieces
            if file.tell() // entries.itemsize + len(entries) > MOST_ENTRIES:
                raise SatwidgetError(
                    "The learner takes about 10 GB of text. Review fewer notes at once.",
                    Advice("learn", "Narrow the scope, or pass learn=False."),
                )
            file.write(entries.data)
            sizes.append(np.diff(starts))
            others.append(replace(part, terms=replace(part.terms, pieces=[])))
    starts = starts_of(sizes)
    features = _with_terms(replace(others[0].terms, pieces=[(_mapped(folder, starts), starts)]), others)
    arrays = features.basis.arrays() | features.arrays()
    del arrays["entries"]
    np.savez(folder / "parts.npz", **arrays)
    return features


def _mapped(folder: Path, starts: NDArray[np.int64]) -> NDArray[np.uint32]:
    # An empty file cannot be mapped.
    count = int(starts[-1])
    return np.asarray(np.memmap(folder / "terms", np.uint32, "r", shape=count)) if count else np.zeros(0, np.uint32)


def _named(**parts: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{part}.{name}": array for part, arrays in parts.items() for name, array in arrays.items()}


def _part(arrays: Arrays, part: str) -> dict[str, Any]:
    return {name.removeprefix(f"{part}."): array for name, array in arrays.items() if name.startswith(f"{part}.")}
