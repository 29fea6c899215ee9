"""A problem list along time."""

import altair as alt
import pandas as pd

from satwidget.plots.style import BLUE, GREY, ORANGE, PALETTE

#: For each status, a colour and a shape.
_LOOKS = {
    "active": (ORANGE, "circle"),
    "inactive": (BLUE, "square"),
    "proposed": (PALETTE[3], "diamond"),
    "resolved": (PALETTE[2], "triangle-down"),
    "negated": (GREY, "M-1,-0.3H1V0.3H-1Z"),
    "other": (GREY, "triangle-right"),
}


def timeline_chart(mentions: pd.DataFrame, spans: pd.DataFrame, *, dated: bool) -> alt.LayerChart:
    """A line for each problem, with a mark for each mention.

    `mentions` has problem, at, status and sentence. `spans` has problem, start and end, in the order to show.
    """
    y = alt.Y("problem:N", title=None, sort=None, axis=alt.Axis(labelLimit=260, grid=True, ticks=False, labelPadding=8))

    def x(field: str) -> alt.X:
        if dated:
            return alt.X(f"{field}:T", title=None, scale=alt.Scale(type="utc", padding=16), axis=alt.Axis(tickCount=6))
        axis = alt.Axis(format="d", tickMinStep=1)
        return alt.X(f"{field}:Q", title="Note", scale=alt.Scale(zero=False, nice=False, padding=16), axis=axis)

    colours, shapes = (alt.Scale(domain=list(_LOOKS), range=list(look)) for look in zip(*_LOOKS.values(), strict=True))
    legend = alt.Legend(title=None, orient="top")
    points = alt.Chart(mentions).mark_point(filled=True, size=110, opacity=1, aria=False)
    layers = [
        alt.Chart(spans).mark_rule(color=GREY, strokeWidth=2, aria=False).encode(x=x("start"), x2="end", y=y),
        points.encode(
            x=x("at"),
            y=y,
            color=alt.Color("status:N", scale=colours, legend=legend),
            shape=alt.Shape("status:N", scale=shapes, legend=legend),
            tooltip=["status:N", "sentence:N"],
        ),
    ]
    return alt.LayerChart(layer=layers, width=520, height=alt.Step(22))
