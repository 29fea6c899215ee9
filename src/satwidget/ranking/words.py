"""Splitting many texts into words at once, with no Python step for each word.

Every character becomes one byte, without case or accent. The start of a word is then simply a 64-bit number.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint64]

#: Texts are worked on in batches of about this many characters, which fit the processor's cache.
BATCH_CHARACTERS = 2**19

_MASKS = np.array([2 ** (8 * letters) - 1 for letters in range(9)], dtype=np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Words:
    """The runs of letters and digits in `texts`, in order."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.joined = " ".join(["", *texts, " " * 16])
        points = np.frombuffer(self.joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        letters = _letters().take(points, mode="clip")
        edges = np.flatnonzero(np.diff(letters != 0)) + 1
        #: Where each word lies in `joined`.
        self.starts, self.ends = edges[::2], edges[1::2]
        first = np.searchsorted(self.starts, np.cumsum([0, *(len(text) + 1 for text in texts)]))
        #: For each word, the number of its text, and its own number within that.
        self.text = np.repeat(np.arange(len(texts)), np.diff(first))
        self.place = np.arange(len(self.text)) - first[self.text]
        self._eights = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,))

    def stems(self, letters: int) -> Codes:
        """A code for the first `letters` of each word, up to 16."""
        lengths = np.minimum(self.ends - self.starts, letters)
        codes = mixed(self._eights[self.starts] & _MASKS[np.minimum(lengths, 8)])
        if letters > 8:
            codes = followed(codes, self._eights[self.starts + 8] & _MASKS[np.maximum(lengths - 8, 0)])
        return codes


def mixed(codes: Codes) -> Codes:
    """A hash of each of `codes`, whose high bits depend on all bits of the code."""
    codes = codes * _ODD
    return (codes ^ (codes >> np.uint64(32))) * _ODD


def followed(first: Codes, second: Codes) -> Codes:
    return mixed(first + first + first + second)


@cache
def _letters() -> NDArray[np.uint8]:
    """The byte of each character up to U+FFFF, or 0 between words. Letters outside ASCII share 128 bytes."""

    def byte(character: str) -> int:
        if unicodedata.category(character)[0] not in "LNM":
            return 0
        base = ord(unicodedata.normalize("NFKD", character.lower())[0])
        return base if base < 128 else 128 + base % 128

    return np.array([byte(chr(point)) for point in range(2**16)], dtype=np.uint8)


def batches_of(texts: Iterable[str | None]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text or "")
        size += 20 + len(batch[-1])
        if size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
