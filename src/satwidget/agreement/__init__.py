"""How well two people agree: on labels, and on spans of text."""

from satwidget.agreement.coefficients import Estimate, cohen_kappa, krippendorff_alpha
from satwidget.agreement.summary import Agreement

__all__ = ["Agreement", "Estimate", "cohen_kappa", "krippendorff_alpha"]
