"""Screening saturation, after Landschaft et al. (2025): its ratios, models, rule and statistics."""

from satwidget.saturation.cohort import Cohort
from satwidget.saturation.comparison import compare_models
from satwidget.saturation.model import KINDS, SaturationModel
from satwidget.saturation.ratios import positive_ratios
from satwidget.saturation.rule import apply_rule, stopping_ranks, tolerance_stop
from satwidget.saturation.statistics import (
    PermutationTest,
    band,
    correlations,
    mean_score,
    precision_at,
    precision_test,
)

__all__ = [
    "KINDS",
    "Cohort",
    "PermutationTest",
    "SaturationModel",
    "apply_rule",
    "band",
    "compare_models",
    "correlations",
    "mean_score",
    "positive_ratios",
    "precision_at",
    "precision_test",
    "stopping_ranks",
    "tolerance_stop",
]
