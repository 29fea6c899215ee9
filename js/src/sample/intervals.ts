import { h, setText } from "../dom";
import type { Measure } from "../kernel/sample";

/** A row for each measure, with its interval as a bar. The bars stay in the page, so that they are seen to narrow. */
export class Intervals {
  readonly #body = h("tbody");
  readonly element = h("table", { class: "sw-intervals" }, this.#body);

  /** Differences have zero in the middle. */
  constructor(private readonly areDifferences = false) {
    this.element.classList.toggle("sw-differences", areDifferences);
  }

  show(measures: Measure[]): void {
    const place = (value: number) => `${100 * (this.areDifferences ? (value + 1) / 2 : value)}%`;
    measures.forEach(({ name, estimate, low, high, words }, at) => {
      const row = this.#body.rows[at] ?? this.#body.appendChild(newRow(name));
      const [figure = "", interval = ""] = words.split(/ (?=\()/);
      row.classList.toggle("sw-unknown", estimate === null);
      row.style.setProperty("--sw-low", place(low));
      row.style.setProperty("--sw-high", place(high));
      row.style.setProperty("--sw-estimate", place(estimate ?? (low + high) / 2));
      setText(row.cells[1] as HTMLElement, estimate === null ? "–" : figure);
      setText(row.cells[2] as HTMLElement, interval);
    });
  }
}

function newRow(name: string): HTMLTableRowElement {
  const bar = h("div", { class: "sw-interval", "aria-hidden": "true" });
  return h("tr", {}, h("th", { scope: "row" }, name, bar), h("td"), h("td"));
}
