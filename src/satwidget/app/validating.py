"""What the form says of a validation."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from satwidget._checks import typed_number
from satwidget.app.reading import Reading
from satwidget.errors import Advice, SatwidgetError
from satwidget.review.intake.predictions import Predictions
from satwidget.widgets.sample_messages import GoalDraft


@dataclass(frozen=True)
class ValidationDraft:
    #: The columns with the algorithms' flags or scores.
    predicted: list[str]
    cutoff: str
    goal: GoalDraft

    @classmethod
    def from_page(cls, sent: dict[str, Any]) -> "ValidationDraft":
        return cls(sent["predicted"], sent["cutoff"], GoalDraft(**sent["goal"]))

    def predictions(self, notes: Path, reading: Reading) -> Predictions:
        if not self.predicted:
            raise SatwidgetError("A column has to say what the algorithm flagged.", Advice("predicted", ""))
        if reading.mode == "patients":
            raise SatwidgetError(
                "A validation needs the truth about each patient that it draws, so “Find patients” does not suit it. "
                "Choose “Each patient's whole chart”."
            )
        cutoff = typed_number(self.cutoff, "Cut-off") if self.cutoff.strip() else None
        return Predictions.of(notes, {name: name for name in self.predicted}, cutoff, goal=asdict(self.goal.goal()))
