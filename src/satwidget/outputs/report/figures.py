"""The figures of a report, drawn without a browser."""

from dataclasses import dataclass

import vl_convert

from satwidget._checks import threshold_of
from satwidget.outputs.report.flow import flow_of
from satwidget.plots import Chart, agreement_chart, flow_chart, gain_chart, saturation_chart, specification
from satwidget.review.evidence.curves import Outlook
from satwidget.review.results.report_data import ReportData

SIZE = {"width": 540, "height": 210}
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
    status, settings = outlook.status, data.settings
    figures = {"flow": draw(flow_chart(flow_of(data)), "What became of the records.")}
    if status.reviewed:
        read = f"number of {settings.unit} read" if settings.finds_patients else "number read"
        caption = f"Positive {settings.sought} found, by the {read}. The random order is estimated from the forecast."
        if data.counts.imported_positive or data.counts.copied_positive:
            caption += " Imported and copied labels are left out."
        figures["gain"] = draw(gain_chart(outlook.gain).properties(**SIZE), caption)
    if outlook.source != "none" and not status.outdated:
        chart = saturation_chart(outlook.saturation, threshold_of(status.target), status.depth, status.confirmed_depth)
        positives = f"the positives in the top {status.depth:,}" if status.depth else "all positives"
        caption = f"The share of {positives} that lie below each rank, as the forecast has it. That is no proof."
        if status.confirmed_depth:
            caption += " The shading shows how deep the target is confirmed."
        figures["saturation"] = draw(chart.properties(**SIZE), caption)
    return figures | agreement_figure(data)


def agreement_figure(data: ReportData) -> dict[str, Drawing]:
    if len(stretches := data.summary.agreement.over_time.drop(columns="time")) < 2:
        return {}
    caption = "Agreement in successive stretches of the double review."
    return {"agreement": draw(agreement_chart(stretches).properties(**SIZE), caption)}


def draw(chart: Chart, caption: str) -> Drawing:
    svg = vl_convert.vegalite_to_svg({**specification(chart), "config": _THEME}, allowed_base_urls=[])
    # Three pixels to a point print sharply at a page's width.
    return Drawing(caption, svg, vl_convert.svg_to_png(svg, scale=3))
