"""What `ranker=`, `embeddings=` and `examples=` mean for a review."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.review.known import known_records
from satwidget.review.settings import Settings
from satwidget.store import Transaction


@dataclass(frozen=True)
class Ranker:
    """What the user gave when opening the review. A trained ranker gives scores, and any other learns."""

    trained: Any = None
    learning: Any = None
    #: "" turns them off, and None leaves them as they are.
    embeddings: str | None = None

    @classmethod
    def of(cls, ranker: Any, embeddings: Any) -> "Ranker":
        if ranker is None and embeddings is None:
            return cls()
        from satwidget.ranking import estimators, load
        from satwidget.ranking.embeddings import check_embeddings

        model = None if embeddings is None else check_embeddings(embeddings)
        if ranker is not None:
            ranker = load(ranker) if isinstance(ranker, str | os.PathLike) else estimators.check_estimator(ranker)
        is_trained = ranker is not None and estimators.is_trained(ranker)
        return cls(ranker, None, model) if is_trained else cls(None, ranker, model)

    def arguments(self, learn: bool | None) -> dict[str, Any]:
        """The settings that follow from it. Only our own ranker can be stored: others would need pickle."""
        given: dict[str, Any] = {} if self.embeddings is None else {"embeddings": self.embeddings}
        if self.learning is not None or self.embeddings:
            if learn is False:
                raise SatwidgetError("Embeddings, or a ranker that is untrained, are for learning. Leave learn= out.")
            given["learn"] = True
        if self.trained is not None:
            is_ours = hasattr(self.trained, "terms_")
            given["ranker"] = self.trained.to_dict() if is_ours else {"name": type(self.trained).__name__}
        return given

    def score(self, transaction: Transaction, settings: Settings, notes: pd.DataFrame) -> pd.DataFrame:
        """`notes`, whose texts are stored, with the scores of the review's trained ranker if it has one."""
        if settings.ranker is None:
            return notes
        from satwidget.ranking import SvmRanker, estimators

        trained = SvmRanker.from_dict(settings.ranker) if settings.has_svm else self.trained
        if trained is None:
            raise SatwidgetError("This review was scored by your own ranker. Open it with that ranker= to add notes.")
        with progress("Scoring notes") as advance:

            def texts() -> Any:
                for start in range(0, len(notes), 500):
                    yield from transaction.texts_at(notes.index[start : start + 500].tolist())
                    advance(start / len(notes))

            scores = estimators.text_scores(trained, texts())
        return notes.assign(score=np.where(notes["checksum"] == 0, np.nan, scores))


def check_ranking(transaction: Transaction, settings: Settings) -> None:
    """Refuses settings that do not go together, or that name notes which the review lacks."""
    known = known_records(transaction, settings.known)
    if settings.reference is not None and not settings.scored:
        raise SatwidgetError("A reference predicts from scores, and these notes have none. Name them with score=.")
    if settings.reference is not None and settings.learn:
        raise SatwidgetError("A reference predicts along the scores' order, which a learner leaves. Use only one.")
    if (settings.learn or settings.ranker) and not transaction.has_text():
        raise SatwidgetError("A ranker needs the text of the notes, and these have none. Name it with text=.")
    if settings.examples and settings.learn:
        records = [record for _, record in transaction.records_of("id", settings.examples) if record is not None]
        if missing := len(settings.examples) - len(records):
            raise SatwidgetError(f"{missing:,} of the examples are not ids of notes in this review's scope.")
        if np.isin(records, known).any():
            raise SatwidgetError("A known case proves nothing once the ranker has seen it. Take it out of examples=.")
