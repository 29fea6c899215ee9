"""A flow diagram, as journals ask for one."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from satwidget.plots.style import BLUE, GREY

_WIDTH, _HEIGHT, _STEP, _GAP = 230, 38, 60, 60


def flow_chart(stages: Sequence[tuple[list[str], list[str]]]) -> alt.LayerChart:
    """A flow diagram, with a box for each stage.

    A stage is the lines of its box, and those of a box beside it for what leaves there, if anything does.
    """
    boxes = []
    lines: list[tuple[float, ...]] = []
    heads: list[tuple[float, float, str]] = []
    for number, (kept, leaving) in enumerate(stages):
        top = number * _STEP
        boxes.append((0, top, kept, BLUE))
        if leaving:
            boxes.append((_WIDTH + _GAP, top, leaving, GREY))
            lines.append((_WIDTH, top + _HEIGHT / 2, _WIDTH + _GAP - 4, top + _HEIGHT / 2))
            heads.append((_WIDTH + _GAP - 4, top + _HEIGHT / 2, "triangle-right"))
        if number:
            lines.append((_WIDTH / 2, top - _STEP + _HEIGHT, _WIDTH / 2, top - 4))
            heads.append((_WIDTH / 2, top - 4, "triangle-down"))
    words = [
        (x + _WIDTH / 2, y + _HEIGHT / 2 + 15 * (at - (len(text) - 1) / 2), line)
        for x, y, text, _ in boxes
        for at, line in enumerate(text)
    ]
    corners = [(x, y, x + _WIDTH, y + _HEIGHT, colour) for x, y, _, colour in boxes]

    def layer(rows: Sequence[tuple[object, ...]], *more: str) -> alt.Chart:
        frame = pd.DataFrame(rows, columns=["x", "y", *more])
        chart: alt.Chart = alt.Chart(frame).encode(x=alt.X("x:Q", scale=None), y=alt.Y("y:Q", scale=None))
        return chart.encode(x2="x2:Q", y2="y2:Q") if "x2" in more else chart

    layers = [
        layer(corners, "x2", "y2", "colour")
        .mark_rect(cornerRadius=4, fillOpacity=0.08, strokeWidth=1.2)
        .encode(fill=alt.Fill("colour:N", scale=None), stroke=alt.Stroke("colour:N", scale=None)),
        layer(lines, "x2", "y2").mark_rule(color=GREY),
        layer(heads, "shape")
        .mark_point(color=GREY, filled=True, opacity=1, size=70)
        .encode(shape=alt.Shape("shape:N", scale=None)),
        layer(words, "line").mark_text(fontSize=13, baseline="middle", limit=_WIDTH - 8).encode(text="line:N"),
    ]
    return alt.LayerChart(layer=layers, width=2 * _WIDTH + _GAP, height=(len(stages) - 1) * _STEP + _HEIGHT)
