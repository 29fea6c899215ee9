"""What `ranker=` and `embeddings=` mean for a review."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satwidget.errors import Advice, SatwidgetError
from satwidget.review.log.settings import Settings, thawed


@dataclass(frozen=True)
class Ranker:
    """What the user gave when opening the review. A trained ranker gives scores, and any other learns.

    Most reviews have neither, so `ranking`, which is slow to load, is imported where it is used.
    """

    trained: Any = None
    learning: Any = None
    #: "" turns them off, and None leaves them as they are.
    embeddings: str | None = None

    @classmethod
    def of(cls, ranker: Any, embeddings: Any) -> "Ranker":
        if ranker is None and embeddings is None:
            return cls()
        from satwidget.ranking import estimators, load
        from satwidget.ranking.encoder import check_embeddings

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
            from satwidget.ranking import SvmRanker

            is_ours = isinstance(self.trained, SvmRanker)
            given["ranker"] = self.trained.to_dict() if is_ours else {"name": type(self.trained).__name__}
        return given

    def check_model(self, stored: str = "") -> None:
        """Fetches a model that is new to the review, so that a mistyped name is refused and never stored."""
        if self.embeddings and self.embeddings != stored:
            from satwidget.ranking.encoder import check_at_hand

            check_at_hand(self.embeddings)

    def scores(self, settings: Settings, texts: Iterable[str | None]) -> NDArray[np.float64]:
        """What the trained ranker of a review with these settings gives the texts."""
        from satwidget.ranking import SvmRanker, estimators

        trained = self.trained if settings.order.svm is None else SvmRanker.from_dict(thawed(settings.order.svm))
        if trained is None:
            raise SatwidgetError(
                "This review was scored by your own ranker.",
                Advice("ranker", "Open it with that ranker= to add notes."),
            )
        return estimators.text_scores(trained, texts)
