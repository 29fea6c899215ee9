"""Whose answers are in use. They lie in a table of their own, and the log says only that there are some."""

from satwidget.review.log.events import Preread
from satwidget.review.log.settings import Settings
from satwidget.review.log.state import State
from satwidget.store.index.keys import key_for


def criteria_key(settings: Settings) -> str:
    return key_for(" ".join(settings.criteria.split()).encode())


def in_use(state: State, settings: Settings) -> Preread | None:
    """The latest pre-reading, unless it was set aside or asked about other criteria."""
    latest = state.prereading
    return latest if latest and latest.criteria == criteria_key(settings) else None
