"""Small frames in, Altair charts out. Users' words go in as data, never as a field name or an expression."""

from satwidget.charts.backtest import backtest_chart
from satwidget.charts.curves import gain_chart, saturation_chart
from satwidget.charts.study import SIZE, fits_chart, heat_map_chart, ratios_chart, yield_chart

__all__ = [
    "SIZE",
    "backtest_chart",
    "fits_chart",
    "gain_chart",
    "heat_map_chart",
    "ratios_chart",
    "saturation_chart",
    "yield_chart",
]
