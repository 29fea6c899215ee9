import type { Dials } from "../dials/dial";
import { addLines } from "../dials/lines";
import { count, h, setText } from "../dom";
import type { Review } from "../kernel/review";
import { Chart } from "./chart";

const SOURCES = {
  reference: "predicted from the reference and your labels",
  forecast: "predicted from your labels",
  none: "starts with the first positive",
};

/** The header explains the shading once that covers so many records. */
const WORTH_NAMING = 10;

export function saturationPlot(review: Review, dials: Dials): HTMLElement {
  const chart = new Chart(review, "saturation", ({ saturation }) => saturation, "Saturation plot");
  addLines(chart, dials);
  const source = h("span");
  review.overview.watch(({ source: from, confirmed_depth: confirmed, total }) => {
    const shaded = source.classList.toggle("sw-has-swatch", confirmed >= WORTH_NAMING);
    const depth = confirmed < total ? `the top ${count(confirmed)} of` : "all";
    setText(source, shaded ? `proven for ${depth} ${count(total)}` : SOURCES[from]);
  });
  const header = h("header", {}, h("strong", {}, "Saturation"), source);
  return h("div", { class: "sw-plot sw-card" }, header, chart.element);
}
