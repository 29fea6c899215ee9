import { h, onResize } from "../dom";
import type { Review } from "../kernel/review";

export function panel(name: string, ...children: HTMLElement[]): HTMLElement {
  return h("section", { class: "sw-panel sw-card", "aria-label": name, tabindex: "0" }, ...children);
}

/** The least time between two refreshes that labels bring about. */
const REST_MS = 1500;

/** Runs `ask` whenever `element` shows and the review has changed, but never twice at once. */
export function keepFresh(review: Review, element: HTMLElement, ask: () => Promise<void>): void {
  let asked: number | undefined;
  let busy = false;
  const check = async () => {
    const revision = review.overview.value?.revision;
    if (busy || !element.clientWidth || revision === undefined || revision === asked) return;
    [busy, asked] = [true, revision];
    await ask();
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
    busy = false;
    if (!review.kernel.signal.aborted) check();
  };
  onResize(element, review.kernel.signal, check);
  review.overview.watch(check);
}
