import { h, setText } from "../dom";
import type { Review } from "../kernel/review";
import { addLine } from "../threshold/line";
import type { Threshold } from "../threshold/threshold";
import { Chart } from "./chart";

const SOURCES = {
  reference: "predicted from the reference review",
  forecast: "predicted from your labels",
  none: "starts with the first positive",
};

export function saturationPlot(review: Review, threshold: Threshold): HTMLElement {
  const chart = new Chart(review, "saturation", "saturation", "Saturation plot");
  addLine(chart, threshold);
  const source = h("span");
  review.overview.watch((overview) => setText(source, SOURCES[overview.source]));
  const header = h("header", {}, h("strong", {}, "Saturation"), source);
  return h("div", { class: "sw-plot sw-card" }, header, chart.element);
}
