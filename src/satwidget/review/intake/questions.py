"""The question that a review puts to a model, made from its codebook."""

import re
from typing import Any

from satwidget._wording import listed, quoted
from satwidget.prereading.answers import Question
from satwidget.review.log.fields import MOST_REPEATS, NOT_DOCUMENTED, Field
from satwidget.review.log.settings import Settings

_LONGEST_VALUE = 300
_KINDS = {
    "number": "a number",
    "date": "a date, written as YYYY-MM-DD",
    "text": "a few words",
    "quote": "a passage of the note, copied exactly",
}


def question_of(settings: Settings) -> Question:
    fields = [field.offered() for field in settings.definitions if not field.retired]
    parts = [f"Criteria: {settings.criteria.strip()}"]
    # Otherwise their names do not matter, and mending one should not cost another pre-reading.
    if any(_is_named(name, settings.criteria) for name, _ in settings.offered_labels):
        positive = quoted(name for name, is_positive in settings.offered_labels if is_positive)
        parts.append(f"A note meets them if it would be labelled {' or '.join(positive)}.")
    if fields:
        parts.append("\n".join(["Fields:", *(f"- {field.name}: {_in_words(field)}" for field in fields)]))
    return Question("\n\n".join(parts), settings.criteria, {field.name: _schema(field) for field in fields})


def _is_named(label: str, criteria: str) -> bool:
    is_plain = label in dict(Settings.labels)
    return not is_plain and bool(re.search(rf"(?<!\w){re.escape(label)}(?!\w)", criteria, re.IGNORECASE))


def _in_words(field: Field) -> str:
    words = (
        _KINDS.get(field.kind) or f"{'a list of any' if field.several else 'one'} of {listed(quoted(field.choices))}"
    )
    if field.partial:
        words += ", or as YYYY-MM or YYYY"
    if limits := field.range_in_words():
        words += f" ({limits})"
    return f"a list that has, for each {field.repeats}, {words}" if field.repeats else words


def _schema(field: Field) -> dict[str, Any]:
    """Only what all the servers can enforce. The rest is checked when the answer is stored."""
    schema: dict[str, Any] = {"type": "string", "maxLength": _LONGEST_VALUE}
    if field.kind == "number":
        schema = {"type": "number"}
    elif field.kind == "choice":
        schema = {"type": "string", "enum": [*field.choices, *([NOT_DOCUMENTED] if field.not_documented else [])]}
    if field.several:
        schema = {"type": "array", "items": schema, "maxItems": len(field.choices)}
    if field.repeats:
        schema = {"type": "array", "items": {"anyOf": [schema, {"type": "null"}]}, "maxItems": MOST_REPEATS}
    return schema
