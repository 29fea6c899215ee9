"""Agreement over time, on the table of `Agreement.over_time`."""

import altair as alt

from satwidget.plots.curves import Rows
from satwidget.plots.style import BLUE, ORANGE, lines


def agreement_chart(rows: Rows) -> alt.LayerChart:
    base = alt.Chart(rows)
    x = alt.X("until:Q", title="Records labelled twice", axis=alt.Axis(format=",d", tickMinStep=1, tickCount=4))

    def y(field: str) -> alt.Y:
        scale = alt.Scale(domain=alt.DomainUnionWith([0, 1]))
        return alt.Y(f"{field}:Q", title="Agreement", scale=scale, axis=alt.Axis(tickCount=4))

    series = [("kappa", "Kappa, with 95% interval", BLUE), ("same", "Share alike", ORANGE)]
    return alt.LayerChart(
        layer=[
            base.mark_rule(color=BLUE, aria=False).encode(x=x, y=y("low"), y2="high:Q"),
            base.mark_circle(color=BLUE, opacity=1, aria=False).encode(x=x, y=y("kappa")),
            lines(base, series).encode(x=x, y=y("value")),
        ]
    )
