"""Statuses as words, for a ranker that reads text."""

import re
from collections.abc import Iterable

from satwidget._checks import as_texts
from satwidget.clinical.annotating import annotate
from satwidget.clinical.vocabulary import Terms, vocabulary_with


def with_statuses(texts: Iterable[str | None], *, terms: Terms = None) -> list[str]:
    """Add a word such as "negatedseizure" to each text for each condition in it.

    A classifier that sees only words can then tell a denied condition from an active one.

    Parameters
    ----------
    texts : list or Series of str
        The notes. A missing one counts as empty.
    terms : dict or list of str, optional
        Your own words for conditions, as in `annotate`. By default there are none.

    Returns
    -------
    list of str
        Each text, followed by its conditions' words.

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.clinical.with_statuses(["No seizure. Has a fever."])
    ['No seizure. Has a fever. negatedseizure activefever']
    """
    vocabulary = vocabulary_with(terms)
    return [
        " ".join(
            [text, *(one.status + re.sub(r"\W", "", one.name.lower()) for one in annotate(text, terms=vocabulary))]
        )
        for text in as_texts(texts)
    ]
