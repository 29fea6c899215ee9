import { button, count, h } from "../dom";
import type { Review } from "../kernel/review";
import type { ErrorRow } from "../kernel/sample";
import { panel } from "../panels/panel";
import { Rows, row } from "../rows";

const WARNING =
  "The list shows the flags of records that have their label. That is logged, and the report says how many of " +
  "them were labelled again afterwards.";

/** The false positives and the false negatives, each of which opens in the pane. */
export function errors(review: Review, refocus: () => void): HTMLElement {
  const lists = h("div", { class: "sw-result sw-errors" });
  const list = (title: string, found: ErrorRow[]) => {
    const rows = new Rows(refocus);
    const open = ({ id, about }: ErrorRow) =>
      row(id, () => review.tell("note", id), h("span", { class: "sw-one-line" }, about));
    rows.fill(found.map((error) => h("li", {}, open(error))));
    return h(
      "div",
      { role: "group", "aria-label": title },
      h("strong", {}, `${title}: ${count(found.length)}`),
      rows.element,
    );
  };
  const show = button("List the false positives and negatives", null, async () => {
    const found = await review.kernel.ask("errors", {}).catch(review.fail);
    const algorithms = review.overview.value?.sample?.algorithms ?? [];
    const groups = algorithms.flatMap(({ name }) =>
      [true, false].map((side) =>
        list(
          `False ${side ? "positives" : "negatives"}${algorithms.length > 1 ? ` of ${name}` : ""}`,
          (found ?? []).filter((error) => error.algorithm === name && error.is_false_positive === side),
        ),
      ),
    );
    lists.replaceChildren(...(found ? groups : []));
  });
  // After an undo, the record on offer may be one that is listed.
  let offered: string | undefined;
  review.queue.watch(({ next }) => {
    if (next?.id !== offered) {
      if (lists.contains(document.activeElement)) refocus();
      lists.replaceChildren();
    }
    offered = next?.id;
  });
  return panel("Errors", h("p", { class: "sw-basis" }, WARNING), show, lists);
}
