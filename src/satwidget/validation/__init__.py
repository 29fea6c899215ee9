"""The statistics of `satwidget.validate`: a stratified sample, and the accuracy that follows from it."""

from satwidget.validation.simulation import simulate

__all__ = ["simulate"]
