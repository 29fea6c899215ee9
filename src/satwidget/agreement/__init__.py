"""How well two people agree: on labels, and on spans of text."""

from satwidget.agreement.coefficients import Estimate, cohen_kappa, krippendorff_alpha
from satwidget.agreement.spans import Overlap, match_spans, overlap
from satwidget.agreement.summary import Agreement

__all__ = ["Agreement", "Estimate", "Overlap", "cohen_kappa", "krippendorff_alpha", "match_spans", "overlap"]
