import type { RenderProps } from "@anywidget/types";
import { annotator } from "./annotator/annotator";
import { app } from "./app/app";
import { settings } from "./codebook/settings";
import { Dials } from "./dials/dial";
import { sliders } from "./dials/sliders";
import { h } from "./dom";
import { Connection } from "./kernel/connection";
import { Review } from "./kernel/review";
import { backtest } from "./panels/backtest";
import { evidence } from "./panels/evidence";
import { plan } from "./panels/plan";
import { team } from "./panels/team";
import { player } from "./player/player";
import { figure } from "./plots/figure";
import { gainPlot } from "./plots/gain";
import { saturationPlot } from "./plots/saturation";
import { accuracy } from "./sample/accuracy";
import { samplePlan } from "./sample/plan";
import { status } from "./status/status";
import { trouble } from "./status/trouble";
import { paneAlone, samplePanels, searchPanels, workbench } from "./workbench/workbench";

const alone = (review: Review, part: HTMLElement) => h("div", {}, part, trouble(review));

const PARTS = {
  workbench: (review: Review, frame: HTMLElement) => workbench(review, frame, searchPanels),
  "sample workbench": (review: Review, frame: HTMLElement) => workbench(review, frame, samplePanels),
  "sample plan": (review: Review) => alone(review, samplePlan(review)),
  accuracy: (review: Review) => alone(review, accuracy(review)),
  pane: paneAlone,
  adjudication: (review: Review, frame: HTMLElement) => paneAlone(review, frame, false),
  team: (review: Review) => alone(review, team(review)),
  settings: (review: Review) => alone(review, settings(review)),
  status: (review: Review) => alone(review, status(review)),
  threshold: (review: Review) => alone(review, sliders(new Dials(review))),
  evidence: (review: Review) => alone(review, evidence(review)),
  plan: (review: Review) => alone(review, plan(review)),
  backtest: (review: Review) => alone(review, backtest(review)),
  gain: (review: Review) => alone(review, gainPlot(review)),
  saturation: (review: Review) => alone(review, saturationPlot(review, new Dials(review))),
};

/** A "page" is the app with the window to itself. */
type Part = keyof typeof PARTS | "figure" | "player" | "annotator" | "app" | "page";

function render({ model, el, signal, host }: RenderProps<{ part: Part }>): void {
  const kernel = new Connection(model, signal);
  const part = model.get("part");

  // Without both of these, JupyterLab would take a "1" to mean "make this cell a heading".
  const frame = h("div", { class: "sw", tabindex: "-1", "data-lm-suppress-shortcuts": "true" });
  for (const type of ["keydown", "keyup", "keypress"]) {
    frame.addEventListener(type, (event) => event.stopPropagation());
  }
  if (part === "figure") frame.append(figure(kernel));
  else if (part === "player") frame.append(player(kernel));
  else if (part === "annotator") frame.append(annotator(kernel, frame));
  else if (part === "app" || part === "page") frame.append(app(kernel, host));
  else frame.append(PARTS[part](new Review(kernel), frame));
  kernel.atWork.watch((requests) => frame.classList.toggle("sw-at-work", requests > 0));
  frame.classList.toggle("sw-window", part === "page");
  el.append(frame);
}

export default { render };
