"""What the method packages need of a review, declared here so that they can take one without importing it."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class LabelledNotes(ABC):
    """Notes and the labels that they have been given. `Review` is one."""

    @abstractmethod
    def to_frame(self) -> "pd.DataFrame":
        """A row for every note, read or not, with its `score`, `rank`, `label`, `positive` and `source`."""

    @abstractmethod
    def manual_labels(self) -> "pd.DataFrame":
        """A row for each note that a person labelled, with its `text`, `positive`, `patient` and `group`."""
