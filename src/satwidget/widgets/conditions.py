"""What the pane is told about the conditions in a note."""

from dataclasses import dataclass

from satwidget.clinical import annotate
from satwidget.clinical.problems import Document, merge
from satwidget.clinical.scheme import SOMEBODY_ELSE
from satwidget.review.annotations.versions import Versions, vocabulary_of
from satwidget.widgets.offsets import Offsets, Span

MOST_PROBLEMS = 300


def keyword_statuses(versions: Versions, keywords: list[Span]) -> list[str]:
    """The status of the words in each span, by the rules."""
    spans, vocabulary = Offsets(versions.text).for_python(keywords), vocabulary_of(versions.settings)
    return [mention.status for mention in annotate(versions.text, spans, terms=vocabulary)]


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
    def of(cls, versions: Versions) -> "ProblemsView":
        annotation = versions.best()
        mentions = annotation.mentions(vocabulary_of(versions.settings))
        offsets = Offsets(annotation.text)
        rows = [
            ProblemRow(
                problem.problem + SOMEBODY_ELSE if problem.experiencer == "other" else problem.problem,
                problem.status,
                problem.onset_text,
                offsets.for_browser([(one.start, one.end) for one in problem.evidence]),
            )
            for problem in merge([Document(versions.id, annotation.text, mentions)])
        ]
        return cls(rows[:MOST_PROBLEMS], annotation.confirmed)
