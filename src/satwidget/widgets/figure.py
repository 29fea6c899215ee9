"""A finished chart."""

from typing import Any

from satwidget.plots import Chart, specification
from satwidget.widgets.channel import Channel


class Figure(Channel):
    """Draws `chart`, an Altair chart, with the bundled Vega. Altair's own renderer would load it from a CDN."""

    def __init__(self, chart: Chart) -> None:
        super().__init__("figure")
        self.chart = chart

    def answer_figure(self) -> dict[str, Any]:
        return specification(self.chart)
