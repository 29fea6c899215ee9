"""The review that users hold: its queue, its state as replayed from events, and its status."""

from satwidget.review.note import Note, Vote
from satwidget.review.outlook import Outlook
from satwidget.review.review import Review
from satwidget.review.scope import Scope
from satwidget.review.status import Status

__all__ = ["Note", "Outlook", "Review", "Scope", "Status", "Vote"]
