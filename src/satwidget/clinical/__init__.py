"""What an English note says the patient has, and had: mentions, their attributes, and problem lists."""

from typing import TYPE_CHECKING

from satwidget._lazy import lazy_names
from satwidget.clinical.annotating import annotate
from satwidget.clinical.annotation import Annotation, Entity, Relation, analyse
from satwidget.clinical.brat import from_brat, to_brat
from satwidget.clinical.language import is_english
from satwidget.clinical.problems import problem_list
from satwidget.clinical.scheme import ATTRIBUTES, STATUSES, Mention
from satwidget.clinical.words import with_statuses

if TYPE_CHECKING:
    from satwidget.clinical.classifiers import StatusStudy

__all__ = [
    "ATTRIBUTES",
    "STATUSES",
    "Annotation",
    "Entity",
    "Mention",
    "Relation",
    "StatusStudy",
    "analyse",
    "annotate",
    "from_brat",
    "is_english",
    "problem_list",
    "to_brat",
    "with_statuses",
]

# It needs scikit-learn, which is slow to load.
__getattr__ = lazy_names(__name__, {"StatusStudy": "classifiers"})
