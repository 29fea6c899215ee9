"""Whose answers are in use. They lie in a table of their own, and the log says only that there are some."""

from typing import Any

from satwidget.review.log.events import Preread, Renaming
from satwidget.review.log.fields import Values, with_choice_renamed
from satwidget.review.log.settings import Settings
from satwidget.review.log.state import State
from satwidget.store.index.keys import key_for


def criteria_key(settings: Settings) -> str:
    return key_for(" ".join(settings.criteria.split()).encode())


def in_use(state: State, settings: Settings) -> Preread | None:
    """The latest pre-reading, unless it was set aside or asked about other criteria."""
    latest = state.prereading
    return latest if latest and latest.criteria == criteria_key(settings) else None


def renamed_since(prereading: Preread, state: State, values: Values) -> dict[str, Any]:
    """An answer's values, under the names that their fields and choices have now."""
    values = dict(values)
    for change in state.codes.changes:
        match change.amendment and change.number > prereading.number and change.amendment.renaming:
            case Renaming("field", old, new) if old in values:
                values[new] = values.pop(old)
            case Renaming("choice", old, new, str(name)) if name in values:
                # Any two that become alike are made one when the values are checked.
                values[name] = with_choice_renamed(values[name], old, new, repeats=True)
    return values
