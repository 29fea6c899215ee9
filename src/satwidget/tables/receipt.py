"""What became of each row of an import. It holds counts alone, so it is safe in a saved notebook."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True, repr=False)
class Receipt:
    """Every row below a header is kept, left out, or joined to the first line of its note."""

    #: "notes" or "labels".
    of: str
    kept: int
    joined: int
    #: Rows by the reason why they are left out.
    left_out: dict[str, int]
    #: Counts of what else you should know.
    remarks: dict[str, int]

    @property
    def rows(self) -> int:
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
