import type { Dials } from "../dials/dial";
import { addLines } from "../dials/lines";
import { h, setText } from "../dom";
import type { Review } from "../kernel/review";
import { Chart } from "./chart";

const SOURCES = {
  reference: "predicted from the reference and your labels",
  forecast: "predicted from your labels",
  none: "starts with the first positive",
};

export function saturationPlot(review: Review, dials: Dials): HTMLElement {
  const chart = new Chart(review, "saturation", "saturation", "Saturation plot");
  addLines(chart, dials);
  const source = h("span");
  review.overview.watch((overview) => setText(source, SOURCES[overview.source]));
  const header = h("header", {}, h("strong", {}, "Saturation"), source);
  return h("div", { class: "sw-plot sw-card" }, header, chart.element);
}
