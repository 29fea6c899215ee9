"""The saturation paper's plots of finished cohorts."""

import altair as alt
import pandas as pd

from satwidget.plots.style import DASHES, PALETTE

SIZE = {"width": 620, "height": 260}


def heat_map_chart(rows: pd.DataFrame) -> alt.FacetChart:
    """Each label's share along each ranking. `rows` has cohort, category, first and last (ranks), count and share."""
    chart: alt.FacetChart = (
        alt.Chart(rows, width=SIZE["width"] - 130, height=alt.Step(22))
        .transform_calculate(before="datum.first - 1")
        .mark_rect()
        .encode(
            x=alt.X(
                "before:Q", title="Rank among the records read", axis=alt.Axis(tickCount=8), scale=alt.Scale(nice=False)
            ),
            x2="last:Q",
            y=alt.Y("category:N", title=None, sort=None),
            color=alt.Color(
                "share:Q",
                title="Share",
                scale=alt.Scale(scheme="cividis", type="sqrt", domain=[0, 1]),
                legend=alt.Legend(format="%", values=[0, 0.1, 0.5, 1]),
            ),
            tooltip=["category:N", "first:Q", "last:Q", "count:Q", alt.Tooltip("share:Q", format=".1%")],
        )
        .facet(row=alt.Row("cohort:N", title=None, sort=None, header=alt.Header(labelOrient="top", labelPadding=4)))
        .resolve_scale(x="independent")
    )
    return chart


def yield_chart(rows: pd.DataFrame, *, precision: bool, series: str = "cohort") -> alt.Chart:
    """A line of positives found, or of precision, for each `series`. `rows` has that, k, and found or precision."""
    y = alt.Y("found:Q", title="Positives found")
    if precision:
        y = alt.Y("precision:Q", title="Precision among the first k", axis=alt.Axis(format="%"))
    return _lines(rows, alt.X("k:Q", title="k, the records read", axis=alt.Axis(tickCount=8)), y, series)


def ratios_chart(rows: pd.DataFrame) -> alt.Chart:
    """A line for each ratio against the score. `rows` has ratio, score and value."""
    return _lines(rows, _score_axis(), alt.Y("value:Q", title="Ratio", axis=alt.Axis(format="%")), "ratio")


def fits_chart(rows: pd.DataFrame) -> alt.Chart:
    """A line for each model's curve against the score. `rows` has curve, score and value."""
    y = alt.Y("value:Q", title="Positives with a lower score", axis=alt.Axis(format="%"))
    return _lines(rows, _score_axis(), y, "curve")


def _score_axis() -> alt.X:
    return alt.X("score:Q", title="Score", scale=alt.Scale(reverse=True, zero=False), axis=alt.Axis(tickCount=6))


def _lines(rows: pd.DataFrame, x: alt.X, y: alt.Y, series: str) -> alt.Chart:
    legend = alt.Legend(title=None, orient="top", symbolType="stroke", symbolSize=300)
    colour = alt.Color(f"{series}:N", sort=None, scale=alt.Scale(range=PALETTE), legend=legend)
    dash = alt.StrokeDash(f"{series}:N", sort=None, scale=alt.Scale(range=DASHES), legend=legend)
    tooltips = [alt.Tooltip(name, format=alt.Undefined if name == series else ",.6~r") for name in rows.columns]
    chart: alt.Chart = (
        alt.Chart(rows, width=SIZE["width"], height=SIZE["height"])
        .mark_line(strokeWidth=2, point=alt.OverlayMarkDef(opacity=0, size=120, aria=False))
        .encode(x=x, y=y, color=colour, strokeDash=dash, tooltip=tooltips)
    )
    return chart
