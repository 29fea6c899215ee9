"""When to stop reading: a bound on recall that holds at every look, and a forecast."""

from satwidget.stopping.bound import Bound, recall_bound
from satwidget.stopping.forecasting import Forecast, forecast
from satwidget.stopping.rules import first_stop

__all__ = ["Bound", "Forecast", "first_stop", "forecast", "recall_bound"]
