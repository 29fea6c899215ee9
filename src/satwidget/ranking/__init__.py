"""Ranking notes from labels: the saturation paper's ranker, and the learner of a live review."""

from satwidget.ranking.selection import mrmr
from satwidget.ranking.simulation import simulate
from satwidget.ranking.svm import SvmRanker, load

__all__ = ["SvmRanker", "load", "mrmr", "simulate"]
