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
    #: As typed, by column.
    cutoffs: dict[str, str]
    goal: GoalDraft

    @classmethod
    def from_page(cls, sent: dict[str, Any]) -> "ValidationDraft":
        return cls(sent["predicted"], sent["cutoffs"], GoalDraft(**sent["goal"]))

    def predictions(self, notes: Path, reading: Reading) -> Predictions:
        if not self.predicted:
            raise SatwidgetError("A column has to say what the algorithm flagged.", Advice("predicted", ""))
        if reading.mode == "patients":
            raise SatwidgetError(
                "A validation needs the truth about each patient that it draws, so “Find patients” does not suit it. "
                "Choose “Each patient's whole chart”."
            )
        typed = {name: self.cutoffs.get(name, "").strip() for name in self.predicted}
        cutoff = {name: typed_number(words, f"Cut-off for {name}") for name, words in typed.items() if words}
        return Predictions.of(notes, {name: name for name in self.predicted}, cutoff, goal=asdict(self.goal.goal()))
