import { h } from "../dom";
import type { Review } from "../kernel/review";

export function panel(name: string, ...children: HTMLElement[]): HTMLElement {
  return h("section", { class: "sw-panel sw-card", "aria-label": name, tabindex: "0" }, ...children);
}

/**
 * Runs `ask` when `element` is unhidden or the target moves while it shows, and not after each label:
 * the kernel answers one request at a time, so the next key would have to wait.
 */
export function whenShown(review: Review, element: HTMLElement, ask: () => void): void {
  let asked: number | undefined;
  const check = () => {
    const threshold = element.clientWidth ? review.overview.value?.threshold : undefined;
    if (threshold !== undefined && threshold !== asked) ask();
    asked = threshold;
  };
  const resizes = new ResizeObserver(check);
  resizes.observe(element);
  review.overview.watch(check);
  review.kernel.signal.addEventListener("abort", () => resizes.disconnect());
}
