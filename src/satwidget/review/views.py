"""A review's widgets."""

from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from satwidget.review.review import Review
    from satwidget.widgets import Part, ReviewWidget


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

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        data, _metadata = self.workbench()._repr_mimebundle_() or ({}, {})
        return {**data, "text/plain": repr(self)}

    def _widget(self, part: "Part") -> "ReviewWidget":
        from satwidget.widgets import ReviewWidget

        review = cast("Review", self)
        if part in ("workbench", "pane"):
            # Here the progress bar has a cell to show in.
            review._offers.prepare()
        review._offers.watched_from = review._offers.watched_from or review.revision
        return ReviewWidget(review, part)
