import { count, duration, h, percent, setText } from "../dom";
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
  if (!stop) return "The expected stop shows once the labels allow a forecast.";
  const reached = `Expected by rank ${count(stop.rank)}: ${toGo(stop.left, stop.hours) ?? "already passed"}.`;
  const proof = toGo(stop.confirmed_left, stop.confirmed_hours);
  return `${reached}\n${proof ? `Confirmed by about rank ${count(stop.confirmed_rank)}: ${proof}` : "Confirmed"}.`;
}

function toGo(left: number, hours: number | null): string | null {
  return left ? `${count(left)} to read${hours === null ? "" : `, ${duration(hours)}`}` : null;
}
