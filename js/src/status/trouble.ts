import { h, setText } from "../dom";
import type { Review } from "../kernel/review";

/** Says what is wrong with the kernel, or with the review behind it. */
export function trouble(review: Review): HTMLElement {
  const element = h("p", { class: "sw-trouble", role: "alert" });
  review.trouble.watch((text) => setText(element, text));
  return element;
}
