"""Statuses as words, for a ranker that reads text."""

import re
from collections.abc import Iterable

from satwidget._checks import as_texts
from satwidget._progress import progress
from satwidget.clinical.additions import Phrases, Terms, vocabulary_with
from satwidget.clinical.annotating import annotate
from satwidget.clinical.scheme import Mention


@progress("Finding conditions")
def with_statuses(
    texts: Iterable[str | None], *, terms: Terms = None, cues: Phrases = None, headings: Phrases = None
) -> list[str]:
    """Add a word such as "negatedseizure" to each text for each condition in it.

    A classifier that sees only words can then tell a denied condition from an active one.

    Parameters
    ----------
    texts : list or Series of str
        The notes. A missing one counts as empty.
    terms : dict or list of str, optional
        Your own words for conditions, as in `annotate`. By default there are none.
    cues, headings : dict, optional
        Your own cues and headings, as in `annotate`. By default there are none.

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
    vocabulary = vocabulary_with(terms, cues, headings)
    return [" ".join([text, *(_word_for(one) for one in annotate(text, terms=vocabulary))]) for text in as_texts(texts)]


def _word_for(mention: Mention) -> str:
    return re.sub(r"\W", "", f"{mention.status}{mention.name.lower()}")
