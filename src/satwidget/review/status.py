"""Where a review stands, in numbers and in words."""

import math
from dataclasses import dataclass
from typing import Literal

from satwidget.review.scope import describe
from satwidget.review.settings import Settings

Verdict = Literal["continue", "likely", "confirmed"]


@dataclass(frozen=True)
class Status:
    """Counts are of records: groups, if the review has them, or else notes."""

    state: Verdict
    #: True only when the state is "confirmed".
    stop: bool
    reviewed: int
    found: int
    deferred: int
    total: int
    target: float
    confidence: float
    recall_estimate: float
    #: The central 90% interval of the forecast.
    recall_interval: tuple[float, float]
    recall_bound: float
    #: The state in plain words, with its denominator.
    message: str
    #: What qualifies the message: deferred records, and where a "likely" comes from.
    remarks: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join([self.message, self.figures, *self.remarks])

    @property
    def figures(self) -> str:
        """The counts, the forecast and the bound, in a line."""
        line = f"{self.reviewed:,} read, {self.found:,} positive."
        if not self.found:
            return line
        low, high = self.recall_interval
        return (
            f"{line} Recall: about {_down(self.recall_estimate)} "
            f"({_down(low)} to {_down(high)}) by the forecast, at least {_down(self.recall_bound)} by the bound."
        )


def message_for(state: Verdict, target: float, found: int, settings: Settings) -> str:
    positives = f"the positive {settings.unit} among these {settings.total:,}"
    confidence = f"({_percent(settings.confidence)} confidence)"
    if state == "confirmed" and not found:
        message = f"Confirmed: none of these {settings.total:,} {settings.unit} is positive {confidence}."
    elif state == "confirmed":
        message = f"Confirmed: at least {_percent(target)} of {positives} are found {confidence}."
    elif state == "likely":
        message = f"Likely reached: {_percent(target)} of {positives} are probably found. Read on to be sure."
    else:
        message = f"Keep reading: the target is to find {_percent(target)} of {positives}."
    if not settings.scope:
        return message
    left_out = f"{settings.records_left_out:,} {settings.unit}"
    if "group" in settings.columns:
        left_out += f" ({settings.notes_left_out:,} notes)"
    return f"{message} The scope ({describe(settings.scope)}) leaves out {left_out}."


def _percent(share: float) -> str:
    return f"{100 * share:.8g}%"


def _down(share: float) -> str:
    """Rounded down, so that 79.6% never reads as a target of 80% met."""
    return f"{math.floor(100 * share + 1e-9)}%"
