"""The anywidget classes: messages in and out, and no rules of their own."""

from satwidget.widgets.annotator import Annotator
from satwidget.widgets.figure import Figure
from satwidget.widgets.player import Player
from satwidget.widgets.review_widget import Part, ReviewWidget

__all__ = ["Annotator", "Figure", "Part", "Player", "ReviewWidget"]
