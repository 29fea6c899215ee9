"""What the pane is told about the conditions in a note."""

from dataclasses import dataclass

from satwidget.clinical import annotate
from satwidget.clinical.problems import Document, merge
from satwidget.clinical.scheme import SOMEBODY_ELSE
from satwidget.review import Review
from satwidget.widgets.offsets import Offsets, Span

MOST_PROBLEMS = 300


def keyword_statuses(review: Review, id: str, keywords: list[Span]) -> list[str]:
    text = review.note(id).text or ""
    return [mention.status for mention in annotate(text, Offsets(text).for_python(keywords), terms=review.vocabulary)]


@dataclass(frozen=True, repr=False)
class ProblemRow:
    name: str
    status: str
    onset: str | None
    evidence: list[Span]


@dataclass(frozen=True)
class ProblemsView:
    rows: list[ProblemRow]
    confirmed: bool

    @classmethod
    def of(cls, review: Review, id: str) -> "ProblemsView":
        annotation = review.best_annotation(id)
        offsets = Offsets(annotation.text)
        rows = [
            ProblemRow(
                problem.problem + SOMEBODY_ELSE * (problem.experiencer == "other"),
                problem.status,
                problem.onset_text,
                offsets.for_browser([(one.start, one.end) for one in problem.evidence]),
            )
            for problem in merge([Document(id, annotation.text, annotation.mentions(review.vocabulary))])
        ]
        return cls(rows[:MOST_PROBLEMS], annotation.confirmed)
