"""Finding patients like a few known ones."""

from satwidget.matching.alerting import alerts
from satwidget.matching.cohorts import Cohorts
from satwidget.matching.evaluation import evaluate
from satwidget.matching.patients import Patients
from satwidget.matching.ranker import PatientRanker
from satwidget.matching.reading import read_patients
from satwidget.matching.target import TargetPatient

__all__ = ["Cohorts", "PatientRanker", "Patients", "TargetPatient", "alerts", "evaluate", "read_patients"]
