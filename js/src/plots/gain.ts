import { button, h } from "../dom";
import type { Review } from "../kernel/review";
import { Chart } from "./chart";

export function gainPlot(review: Review): HTMLElement {
  const chart = new Chart(review, "found", ({ gain }) => gain, "Cumulative gain plot");
  const choices = (
    [
      ["found", "Found"],
      ["precision", "Precision"],
    ] as const
  ).map(([name, text]) => {
    const choice = button(text, null, () => {
      for (const other of choices) other.setAttribute("aria-pressed", `${other === choice}`);
      chart.switchTo(name);
    });
    choice.setAttribute("aria-pressed", `${name === "found"}`);
    return choice;
  });
  const header = h("header", {}, h("strong", {}, "Cumulative gain"), ...choices);
  return h("div", { class: "sw-plot sw-card" }, header, chart.element);
}
