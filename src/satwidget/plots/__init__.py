"""Small frames in, Altair charts out. Users' words go in as data, never as a field name or an expression."""

# ruff: noqa: E402
from satwidget._lazy import load_jsonschema

load_jsonschema()

from satwidget.plots.accuracy import cutoff_chart, intervals_chart, narrowing_chart
from satwidget.plots.agreement import agreement_chart
from satwidget.plots.backtest import backtest_chart
from satwidget.plots.curves import gain_chart, saturation_chart
from satwidget.plots.evaluation import evaluation_chart
from satwidget.plots.flow import flow_chart
from satwidget.plots.study import SIZE, fits_chart, heat_map_chart, ratios_chart, yield_chart
from satwidget.plots.style import Chart, specification
from satwidget.plots.timeline import timeline_chart

__all__ = [
    "SIZE",
    "Chart",
    "agreement_chart",
    "backtest_chart",
    "cutoff_chart",
    "evaluation_chart",
    "fits_chart",
    "flow_chart",
    "gain_chart",
    "heat_map_chart",
    "intervals_chart",
    "narrowing_chart",
    "ratios_chart",
    "saturation_chart",
    "specification",
    "timeline_chart",
    "yield_chart",
]
