import { count, h, percent, setText } from "../dom";
import { type Setting, STEP, spoken, type Threshold } from "./threshold";

export function slider(threshold: Threshold): HTMLElement {
  const input = h("input", { type: "range", "aria-label": "Stopping threshold", step: `${STEP}` });
  input.addEventListener("input", () => threshold.drag(input.valueAsNumber));
  // A drag that ends where it began fires no "change".
  for (const type of ["change", "pointerup"]) input.addEventListener(type, () => threshold.save());

  const value = h("strong");
  const target = h("span");
  const outlook = h("p", { class: "sw-outlook" });
  threshold.setting.watch((setting) => {
    Object.assign(input, { min: setting.low, max: setting.high, value: setting.threshold });
    input.setAttribute("aria-valuetext", `${spoken(setting.threshold)}. ${expectation(setting)}`);
    setText(value, `Threshold ${percent(setting.threshold)}`);
    setText(target, `Target ${percent(1 - setting.threshold)}`);
    setText(outlook, expectation(setting));
  });
  return h("div", { class: "sw-slider sw-card" }, value, input, target, outlook);
}

function expectation({ stop }: Setting): string {
  if (!stop) return "The expected stop shows after the first positive.";
  const left = stop.left ? `${count(stop.left)} left to read` : "already passed";
  return `Target expected at rank ${count(stop.rank)}: ${left}.`;
}
