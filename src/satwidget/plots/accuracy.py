"""The plots of a validation. Their rows have an `estimate` with its `low` and `high` end."""

import altair as alt
import pandas as pd

from satwidget.plots.curves import Rows
from satwidget.plots.style import BLUE, DASHES, GREY, ORANGE, PALETTE

_CURVES = ["PPV", "Sensitivity"]
_SHARES = alt.Axis(format="%", tickCount=4)


def narrowing_chart(rows: Rows) -> alt.LayerChart:
    """The PPV and the sensitivity of each `name`, by the number `read`."""
    axis, scale = alt.Axis(format=",d", tickMinStep=1, tickCount=4), alt.Scale(domain=alt.DomainUnionWith([0, 20]))
    return alt.LayerChart(layer=_bands(rows, alt.X("read:Q", title="Records read", axis=axis, scale=scale)))


def cutoff_chart(rows: Rows, cutoff: float | None = None) -> alt.LayerChart:
    """The same by `cutoff`. A live plot lays the line of the cut-off over it in the browser."""
    x = alt.X("cutoff:Q", title="Cut-off", scale=alt.Scale(zero=False, nice=False), axis=alt.Axis(tickCount=5))
    layers = _bands(rows, x)
    if cutoff is not None:
        layers.append(alt.Chart(pd.DataFrame({"cutoff": [cutoff]})).mark_rule(color=GREY, strokeWidth=2).encode(x=x))
    return alt.LayerChart(layer=layers)


def intervals_chart(rows: pd.DataFrame) -> alt.LayerChart:
    """A line for each measure's `name` and `algorithm`, in the order of the rows."""
    algorithms = list(dict.fromkeys(rows["algorithm"]))
    legend = alt.Legend(title=None, orient="top") if len(algorithms) > 1 else None
    base = alt.Chart(rows).encode(
        y=alt.Y("name:N", title=None, sort=list(dict.fromkeys(rows["name"])), scale=alt.Scale(paddingInner=0.45)),
        yOffset=alt.YOffset("algorithm:N", sort=algorithms),
        color=alt.Color("algorithm:N", scale=alt.Scale(domain=algorithms, range=PALETTE), legend=legend),
    )
    x = alt.X("low:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=5))
    shape = alt.Shape("algorithm:N", scale=alt.Scale(domain=algorithms), legend=legend)
    points = base.mark_point(filled=True, opacity=1, size=55).encode(x="estimate:Q", shape=shape)
    return alt.LayerChart(layer=[base.mark_rule(strokeWidth=2).encode(x=x, x2="high:Q"), points])


def _bands(rows: Rows, x: alt.X) -> list[alt.Chart]:
    legend = alt.Legend(title=None, orient="top", offset=4, symbolType="stroke", symbolSize=300, symbolOpacity=1)
    colour = alt.Color("name:N", scale=alt.Scale(domain=_CURVES, range=[BLUE, ORANGE]), legend=legend)
    dash = alt.StrokeDash("name:N", scale=alt.Scale(domain=_CURVES, range=DASHES), legend=legend)
    base = alt.Chart(rows).encode(x=x, color=colour)

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=_SHARES)

    return [
        base.mark_area(opacity=0.18, aria=False).encode(y=y("low"), y2="high:Q"),
        base.mark_line(strokeWidth=2, aria=False).encode(y=y("estimate"), strokeDash=dash),
    ]
