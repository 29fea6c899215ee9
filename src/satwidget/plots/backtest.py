"""The plot of a back-test."""

import altair as alt
import pandas as pd

from satwidget.plots.style import BLUE, GREY, ORANGE

OUTCOMES = {"Reached the target": BLUE, "Stopped short": ORANGE, "Did not stop": GREY}


def backtest_chart(table: pd.DataFrame, read: int) -> alt.LayerChart:
    """A bar for each rule of `stopping.backtest`, as long as its reading. One that did not stop takes all `read`."""
    reached, short, endless = OUTCOMES
    recall = table["recall_among_read"]
    rows = pd.DataFrame(
        {
            "rule": table.index,
            "records": table["records"].fillna(read).astype(int),
            "outcome": table["reached"].map({True: reached, False: short}).fillna(endless),
            "words": [
                "no stop" if pd.isna(share) else f"{int(100 * share + 1e-9)}% {'✓' if met else '✗'}"
                for share, met in zip(recall, table["reached"], strict=True)
            ],
        }
    )
    base = alt.Chart(rows).encode(
        x=alt.X(
            "records:Q", title="Records read", axis=alt.Axis(format=",d", tickCount=2), scale=alt.Scale(nice=False)
        ),
        y=alt.Y("rule:N", title=None, sort=None, axis=alt.Axis(ticks=False, labelPadding=6, labelLimit=190)),
    )
    colours = alt.Scale(domain=list(OUTCOMES), range=list(OUTCOMES.values()))
    bars = base.mark_bar(height=12).encode(
        color=alt.Color("outcome:N", scale=colours, legend=None),
        opacity=alt.when(alt.datum.outcome == endless).then(alt.value(0.25)).otherwise(alt.value(1)),
        tooltip=["rule:N", alt.Tooltip("records:Q", format=","), "outcome:N"],
    )
    words = base.mark_text(align="left", dx=4, color="currentColor").encode(text="words:N")
    return alt.LayerChart(layer=[bars, words], height=alt.Step(20))
