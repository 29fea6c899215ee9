"""The figures of a report, drawn without a browser."""

from dataclasses import dataclass

import altair as alt
import vl_convert

from satwidget._checks import threshold_of
from satwidget.plots import agreement_chart, flow_chart, gain_chart, saturation_chart, specification
from satwidget.review.evidence.curves import Outlook
from satwidget.review.parts.records import Groups, Patients
from satwidget.review.results.report_data import ReportData

_SIZE = {"width": 540, "height": 210}
#: The library brings Liberation Sans along, which has Arial's widths, so the figures are alike on every machine.
_FONT = "Arial, Liberation Sans, sans-serif"
_THEME = {
    "font": _FONT,
    "background": "white",
    "view": {"stroke": None},
    "axis": {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": 400, "gridColor": "#e8e8e8"},
    "legend": {"labelFontSize": 11, "labelLimit": 240, "columnPadding": 18},
}


@dataclass(frozen=True)
class Drawing:
    caption: str
    svg: str
    png: bytes


def figures_of(data: ReportData, outlook: Outlook) -> dict[str, Drawing]:
    status, unit = outlook.status, data.summary.assessment.settings.unit
    figures = {"flow": _draw(flow_chart(_flow(data, outlook)), "What became of the records.")}
    if status.reviewed:
        caption = f"Positive {unit} found, by the number read. The random order is estimated from the forecast."
        figures["gain"] = _draw(gain_chart(outlook.gain).properties(**_SIZE), caption)
    if outlook.source != "none":
        source = "the reference review" if outlook.source == "reference" else "the forecast"
        chart = saturation_chart(outlook.saturation, threshold_of(status.target)).properties(**_SIZE)
        caption = f"The share of all positives that lie below each rank, as {source} predicts it. This is no proof."
        figures["saturation"] = _draw(chart, caption)
    if len(stretches := data.summary.agreement.over_time.drop(columns="time")) > 1:
        caption = "Agreement in successive stretches of the double review."
        figures["agreement"] = _draw(agreement_chart(stretches).properties(**_SIZE), caption)
    return figures


def _flow(data: ReportData, outlook: Outlook) -> list[tuple[list[str], list[str]]]:
    """Each stage, with what leaves the flow after it."""
    settings, status, reading = data.summary.assessment.settings, outlook.status, data.summary.assessment.reading
    in_scope, unit = data.notes - settings.notes_left_out, settings.unit
    imported = [f"{data.notes:,} notes imported"], [f"{settings.notes_left_out:,} notes out of scope"]
    match settings.records:
        case Patients():
            left_out = settings.records_left_out
            stages = [([f"{status.total + left_out:,} {unit} ranked"], [f"{left_out:,} {unit} out of scope"])]
        case Groups():
            grouped = [f"{in_scope:,} notes in scope"], [f"{in_scope - status.total:,} grouped with another note"]
            stages = [imported, grouped]
        case _:
            stages = [imported]
    unread = [f"{status.total - status.reviewed:,} {unit} unread", *_if_any(status.deferred, "of them deferred")]
    read = [f"{status.reviewed:,} {unit} read", *_if_any(status.imported, "of them elsewhere")]
    unsure = int(reading.deferred.sum()) - status.deferred
    others = [
        f"{status.reviewed - status.found - unsure:,} negative",
        *_if_any(unsure, "that may be either, in dispute"),
    ]
    return [
        *stages,
        ([f"{status.total:,} {unit} in scope"], unread),
        (read, others),
        ([f"{status.found:,} positive"], []),
    ]


def _if_any(count: int, words: str) -> list[str]:
    return [f"{count:,} {words}"] if count else []


def _draw(chart: alt.TopLevelMixin, caption: str) -> Drawing:
    svg = vl_convert.vegalite_to_svg({**specification(chart), "config": _THEME}, allowed_base_urls=[])
    # Three pixels to a point print sharply at a page's width.
    return Drawing(caption, svg, vl_convert.svg_to_png(svg, scale=3))
