"""The measures of several ways to rank patients."""

import altair as alt
import pandas as pd

from satwidget.plots.style import BLUE, ORANGE


def evaluation_chart(rows: pd.DataFrame) -> alt.FacetChart:
    """A bar for each method's mean and a dot for each trial, by measure. `rows` has measure, method, trial, value."""
    base = alt.Chart().encode(y=alt.Y("method:N", title=None, sort=None))
    scale, axis = alt.Scale(domain=[0, 1]), alt.Axis(values=[0, 0.5, 1], format="~g")
    means = base.mark_bar(color=BLUE, opacity=0.6, aria=False).encode(
        x=alt.X("mean(value):Q", title=None, scale=scale, axis=axis),
        tooltip=["method:N", alt.Tooltip("mean(value):Q", title="Mean", format=".3f")],
    )
    trials = base.mark_circle(color=ORANGE, size=22, opacity=0.9, aria=False).encode(
        x="value:Q", tooltip=["trial:N", alt.Tooltip("value:Q", format=".3f")]
    )
    chart: alt.FacetChart = alt.LayerChart(layer=[means, trials], data=rows, width=115, height=alt.Step(22)).facet(
        column=alt.Column("measure:N", title=None, sort=None)
    )
    return chart
