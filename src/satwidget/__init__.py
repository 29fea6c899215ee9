"""Review ranked clinical notes in JupyterLab, and know when to stop."""

from importlib import import_module
from typing import TYPE_CHECKING

from satwidget._lazy import lazy_names, load
from satwidget.errors import SatwidgetError

if TYPE_CHECKING:
    from satwidget import (
        agreement,
        clinical,
        demo,
        matching,
        prereading,
        ranking,
        saturation,
        spark,
        stopping,
        validation,
    )
    from satwidget.answers import Answers
    from satwidget.api import Review
    from satwidget.app.form import review_form
    from satwidget.codebook import Codebook
    from satwidget.notes import Receipt, read_notes, read_table
    from satwidget.outputs.verification import verify
    from satwidget.review.evidence.status import Status
    from satwidget.review.intake.scope import Scope
    from satwidget.review.results.notes import Note
    from satwidget.sample import Sample
    from satwidget.studies.patients import evaluation_plot, review_patients
    from satwidget.studies.rankers import RankerComparison
    from satwidget.studies.saturation import SaturationStudy
    from satwidget.studies.timeline import problem_timeline
    from satwidget.studies.validation import validate

__all__ = [
    "Answers",
    "Codebook",
    "Note",
    "RankerComparison",
    "Receipt",
    "Review",
    "Sample",
    "SaturationStudy",
    "SatwidgetError",
    "Scope",
    "Status",
    "agreement",
    "clinical",
    "demo",
    "evaluation_plot",
    "matching",
    "prereading",
    "problem_timeline",
    "ranking",
    "read_notes",
    "read_table",
    "review_form",
    "review_patients",
    "saturation",
    "spark",
    "stopping",
    "validate",
    "validation",
    "verify",
]

# Loaded on first use, so that `import satwidget` costs nothing.
_PACKAGES = {
    "agreement",
    "clinical",
    "demo",
    "matching",
    "prereading",
    "ranking",
    "saturation",
    "spark",
    "stopping",
    "validation",
}
_HOMES = {
    "Answers": "answers",
    "Codebook": "codebook",
    "Note": "review.results.notes",
    "RankerComparison": "studies.rankers",
    "Receipt": "notes",
    "Review": "api",
    "Sample": "sample",
    "SaturationStudy": "studies.saturation",
    "Scope": "review.intake.scope",
    "Status": "review.evidence.status",
    "problem_timeline": "studies.timeline",
    "evaluation_plot": "studies.patients",
    "review_patients": "studies.patients",
    "review_form": "app.form",
    "read_notes": "notes",
    "read_table": "notes",
    "validate": "studies.validation",
    "verify": "outputs.verification",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("satwidget")
    if name in _PACKAGES:
        return load(f"satwidget.{name}")
    return lazy_names(__name__, _HOMES)(name)


def __dir__() -> list[str]:
    return list(__all__)
