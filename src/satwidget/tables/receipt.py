"""What became of each row of an import. It holds counts alone, so it is safe in a saved notebook."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True, repr=False)
class Receipt:
    """What became of each row of an import.

    Every row below a header is kept, left out, or joined to the first line of its note. A receipt holds only counts,
    so it is safe in a saved notebook.

    Attributes
    ----------
    of : str
        What was imported: "notes", "labels", "scores" or "answers".
    kept : int
        How many of them were kept.
    joined : int
        The rows that were further lines of a note, and were joined to it.
    left_out : dict of str to int
        For each reason, the rows that were left out for it.
    remarks : dict of str to int
        Counts of what else you should know, such as notes without a date.

    Examples
    --------
    >>> import pandas as pd
    >>> import satwidget as sw
    >>> notes = sw.read_notes(pd.DataFrame({"id": [1, 2, 2], "text": ["Seizure.", "Cough.", "Cough."]}))
    >>> sw.Receipt(**notes.attrs["receipt"])
    3  rows read
    2  notes kept
    1  left out: an exact repeat of an earlier row
    """

    of: str
    kept: int
    joined: int
    left_out: dict[str, int]
    remarks: dict[str, int]

    @property
    def rows(self) -> int:
        """The number of rows read: those kept, joined and left out."""
        return self.kept + self.joined + sum(self.left_out.values())

    def __repr__(self) -> str:
        lines = [(self.rows, "rows read"), (self.kept, f"{self.of} kept")]
        lines += [(self.joined, "further lines joined to their notes")] if self.joined else []
        lines += [(count, f"left out: {reason}") for reason, count in self.left_out.items()]
        lines += [(count, remark) for remark, count in self.remarks.items()]
        width = len(f"{max(lines)[0]:,}")
        return "\n".join(f"{count:>{width},}  {words}" for count, words in lines)


@dataclass
class Counts:
    """A receipt in the making."""

    left_out: Counter[str] = field(default_factory=Counter)
    remarks: Counter[str] = field(default_factory=Counter)
    joined: int = 0

    def receipt(self, of: str, kept: int) -> Receipt:
        left_out, remarks = (
            {words: int(n) for words, n in part.items() if n} for part in (self.left_out, self.remarks)
        )
        return Receipt(of, int(kept), int(self.joined), left_out, remarks)
