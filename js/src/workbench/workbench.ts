import { Dials } from "../dials/dial";
import { sliders } from "../dials/sliders";
import { h } from "../dom";
import type { Review } from "../kernel/review";
import { pane } from "../pane/pane";
import { backtest } from "../panels/backtest";
import { evidence } from "../panels/evidence";
import { plan } from "../panels/plan";
import { team } from "../panels/team";
import { gainPlot } from "../plots/gain";
import { saturationPlot } from "../plots/saturation";
import { status } from "../status/status";
import { tabs } from "./tabs";

export function workbench(review: Review, frame: HTMLElement): HTMLElement {
  const dials = new Dials(review);
  const plots = h("div", { class: "sw-plots" }, saturationPlot(review, dials), sliders(dials), gainPlot(review));
  const side = tabs({
    Progress: plots,
    Evidence: evidence(review),
    Plan: plan(review),
    "Back-test": backtest(review),
    Team: team(review),
  });
  return h("div", { class: "sw-workbench" }, status(review), pane(review, frame), side);
}
