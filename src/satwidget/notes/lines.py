"""Notes that come as numbered lines, in any order and perhaps in several versions, as Epic Clarity keeps them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from satwidget.notes.scan import TOO_LONG, Piece, Scan
from satwidget.tables.cells import Texts
from satwidget.tables.table import LONGEST_NOTE


class Lines:
    """Notes that an export has split into lines or versions, put together again.

    It is made from a first `scan`, and that scan's `rows` with their checksums. A note takes its first row's position.
    """

    def __init__(self, scan: Scan, rows: pd.DataFrame) -> None:
        self._scan = scan
        self._note_of = np.full(rows.index[-1] + 1, -1)
        self._line_of = np.zeros(len(self._note_of))
        first = rows.index.to_series().groupby(rows["id"]).transform("first")
        rows = self._latest_versions(rows)
        in_lines = "line" in rows and rows["id"].duplicated().any()
        rows = rows.assign(line=self._numbers(rows, "line") if in_lines else 1.0).drop(
            columns=["version", "contact"], errors="ignore"
        )
        rows = scan.without_repeats(rows, ["id", "line"], "id and line", "Remove one, or name another column with id=.")
        self._note_of[rows.index], self._line_of[rows.index] = first[rows.index], rows["line"]

        notes = rows.groupby(self._note_of[rows.index])
        for role in {"group", "patient"} & set(rows):
            if (differs := (rows[role] != notes[role].transform("first")).fillna(False)).any():
                problem = "differs from an earlier line of the same note. Check the join that made the export."
                raise scan.refusal(rows.index[differs][0], role, problem)
        #: A row for each note, without its text.
        self.notes = notes.first().drop(columns=["line", "checksum"])
        if "score" in rows:
            self.notes["score"] = notes["score"].max()
            scan.counts.remarks["whose lines differ in score, and take the highest"] += int(
                (notes["score"].min() < self.notes["score"]).sum()
            )
        self._sizes = dict(zip(self.notes.index.tolist(), notes.size().tolist(), strict=True))
        scan.counts.joined += len(rows) - len(self.notes)
        scan.counts.remarks["with a line missing"] += int((notes["line"].max() > notes.size()).sum())

    def join(self, pieces: Iterable[Piece]) -> Iterator[tuple[NDArray[np.int64], Texts, Piece]]:
        """The whole notes' positions and texts, from a second scan. Only notes that still lack a line are held."""
        waiting: defaultdict[int, list[tuple[float, str]]] = defaultdict(list)
        for piece in pieces:
            span, whole = slice(piece.start, piece.start + len(piece.texts)), {}
            # Rows below the last note are footers.
            for note, line, text in zip(
                self._note_of[span].tolist(), self._line_of[span].tolist(), piece.texts.to_pylist(), strict=False
            ):
                if note < 0:
                    continue
                waiting[note].append((line, text or ""))
                if len(waiting[note]) == self._sizes[note]:
                    whole[note] = "".join(text for _, text in sorted(waiting.pop(note))) or None
                    if len(whole[note] or "") > LONGEST_NOTE:
                        raise self._scan.refusal(note, "text", f"starts a note that {TOO_LONG}")
            yield np.array(list(whole), dtype=np.int64), pa.array(whole.values(), pa.large_string()), piece

    def _latest_versions(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows of each note's last version: by its contact's date if there is one, else by its serial number."""
        count = len(rows)
        for role in ("contact", "version"):
            if role in rows and (rows.groupby("id")[role].nunique() > 1).any():
                order = self._numbers(rows, role, blank=-1)
                rows = rows[order == order.groupby(rows["id"]).transform("max")]
        self._scan.counts.left_out["an earlier version of a note"] += count - len(rows)
        return rows

    def _numbers(self, rows: pd.DataFrame, role: str, blank: float = np.nan) -> "pd.Series[float]":
        written = rows[role].mask(rows[role].str.casefold().isin(["", "null"])).str.replace(",", ".")
        numbers = pd.to_numeric(written, errors="coerce").astype("float64").mask(written.isna(), blank)
        # A note without text has no line either, after an outer join.
        numbers = numbers.mask(written.isna() & (rows["checksum"] == 0), 0)
        if numbers.isna().any():
            raise self._scan.refusal(rows.index[numbers.isna()][0], role, "is not a number. Correct the cell.")
        return numbers
