"""A flow diagram, as journals ask for one."""

from collections.abc import Sequence
from textwrap import wrap

import altair as alt
import pandas as pd

from satwidget.plots.style import BLUE, GREY

_WIDTH, _GAP, _ARROW = 250, 50, 22
#: The height of a line of text, the room above and below a box's lines, and how many characters fit in one.
_LINE, _PADDING, _CHARACTERS = 15, 6, 34


def flow_chart(
    stages: Sequence[tuple[list[str], list[str]]], branches: tuple[list[list[str]], list[list[str]]] = ([], [])
) -> alt.LayerChart:
    """A flow diagram, with a box for each stage.

    A stage is the lines of its box, and those of a box beside it for what leaves there, if anything does. After the
    last it may split into two `branches` of equally many boxes. Long lines are wrapped, and boxes grow to hold them.
    """
    corners, words = [], []
    lines: list[tuple[float, ...]] = []
    heads: list[tuple[float, float, str]] = []
    top = bottom = 0
    middle, beside = 0.0, _WIDTH + _GAP
    for row, stage in enumerate([*stages, *zip(*branches, strict=True)]):
        left, right = ([part for line in text for part in wrap(line, _CHARACTERS)] for text in stage)
        is_split = row >= len(stages)
        if bottom:
            top, arrows = bottom + _ARROW, [(_WIDTH / 2, float(bottom))]
            if row == len(stages):
                lines.append((_WIDTH, middle, beside + _WIDTH / 2, middle))
            if is_split:
                arrows.append((beside + _WIDTH / 2, middle if row == len(stages) else bottom))
            lines += [(x, y, x, top - 4) for x, y in arrows]
            heads += [(x, top - 4, "triangle-down") for x, _ in arrows]
        bottom = top + _LINE * max(len(left), len(right), 2) + 2 * _PADDING
        middle, boxes = (top + bottom) / 2, [(0, left, BLUE)]
        if right:
            boxes.append((beside, right, BLUE if is_split else GREY))
        if right and not is_split:
            lines.append((_WIDTH, middle, beside - 4, middle))
            heads.append((beside - 4, middle, "triangle-right"))
        for x, text, colour in boxes:
            corners.append((x, top, x + _WIDTH, bottom, colour))
            first = middle - _LINE * (len(text) - 1) / 2
            words += [(x + _WIDTH / 2, first + _LINE * at, line) for at, line in enumerate(text)]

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
        layer(words, "line").mark_text(fontSize=13, baseline="middle").encode(text="line:N"),
    ]
    return alt.LayerChart(layer=layers, width=2 * _WIDTH + _GAP, height=bottom)
