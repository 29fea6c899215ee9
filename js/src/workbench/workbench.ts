import { Settings } from "../codebook/settings";
import { Dials } from "../dials/dial";
import { sliders } from "../dials/sliders";
import { button, h, onResize } from "../dom";
import type { Review } from "../kernel/review";
import { wantedWidth } from "../pane/layout";
import { pane } from "../pane/pane";
import { backtest } from "../panels/backtest";
import { evidence } from "../panels/evidence";
import { plan } from "../panels/plan";
import { team } from "../panels/team";
import { gainPlot } from "../plots/gain";
import { saturationPlot } from "../plots/saturation";
import { accuracy } from "../sample/accuracy";
import { errors } from "../sample/errors";
import { samplePlan } from "../sample/plan";
import { status } from "../status/status";
import { Stage } from "./stage";
import { Tabs } from "./tabs";

/** In pixels, with the gap before them. workbench.css has the same. */
const plotsWidth = (whole: number) => 6 + Math.min(Math.max(340, 0.28 * whole), 520);

/** The panels beside the pane, by the names of their tabs. `refocus` gives the keys back to the pane. */
type Panels = (review: Review, refocus: () => void) => Record<string, HTMLElement>;

export const searchPanels: Panels = (review) => {
  const dials = new Dials(review);
  return {
    Progress: h("div", { class: "sw-plots" }, saturationPlot(review, dials), sliders(dials), gainPlot(review)),
    Evidence: evidence(review),
    Plan: plan(review),
    "Back-test": backtest(review),
  };
};

export const samplePanels: Panels = (review, refocus) => ({
  Accuracy: accuracy(review),
  Errors: errors(review, refocus),
  Plan: samplePlan(review),
});

export function workbench(review: Review, frame: HTMLElement, panels: Panels): HTMLElement {
  const stage = new Stage(review, frame);
  const { element: reading, keyboard } = pane(review, stage);
  const { element: side } = new Tabs({ ...panels(review, keyboard.refocus), Team: team(review) });
  const fold = button("Plots", "V", () => toggle());
  stage.views.prepend(fold);
  const element = h("div", { class: "sw-workbench" }, status(review, ...settingsButtons(review)), reading, side);

  // Until the reviewer chooses, the plots show if the note and all beside it still have their room.
  let chosen: boolean | undefined;
  const show = () => {
    const setup = review.setup.value;
    if (!setup || !element.clientWidth) return;
    const isShown = chosen ?? element.clientWidth - plotsWidth(element.clientWidth) >= wantedWidth(setup);
    if (!isShown) keyboard.leave(side);
    side.hidden = !isShown;
    fold.setAttribute("aria-pressed", `${isShown}`);
  };
  function toggle(): void {
    chosen = Boolean(side.hidden);
    show();
  }
  // The disputes are reached through the Team tab, and need the room that it took.
  let wasAdjudicating = false;
  review.queue.watch(({ adjudicating }) => {
    if (adjudicating && !wasAdjudicating && chosen) chosen = undefined;
    wasAdjudicating = adjudicating;
    if (adjudicating) show();
  });
  keyboard.bind({ keys: ["V"], help: "Show or fold the plots and panels", act: toggle });
  onResize(element, review.kernel.signal, show);
  review.setup.watch(show);
  return stage.around(element);
}

/** The first shows while labels from before a change of the criteria wait for somebody's word. */
function settingsButtons(review: Review): HTMLElement[] {
  let settings: Settings | undefined;
  const opener = (text: string, page: "Codebook" | "Check again") => {
    const element = button(text, null, () => {
      settings ??= new Settings(review);
      settings.open(element, page);
    });
    return element;
  };
  const decide = opener("Keep or check them…", "Check again");
  [decide.className, decide.hidden] = ["sw-primary", true];
  review.overview.watch(({ outdated, to_recheck }) => {
    decide.hidden = outdated <= to_recheck;
  });
  return [decide, opener("Settings", "Codebook")];
}

/** The pane alone. One that is not `leavable` stays with the disputes. */
export function paneAlone(review: Review, frame: HTMLElement, leavable = true): HTMLElement {
  const stage = new Stage(review, frame);
  return stage.around(pane(review, stage, leavable).element);
}
