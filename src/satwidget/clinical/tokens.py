"""Cutting a note into words, each reduced to a stem that its spellings share."""

import re
from itertools import accumulate, chain, product

#: What dates, years, times of day and spans such as "3d" are reduced to.
A_DATE, A_YEAR, A_CLOCK, A_SPAN = "@date", "@year", "@clock", "@span"
SHORT_SPAN = re.compile(r"x?(\d{1,3})(h|hrs?|d|days?|wks?|weeks?|mos?|months?|yrs?|years?)")

# Hyphens, quotes and symbols count as space. A run of line breaks is one token.
_TOKEN = re.compile(
    r"([^\W\d_][^\W_]*(?:['\u2019]+[st]\b)?|\d{4}-\d\d-\d\d|\d+(?:[./:]\d+)*[^\W_]*|[.,:;?!()/]|\n\s*|\r(?!\n)\s*)"
)
_SHAPES = [
    (re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.](\d\d|\d{4})|\d\d?/(19|20)\d\d"), A_DATE),
    (re.compile(r"19[2-9]\d|20[0-5]\d"), A_YEAR),
    (re.compile(r"[0-2]?\d:[0-5]\d([ap]m)?|\d\d?[ap]m"), A_CLOCK),
    (SHORT_SPAN, A_SPAN),
]
_PLURALS = [
    ("ies", "y"),
    ("sses", "ss"),
    ("shes", "sh"),
    ("xes", "x"),
    ("noses", "nosis"),
    ("boses", "bosis"),
    ("ases", "ase"),
]
_MOST_STEMS = 500_000


class _Stems(dict[str, str]):
    def __missing__(self, word: str) -> str:
        if len(self) > _MOST_STEMS:
            self.clear()
        self[word] = stem = _stem(word)
        return stem


_STEMS = _Stems()


def _stem(word: str) -> str:
    if word[0] in "\r\n":
        return "\n"
    if word[0].isdigit() or word[0] == "x":
        word = next((name for shape, name in _SHAPES if shape.fullmatch(word)), word)
    word = word.replace("\u2019", "'").removesuffix("'s").rstrip("'")
    if len(word) > 3 and word[-1] == "s" and not word.endswith(("ss", "us", "is", "aids")):
        word = next((word[: -len(end)] + singular for end, singular in _PLURALS if word.endswith(end)), word[:-1])
    if len(word) > 5:
        # British spellings.
        word = word.replace("ae", "e").replace("oe", "e").replace("our", "or").replace("ised", "ized")
    return word


def stems_of(phrase: str) -> tuple[str, ...]:
    return tuple(map(_STEMS.__getitem__, _TOKEN.findall(phrase.lower())))


def spelt_out(patterns: str) -> list[str]:
    """Every phrase that the comma-separated patterns stand for. "[a|b|]" means "a", "b" or nothing."""
    choices = ([part.split("|") for part in re.split(r"[\[\]]", pattern)] for pattern in patterns.split(","))
    phrases = chain.from_iterable(product(*parts) for parts in choices)
    return [phrase for parts in phrases if (phrase := " ".join("".join(parts).split()))]


def words(patterns: str) -> frozenset[str]:
    """The stems of single words."""
    return frozenset(stems_of(patterns))


class Tokens:
    """The stems of a text, with one more that is empty, so that the last has a next and the first a previous."""

    def __init__(self, text: str) -> None:
        self.text = text
        # The one letter whose lower case is longer would shift every offset.
        self.lower = text.replace("\u0130", "i").lower()
        parts = _TOKEN.split(self.lower)
        edges = list(accumulate(map(len, parts)))
        self.starts, self.ends = edges[::2], [*edges[1::2], len(text)]
        self.stems = [*map(_STEMS.__getitem__, parts[1::2]), ""]

    def word(self, at: int) -> str:
        """As it was written."""
        return self.text[self.starts[at] : self.ends[at]]

    def gap(self, at: int) -> str:
        """What lies between a token and the one before it."""
        return self.text[self.ends[at - 1] if at else 0 : self.starts[at]]
