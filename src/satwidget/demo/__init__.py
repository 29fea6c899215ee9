"""A synthetic cohort to try satwidget on, and a simulated reviewer. No patient in it is real."""

from satwidget.demo.cohorts import cohort, finished_review
from satwidget.demo.hospital import hospital
from satwidget.demo.reviewer import SimulatedReviewer
from satwidget.demo.stories import CRITERIA, KEYWORDS, LABELS
from satwidget.demo.workshop import Workshop

__all__ = ["CRITERIA", "KEYWORDS", "LABELS", "SimulatedReviewer", "Workshop", "cohort", "finished_review", "hospital"]
