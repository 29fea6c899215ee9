"""When to stop reading: a proof of recall that holds at every look, a forecast, and what each will cost."""

from satwidget.stopping.backtesting import backtest
from satwidget.stopping.bound import Bound, recall_bound
from satwidget.stopping.forecasting import Forecast, forecast
from satwidget.stopping.known import known_needed
from satwidget.stopping.planning import Plan, plan
from satwidget.stopping.rules import first_stop
from satwidget.stopping.simulation import simulate

__all__ = [
    "Bound",
    "Forecast",
    "Plan",
    "backtest",
    "first_stop",
    "forecast",
    "known_needed",
    "plan",
    "recall_bound",
    "simulate",
]
