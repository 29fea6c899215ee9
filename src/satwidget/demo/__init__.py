"""A synthetic cohort to try satwidget on, and a simulated reviewer. No patient in it is real.

Attributes
----------
LABELS : dict of str to bool
    The four labels of `cohort`, and whether each is positive.
CRITERIA : str
    What makes an encounter positive, to show beside each note.
KEYWORDS : list of str
    Words and stems to highlight in the notes.

Examples
--------
>>> import satwidget as sw
>>> notes = sw.demo.cohort(encounters=100)
>>> set_up = {"labels": sw.demo.LABELS, "criteria": sw.demo.CRITERIA, "keywords": sw.demo.KEYWORDS}
>>> with sw.Review("demo.review", notes, group="encounter_id", **set_up) as review:
...     print(review.status().total)
100
"""

from satwidget.demo.cohorts import cohort, finished_review
from satwidget.demo.hospital import hospital
from satwidget.demo.reviewer import SimulatedReviewer
from satwidget.demo.stories import CRITERIA, KEYWORDS, LABELS
from satwidget.demo.workshop import Workshop

__all__ = ["CRITERIA", "KEYWORDS", "LABELS", "SimulatedReviewer", "Workshop", "cohort", "finished_review", "hospital"]
