"""Ranking notes from labels: the saturation paper's ranker, and the learner of a live review."""

from typing import TYPE_CHECKING

from satwidget._lazy import lazy_names

if TYPE_CHECKING:
    from satwidget.ranking.selection import mrmr
    from satwidget.ranking.simulation import simulate
    from satwidget.ranking.svm import SvmRanker, load

__all__ = ["SvmRanker", "load", "mrmr", "simulate"]

# scikit-learn is slow to load, and the default learner does without it.
__getattr__ = lazy_names(__name__, {"SvmRanker": "svm", "load": "svm", "mrmr": "selection", "simulate": "simulation"})


def __dir__() -> list[str]:
    return list(__all__)
