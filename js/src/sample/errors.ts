import { button, count, h, setText } from "../dom";
import type { Review } from "../kernel/review";
import type { ErrorRow } from "../kernel/sample";
import { keepFresh, panel } from "../panels/panel";
import { Presses } from "../pressing";
import { Rows, row } from "../rows";

const WARNING =
  "The list shows the flags of records that have their label. That is logged, and the report says how many of " +
  "them were labelled again afterwards.";
const OPEN = "Click a row to read it. The report says how many were labelled again after this list.";
const CLOSED = "The list was closed, since another record is now to be read blind.";

/** The false positives and the false negatives, each of which opens in the pane. */
export function errors(review: Review, refocus: () => void): HTMLElement {
  const [lists, words] = [h("div", { class: "sw-result sw-errors" }), h("p", { class: "sw-basis" }, WARNING)];
  const open = ({ id, name, label, comment }: ErrorRow) =>
    row(
      id,
      () => review.tell("note", id),
      h("span", { class: "sw-one-line sw-error-name" }, name),
      h("small", { class: "sw-one-line" }, comment),
      h("span", { class: "sw-label" }, label),
    );
  const list = (title: string, found: ErrorRow[]) => {
    const rows = new Rows(refocus);
    rows.fill(found.map((error) => h("li", {}, open(error))));
    const heading = h("strong", {}, `${title}: ${count(found.length)}`);
    return h("div", { role: "group", "aria-label": title }, heading, rows.element);
  };

  let [isOpen, drawn] = [false, ""];
  const presses = new Presses(lists);
  function draw(groups: HTMLElement[]): void {
    presses.after(() => {
      if (lists.contains(document.activeElement)) refocus();
      lists.replaceChildren(...groups);
    });
  }

  async function refresh(): Promise<void> {
    const found = isOpen && (await review.kernel.ask("errors", {}).catch(review.fail));
    if (!found || !isOpen || drawn === JSON.stringify(found)) return;
    drawn = JSON.stringify(found);
    const algorithms = review.overview.value?.sample?.algorithms ?? [];
    const groups = algorithms.flatMap(({ name }) =>
      [true, false].map((side) =>
        list(
          `False ${side ? "positives" : "negatives"}${algorithms.length > 1 ? ` of ${name}` : ""}`,
          found.filter((error) => error.algorithm === name && error.is_false_positive === side),
        ),
      ),
    );
    draw(groups);
    setText(words, OPEN);
  }

  const show = button("List the false positives and negatives", null, () => {
    isOpen = true;
    refresh();
  });
  // After an undo, the record on offer may be one that is listed.
  let offered: string | undefined;
  review.queue.watch(({ next }) => {
    if (isOpen && next?.id !== offered) {
      [isOpen, drawn] = [false, ""];
      draw([]);
      setText(words, `${CLOSED} ${WARNING}`);
    }
    offered = next?.id;
  });
  const element = panel("Errors", words, show, lists);
  keepFresh(review, element, refresh);
  return element;
}
