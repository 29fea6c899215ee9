"""What the charts share. The colours stay apart under colour blindness, and show on white and on black."""

from collections.abc import Sequence
from typing import Any

import altair as alt

Chart = alt.TopLevelMixin

BLUE = "#2b8cd6"
ORANGE = "#d97706"
GREY = "#8a8a8a"
GREEN = "#009e73"
PALETTE = [BLUE, ORANGE, GREEN, "#cc79a7", GREY]
DASHES = [[1, 0], [5, 3], [2, 2], [8, 3, 2, 3], [1, 4]]


def lines(data: alt.Chart, series: Sequence[tuple[str, str, str]]) -> alt.Chart:
    """A line of `value` for each (field, name, colour). All but the first are dashed, for those without colour.

    The first is drawn last, so that it shows where they coincide.
    """
    fields, names, colours = (list(part) for part in zip(*series, strict=True))
    legend = alt.Legend(title=None, orient="top", offset=4, symbolType="stroke", symbolSize=300)
    chart: alt.Chart = (
        data.transform_calculate(**{name: f"datum.{field}" for field, name in zip(fields, names, strict=True)})
        .transform_fold(names[::-1], as_=["series", "value"])
        .transform_filter("isValid(datum.value)")
        .mark_line(strokeWidth=2, aria=False)
        .encode(
            color=alt.Color("series:N", scale=alt.Scale(domain=names, range=colours), legend=legend),
            strokeDash=alt.StrokeDash("series:N", scale=alt.Scale(domain=names, range=DASHES), legend=legend),
        )
    )
    return chart


def pointer(data: alt.Chart, x: alt.X, tooltips: Sequence[alt.Tooltip]) -> alt.Chart:
    """A rule at the row nearest to the pointer, which carries the tooltip and takes the click."""
    near = alt.selection_point(name="near", nearest=True, on="pointermove", clear="pointerout", empty=False)
    chart: alt.Chart = (
        data.mark_rule(color=GREY, aria=False)
        .encode(x=x, opacity=alt.when(near).then(alt.value(1)).otherwise(alt.value(0)), tooltip=list(tooltips))
        .add_params(near)
    )
    return chart


def specification(chart: Chart) -> dict[str, Any]:
    """The chart as Vega-Lite, with its rows inline even if the user has Altair write them to files or a server."""
    with alt.data_transformers.enable("default", max_rows=None):
        return chart.to_dict()
