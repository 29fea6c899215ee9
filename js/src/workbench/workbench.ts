import { h } from "../dom";
import type { Review } from "../kernel/review";
import { pane } from "../pane/pane";
import { gainPlot } from "../plots/gain";
import { saturationPlot } from "../plots/saturation";
import { status } from "../status/status";
import { slider } from "../threshold/slider";
import { Threshold } from "../threshold/threshold";

export function workbench(review: Review, frame: HTMLElement): HTMLElement {
  const threshold = new Threshold(review);
  const plots = h("div", { class: "sw-plots" }, saturationPlot(review, threshold), slider(threshold), gainPlot(review));
  return h("div", { class: "sw-workbench" }, status(review), pane(review, frame), plots);
}
