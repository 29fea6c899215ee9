import { button, h, setText } from "../dom";
import type { Review } from "../kernel/review";

const SIGNS = { continue: "⋯", likely: "≈", confirmed: "✓" };

export function status(review: Review): HTMLElement {
  const sign = h("span", { class: "sw-sign", "aria-hidden": "true" });
  // Only the message is announced. It changes with the state, while the figures change with every label.
  const message = h("strong", { role: "status" });
  const figures = h("span", {}, "Working out where the review stands…");
  const remarks = h("span", { class: "sw-remarks" });
  const words = h("div", {}, message, h("p", {}, figures, " ", remarks));
  const audit = button("Finish at random", null, () => {
    // The button is about to go, and the keys would go to JupyterLab with it.
    audit.closest<HTMLElement>(".sw")?.focus({ preventScroll: true });
    review.kernel.ask("audit", { share: 1 }).catch(review.fail);
  });
  audit.title = "Draw the rest at random. That confirms about as soon, and catches positives that rank low.";
  audit.hidden = true;
  const element = h("div", { class: "sw-status sw-card" }, sign, words, audit);

  review.overview.watch((overview) => {
    element.dataset.state = overview.state;
    audit.hidden = overview.state !== "likely" || overview.audit === 1;
    setText(sign, SIGNS[overview.state]);
    setText(message, overview.message);
    setText(figures, overview.figures);
    setText(remarks, overview.remarks.join(" "));
  });
  return element;
}
