import { button, h, setText } from "../dom";
import type { Choice } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { askForKnownCases } from "../panels/known";

const KINDS = ["everything", "depth", "known cases"] as const;

/** The ways to confirm a target that is probably reached, each with its price. */
export function choices(review: Review): HTMLElement {
  const attributes = { class: "sw-ways", role: "group", "aria-label": "Ways to confirm", hidden: "" };
  const element = h("div", attributes, h("span", {}, "To confirm"));
  const choose = ({ kind, depth }: Choice) => {
    if (kind === "known cases") return askForKnownCases(review, element);
    // The buttons may go, and the keys would go to JupyterLab with them.
    element.closest<HTMLElement>(".sw")?.focus({ preventScroll: true });
    const total = review.overview.value?.total ?? 0;
    review.kernel.ask("depth", { depth: depth ?? total }).catch(review.fail);
  };
  // Each button stays as its figures change, so that a click is not lost to a label that comes in meanwhile.
  for (const kind of KINDS) {
    let shown: Choice | undefined;
    const [title, price] = [h("strong"), h("small")];
    const way = button("", null, () => shown && choose(shown));
    way.replaceChildren(title, price);
    element.append(way);
    review.overview.watch((overview) => {
      shown = overview.choices.find((choice) => choice.kind === kind);
      way.hidden = !shown;
      way.setAttribute("aria-pressed", `${shown?.is_current ?? false}`);
      setText(title, shown?.title ?? "");
      setText(price, shown?.price ?? "");
    });
  }
  review.overview.watch((overview) => {
    element.hidden = !overview.choices.length;
  });
  return element;
}
