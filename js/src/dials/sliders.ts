import { count, h, percent, setText } from "../dom";
import type { Dials } from "./dial";
import { expectation, spokenDepth, spokenThreshold } from "./words";

export function sliders({ threshold, depth }: Dials): HTMLElement {
  const thresholdInput = h("input", { type: "range", "aria-label": "Stopping threshold", step: "0.01" });
  thresholdInput.addEventListener("input", () => threshold.drag((step) => step - thresholdInput.valueAsNumber));
  // The depths are spread over a log scale, so this one counts steps.
  const depthInput = h("input", { type: "range", "aria-label": "Depth", step: "1" });
  depthInput.addEventListener("input", () => {
    const steps = depth.setting.value?.steps ?? [];
    depth.drag((step) => steps.indexOf(step) - depthInput.valueAsNumber);
  });
  // A drag that ends where it began fires no "change".
  for (const type of ["change", "pointerup"]) {
    thresholdInput.addEventListener(type, () => threshold.save());
    depthInput.addEventListener(type, () => depth.save());
  }

  const [share, target, top, total] = [h("strong"), h("span"), h("strong"), h("span")];
  const outlook = h("p", { class: "sw-outlook" });
  const show = () => {
    const [left, deep] = [threshold.setting.value, depth.setting.value];
    if (!left || !deep) return;
    const expected = expectation(left, deep);
    Object.assign(thresholdInput, { min: Math.floor(100 * Math.min(...left.steps)) / 100, max: left.steps.at(-1) });
    thresholdInput.valueAsNumber = left.value;
    thresholdInput.setAttribute("aria-valuetext", `${spokenThreshold(left)}. ${expected}`);
    // With "all" as its only step, the thumb still belongs at the right.
    const disabled = deep.steps.length === 1;
    const [min, max] = [disabled ? -1 : 0, deep.steps.length - 1];
    Object.assign(depthInput, { min, max, disabled, value: deep.steps.indexOf(deep.value) });
    depthInput.setAttribute("aria-valuetext", `${spokenDepth(deep)}. ${expected}`);
    setText(share, `Threshold ${percent(left.value)}`);
    setText(target, `Target ${percent(1 - left.value)}`);
    setText(top, deep.value < deep.overview.total ? `Depth ${count(deep.value)}` : "Depth: all");
    setText(total, `of ${count(deep.overview.total)}`);
    setText(outlook, expected);
  };
  threshold.setting.watch(show);
  depth.setting.watch(show);
  return h("div", { class: "sw-slider sw-card" }, share, thresholdInput, target, top, depthInput, total, outlook);
}
