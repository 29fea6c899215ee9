"""What a reader is asked, and what it gives back."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Self

import numpy as np

from satwidget.errors import SatwidgetError

#: A longer quote is not looked for.
LONGEST_QUOTE = 2000


class Question(str):
    """What a review asks about each note. It is a string, so a reader can put it straight into a prompt.

    It keeps `criteria` and `fields` as attributes.

    Parameters
    ----------
    text : str
        The whole question, in words.
    criteria : str, optional
        The review's criteria alone. The default is the text.
    fields : dict, optional
        For the name of each field, the JSON Schema of its value.

    Examples
    --------
    >>> import satwidget as sw
    >>> question = sw.prereading.Question("Did the patient have a seizure?")
    >>> question.fields
    {}
    """

    criteria: str
    fields: Mapping[str, Any]

    def __new__(cls, text: str, criteria: str | None = None, fields: Mapping[str, Any] | None = None) -> Self:
        question = super().__new__(cls, text)
        question.criteria, question.fields = str(text) if criteria is None else criteria, fields or {}
        return question


@dataclass(frozen=True)
class Answer:
    """What a reader makes of one note. Printing it shows only the probability, as the rest may quote the note.

    Parameters
    ----------
    probability : float
        How likely the note is to be positive, from 0 to 1. True and False stand for 1 and 0.
    quote : str, optional
        The passage that decided it. A review keeps it only if it is in the note.
    fields : dict, optional
        Values for the review's fields, by name. A review keeps those that their field would take from a person.

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.prereading.Answer(0.9, quote="seized for ten minutes")
    Answer(probability=0.9)
    """

    probability: float
    quote: str | None = field(default=None, repr=False)
    fields: Mapping[str, Any] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.probability, Real | np.bool_) or not 0 <= self.probability <= 1:
            raise SatwidgetError("An answer's probability is a number from 0 to 1. For 90%, write 0.9.")
        if not isinstance(self.quote, str | None) or not isinstance(self.fields, Mapping | None):
            raise SatwidgetError("An answer's quote is text, and its fields are a dict. Either may be left out.")
        object.__setattr__(self, "probability", float(self.probability))


Reader = Callable[[str, Question], Answer]


def span_of(quote: str | None, text: str) -> tuple[int, int] | None:
    """Where the quote first stands in the text. Models change case and spacing, and add quotation marks."""
    signs = "".join((quote or "").strip().strip('"“”…').split())
    if len(signs) > LONGEST_QUOTE or not any(map(str.isalnum, signs)):
        return None
    found = re.search(r"\s*+".join(map(re.escape, signs)), text, re.IGNORECASE)
    return found.span() if found else None
