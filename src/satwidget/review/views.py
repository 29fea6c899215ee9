"""A review's widgets."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from satwidget.clinical import annotate

if TYPE_CHECKING:
    from satwidget.review.review import Review
    from satwidget.widgets import Annotator, Part, ReviewWidget


class Views:
    """The display methods of `Review`. Each part can stand alone in any ipywidgets layout, and they stay linked."""

    def workbench(self) -> "ReviewWidget":
        """All the parts together."""
        return self._widget("workbench")

    def pane(self) -> "ReviewWidget":
        return self._widget("pane")

    def threshold(self) -> "ReviewWidget":
        return self._widget("threshold")

    def gain(self) -> "ReviewWidget":
        return self._widget("gain")

    def saturation(self) -> "ReviewWidget":
        return self._widget("saturation")

    def status_bar(self) -> "ReviewWidget":
        return self._widget("status")

    def evidence_panel(self) -> "ReviewWidget":
        return self._widget("evidence")

    def plan_panel(self) -> "ReviewWidget":
        return self._widget("plan")

    def backtest_panel(self) -> "ReviewWidget":
        return self._widget("backtest")

    def team_panel(self) -> "ReviewWidget":
        return self._widget("team")

    def adjudication(self) -> "ReviewWidget":
        """The disputed notes one by one, each with both labels and comments."""
        return self._widget("adjudication")

    def annotator(self, ids: Iterable[Any] | None = None, *, suggest: bool = True, ruling: bool = False) -> "Annotator":
        """Correct the conditions in the notes with these `ids`, or else in the top notes of the first 1,000 records.

        Without `suggest`, only the conditions are marked, with default attributes. With `ruling`, it shows the notes
        that annotators have finished differently, to adjudicate.
        """
        from satwidget.widgets import Annotator

        review = cast("Review", self)
        if ids is None and ruling:
            ids = review.annotation_disputes()
        elif ids is None:
            with review._journal.transaction() as transaction:
                ids = [transaction.top_note(record).id for record in range(min(review.settings.total, 1000))]
        listed = list(dict.fromkeys(map(str, [ids] if isinstance(ids, str) else ids)))
        return Annotator(review, listed, ruling=ruling, suggest=suggest)

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        data, _metadata = self.workbench()._repr_mimebundle_() or ({}, {})
        return {**data, "text/plain": repr(self)}

    def _widget(self, part: "Part") -> "ReviewWidget":
        from satwidget.widgets import ReviewWidget

        review = cast("Review", self)
        if part in ("workbench", "pane"):
            # Here the progress bar has a cell to show in.
            review._offers.prepare()
            if review.settings.keywords:
                # The vocabulary takes a second to load, for which no key should wait.
                annotate("", terms=review.vocabulary)
        review._offers.watched_from = review._offers.watched_from or review.revision
        return ReviewWidget(review, part)
