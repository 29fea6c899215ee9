"""The two plots of a review, drawn from the tables of its curves."""

import altair as alt
import pandas as pd

from satwidget.plots.style import BLUE, GREEN, GREY, ORANGE, lines, pointer

Rows = pd.DataFrame | alt.NamedData


def gain_chart(rows: Rows, *, precision: bool = False) -> alt.LayerChart:
    """Positives found by the k-th record read, or precision among the first k, against a random order."""
    field = "precision" if precision else "found"
    base = alt.Chart(rows)
    whole_numbers = alt.Axis(format=",d", tickMinStep=1, tickCount=4)
    # Wide enough to look like a plot before the first label.
    from_zero = alt.Scale(domain=alt.DomainUnionWith([0, 10]), nice=True)
    x = alt.X("read:Q", title="Records read", axis=whole_numbers, scale=from_zero)
    if precision:
        title, axis, scale = "Precision so far", alt.Axis(format="%", tickCount=4), alt.Scale(domain=[0, 1])
    else:
        title, axis, scale = "Positives found", whole_numbers, from_zero
    series = [(field, "This review", BLUE), (f"random_{field}", "Random order (estimated)", GREY)]
    tooltips = [
        alt.Tooltip("read:Q", title="Records read", format=","),
        alt.Tooltip("found:Q", title="Positives found", format=","),
        alt.Tooltip("precision:Q", title="Precision", format=".1%"),
        alt.Tooltip("outcome:N", title="This record"),
    ]
    latest = base.transform_window(last="rank()", sort=[alt.SortField("read", "descending")])
    return alt.LayerChart(
        layer=[
            lines(base, series).encode(x=x, y=alt.Y("value:Q", title=title, axis=axis, scale=scale)),
            latest.transform_filter("datum.last == 1")
            .mark_circle(color=BLUE, opacity=1, aria=False)
            .encode(x=x, y=f"{field}:Q"),
            pointer(base.transform_calculate(outcome="datum.positive ? 'positive' : 'negative'"), x, tooltips),
        ]
    )


def saturation_chart(
    rows: Rows, threshold: float | None = None, depth: int | None = None, confirmed_depth: int = 0
) -> alt.LayerChart:
    """The share of all positives that lie below each rank: observed, and predicted with a band.

    A live plot lays the threshold and the two depths over it in the browser.
    """
    base = alt.Chart(rows)
    decades = alt.Axis(format=",d", values=[10**power for power in range(9)])
    x = alt.X("rank:Q", title="Rank (log scale)", scale=alt.Scale(type="log", nice=False), axis=decades)

    def y(field: str) -> alt.Y:
        axis = alt.Axis(format="%", tickCount=4)
        return alt.Y(f"{field}:Q", title="Positives still below", scale=alt.Scale(domain=[0, 1]), axis=axis)

    tooltips = [
        alt.Tooltip("rank:Q", title="Rank", format=","),
        alt.Tooltip("seen:N", title="Observed"),
        alt.Tooltip("expected:N", title="Predicted"),
    ]
    worded = base.transform_calculate(
        seen="isValid(datum.observed) ? format(datum.observed, '.0%') : 'not yet'",
        expected="isValid(datum.predicted) ? format(datum.predicted, '.0%') + ' (' + format(datum.low, '.0%')"
        " + ' to ' + format(datum.high, '.0%') + ')' : 'not yet'",
    )
    series = [("observed", "Observed", BLUE), ("predicted", "Predicted, with 90% band", ORANGE)]
    layers = [
        base.mark_area(color=ORANGE, opacity=0.2, aria=False).encode(x=x, y=y("low"), y2="high:Q"),
        lines(base, series).encode(x=x, y=y("value")),
        pointer(worded, x, tooltips),
    ]
    if threshold is not None:
        level = alt.Chart(pd.DataFrame({"level": [threshold], "name": [f"Threshold {threshold:.0%}"]}))
        layers[2:2] = [
            level.mark_rule(color=GREY, strokeWidth=2).encode(y=y("level")),
            level.mark_text(color=GREY, align="left", dx=6, dy=-8, x=0).encode(y=y("level"), text="name:N"),
        ]
    if depth is not None:
        line = alt.Chart(pd.DataFrame({"rank": [depth], "name": [f"Depth {depth:,}"]})).encode(x=x)
        layers[2:2] = [
            line.mark_rule(color=GREY, strokeWidth=2),
            line.mark_text(color=GREY, align="right", dx=-6, y=10).encode(text="name:N"),
        ]
    if confirmed_depth:
        shade = alt.Chart(pd.DataFrame({"rank": [1], "end": [confirmed_depth]}))
        layers.insert(0, shade.mark_rect(color=GREEN, opacity=0.12, aria=False).encode(x=x, x2="end:Q"))
    return alt.LayerChart(layer=layers)
