"""Embedding a review's notes in the background: the labelled first, and then the others as the learner ranks them."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Thread, current_thread
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from satwidget._cores import cores
from satwidget._files import advice_for
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.ranking.embeddings import Embeddings
from satwidget.ranking.encoder import Encoder
from satwidget.ranking.learner import Ranking
from satwidget.ranking.packing import Floats, Rows, TextsAt
from satwidget.review.queue.embedding_files import EmbeddingFiles

#: After so many notes a thread, the order is looked at again.
NOTES_AT_ONCE = 16
SAVE_SECONDS = 60
#: The first note gets to the screen before the model is loaded.
SETTLE_SECONDS = 0.3
#: Stored embeddings that load within this time count for the first note.
_SECONDS_TO_LOAD = 0.2
_SECONDS_TO_RANK = 30
_SECONDS_TO_STOP = 10


class Priorities(NamedTuple):
    """The learner's latest word on which notes matter."""

    labelled: Rows
    ranking: Ranking
    unread: NDArray[np.bool_]


class Embedder:
    """Its thread never touches the log. `tie_ranks` has a number for each note."""

    def __init__(
        self, model: str, files: EmbeddingFiles, texts: TextsAt, tie_ranks: NDArray[np.int64], *, may_download: bool
    ) -> None:
        self.embeddings = Embeddings(len(tie_ranks))
        self._model, self._may_download, self._files, self._texts = model, may_download, files, texts
        self._tie_ranks = tie_ranks
        # The other half of the cores is left to the reviewer.
        self._threads = max(cores() // 2, 1)
        self._wanted: Priorities | None = None
        self._unsaved: list[tuple[Rows, Floats]] = []
        self._loaded, self._ranked, self._stop = Event(), Event(), Event()
        self._thread: Thread | None = None
        self._fault = self._unsaved_remark = ""

    def start(self, on_more: Callable[[bool], object]) -> None:
        """`on_more` is called whenever there are more embeddings, with whether those are the last."""
        self._thread = Thread(target=self._run, args=[on_more], name="satwidget embedder", daemon=True)
        self._thread.start()
        self._loaded.wait(_SECONDS_TO_LOAD)

    def follow(self, wanted: Priorities) -> None:
        self._wanted = wanted
        self._ranked.set()

    def stop(self) -> None:
        """Returns once what was embedded is saved, or after some seconds if the model is still being fetched."""
        self._stop.set()
        self._ranked.set()
        if self._thread and self._thread is not current_thread():
            self._thread.join(_SECONDS_TO_STOP)

    def wait(self, notes: int | None) -> None:
        """Until so many have been embedded, or all."""
        first, wanted = self._count(), min(len(self._tie_ranks), len(self._tie_ranks) if notes is None else notes)
        with progress("Embedding notes") as advance:
            while self._thread and self._thread.is_alive() and (notes is None or self._count() < wanted):
                advance((self._count() - first) / max(wanted - first, 1))
                self._thread.join(0.1)
        if self._fault:
            raise SatwidgetError(self._fault)

    @property
    def remark(self) -> str:
        """For the status. It is empty once all is well and done."""
        count, total = self._count(), len(self._tie_ranks)
        if self._fault:
            return f"Embedding has stopped at {count:,} of {total:,} notes. {self._fault}"
        under_way = f"Embedding the notes, best first: {count:,} of {total:,} so far." if count < total else ""
        return f"{under_way} {self._unsaved_remark}".strip()

    def _count(self) -> int:
        return int(np.count_nonzero(self.embeddings.has))

    def _run(self, on_more: Callable[[bool], object]) -> None:
        try:
            self._take_up_stored()
            self._loaded.set()
            # Without a ranking, as when the user's own classifier fails, the notes go in their own order.
            self._ranked.wait(_SECONDS_TO_RANK)
            if self.embeddings.has.any():
                on_more(True)
            if not self.embeddings.has.all() and not self._stop.wait(SETTLE_SECONDS):
                self._embed_all(Encoder(self._model, may_download=self._may_download), on_more)
        except Exception as error:  # No cell would see it here, so the status has to.
            self._fault = str(error) if isinstance(error, SatwidgetError) else f"It met a {type(error).__name__}."

    def _embed_all(self, encoder: Encoder, on_more: Callable[[bool], object]) -> None:
        if self.embeddings.width not in (None, encoder.width):
            raise SatwidgetError(f"The model has changed. Delete {self._files.store.features}, and open the review.")
        saved_at = time.monotonic()
        try:
            with ThreadPoolExecutor(self._threads) as pool:
                while len(rows := self._next_rows()) and not self._stop.is_set():
                    made = pool.map(lambda text: None if self._stop.is_set() else encoder(text), self._texts(rows))
                    self._keep(rows, list(made))
                    if time.monotonic() > saved_at + SAVE_SECONDS:
                        self._save()
                        self._take_up_stored()
                        saved_at = time.monotonic()
                    on_more(bool(self.embeddings.has.all()))
        finally:
            self._save()

    def _next_rows(self) -> Rows:
        lacking, count = ~self.embeddings.has, self._threads * NOTES_AT_ONCE
        if (wanted := self._wanted) is not None:
            if len(labelled := wanted.labelled[lacking[wanted.labelled]]):
                return labelled[:count]
            if len(best := wanted.ranking.best(count, wanted.unread & lacking, self._tie_ranks)):
                return best
        return np.flatnonzero(lacking)[:count]

    def _keep(self, rows: Rows, vectors: list[Floats | None]) -> None:
        if made := [vector for vector in vectors if vector is not None]:
            self._unsaved.append((rows[[vector is not None for vector in vectors]], np.array(made)))
            self.embeddings.add(*self._unsaved[-1])

    def _take_up_stored(self) -> None:
        for rows, vectors in self._files.unseen():
            if self.embeddings.width in (None, vectors.shape[1]):
                self.embeddings.add(rows, vectors)

    def _save(self) -> None:
        if not self._unsaved:
            return
        (rows, vectors), self._unsaved = map(np.concatenate, zip(*self._unsaved, strict=True)), []
        try:
            self._files.add(rows, vectors)
        except OSError as error:
            self._unsaved_remark = (
                f"The embeddings last only until you close this review. They could not be written to "
                f"{self._files.store.features}, as {advice_for(error)}."
            )
