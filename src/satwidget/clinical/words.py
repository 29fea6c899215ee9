"""Statuses as words, for a ranker that reads text."""

import re
from collections.abc import Iterable

from satwidget._checks import as_texts
from satwidget.clinical.annotating import annotate
from satwidget.clinical.vocabulary import Terms, vocabulary_with


def with_statuses(texts: Iterable[str | None], *, terms: Terms = None) -> list[str]:
    """Each text, followed by a word such as "negatedseizure" for each of its conditions."""
    vocabulary = vocabulary_with(terms)
    return [
        " ".join(
            [text, *(one.status + re.sub(r"\W", "", one.name.lower()) for one in annotate(text, terms=vocabulary))]
        )
        for text in as_texts(texts)
    ]
