"""What the pane is told about the conditions in a note."""

from typing import Any

import pandas as pd

from satwidget.clinical import annotate
from satwidget.clinical.problems import Document, merge
from satwidget.review import Review
from satwidget.widgets.offsets import Offsets, Span

MOST_PROBLEMS = 300


def keyword_statuses(review: Review, id: str, keywords: list[Span]) -> list[str]:
    text = review.note(id).text or ""
    return [mention.status for mention in annotate(text, Offsets(text).for_python(keywords), terms=review.vocabulary)]


def problem_rows(review: Review, id: str) -> dict[str, Any]:
    annotation = review.best_annotation(id)
    offsets = Offsets(annotation.text)
    problems = merge([Document(id, annotation.text, annotation.mentions(review.vocabulary))])
    rows = [
        {
            "name": problem.problem + " (somebody else)" * (problem.experiencer == "other"),
            "status": problem.status,
            "onset": None if pd.isna(problem.onset_text) else problem.onset_text,
            "evidence": offsets.for_browser([(one.start, one.end) for one in problem.evidence]),
        }
        for problem in problems[:MOST_PROBLEMS]
    ]
    return {"rows": rows, "confirmed": annotation.confirmed}
