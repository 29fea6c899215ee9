import { button, count, h, percentDown, plural, setText } from "../dom";
import type { Review } from "../kernel/review";
import type { Results, SearchRow } from "../kernel/searching";
import { layered } from "../layers";
import type { Drawer } from "../pane/drawers";
import type { Labeller } from "../pane/labeller";
import type { Reader } from "../pane/reader";
import { Rows, row } from "../rows";
import { Filters } from "./filters";

const PAGE = 50;
const TYPING_MS = 200;
const INDEXING_MS = 500;
const HOW = 'Type words, a "phrase", a prefix*, OR and NOT, or an id.';

/** Searches the whole cohort or the chart on screen, or finds notes like the one on screen. */
export class Search implements Drawer {
  readonly #box = h("input", {
    type: "text",
    "aria-label": "Search",
    placeholder: "Words or an id",
    autocomplete: "off",
  });
  readonly #everywhere = button("All notes", null, () => this.#narrow(false));
  readonly #here = button("This chart", null, () => this.#narrow(true));
  readonly #scope = h("div", { class: "sw-switch", role: "group", "aria-label": "Where to search" });
  readonly #summary = h("small", { "aria-live": "polite" }, HOW);
  readonly #filters: Filters;
  readonly #rows: Rows;
  readonly element: HTMLElement;
  #inChart = false;
  /** The chart that was last searched, and the note that the results should resemble. */
  #chart: string | undefined;
  #like: string | null = null;
  #timer = 0;
  #asked = 0;
  /** The key that was pressed in the box, and still waits for a first result to go to. */
  #pressed = "";

  constructor(
    private readonly review: Review,
    private readonly labeller: Labeller,
    private readonly reader: Reader,
    private readonly refocus: () => void,
  ) {
    [this.#filters, this.#rows] = [new Filters(review), new Rows(refocus)];
    const like = button("More like this note", "M", () => this.findAlike());
    this.#scope.append(this.#everywhere, this.#here);
    const head = h("div", { class: "sw-search-head" }, this.#box, this.#scope, this.#filters.element, like);
    const parts = [head, this.#summary, this.#rows.element];
    this.element = h("aside", { "aria-label": "Search", class: "sw-search", hidden: "" }, ...parts);
    this.#narrow(false);

    head.addEventListener("input", ({ target }) => {
      if (target === this.#box) this.#like = null;
      this.#later(TYPING_MS);
    });
    this.#box.addEventListener("keydown", (event) => this.#press(event));
    labeller.shown.watch(({ note }) => {
      this.#scope.hidden = !this.#inChart && (note?.chart_size ?? 1) < 2;
      this.#markCurrent();
      if (this.#inChart && note?.chart !== this.#chart) this.refresh();
    });
    // A label may have changed.
    review.queue.watch(() => this.#rows.first && this.#later(TYPING_MS));
    review.kernel.signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  focus(): void {
    this.#box.focus({ preventScroll: true });
    this.#box.select();
  }

  findAlike(): void {
    [this.#like, this.#box.value] = [this.labeller.shown.value?.note?.id ?? null, ""];
    this.refresh();
  }

  async refresh(limit = PAGE): Promise<void> {
    clearTimeout(this.#timer);
    if (this.element.hidden) return;
    const [asked, note, query] = [++this.#asked, this.labeller.shown.value?.note, this.#box.value.trim()];
    this.#chart = note?.chart;
    if (!query && !this.#like && !this.#filters.count) return this.#show(HOW, []);
    const where = { chart: (this.#inChart && note?.id) || null, like: this.#like };
    try {
      const results = await this.review.kernel.ask("search", { query, limit, ...where, ...this.#filters.limits });
      if (asked !== this.#asked) return;
      const buttons = results.rows.map((found) => this.#row(found, query));
      if (results.has_more) buttons.push(row("", () => this.refresh(2 * limit), "Show more"));
      const way = document.activeElement === this.#box && buttons.length ? " ↓ goes to the list." : "";
      this.#show(`${summary(results, Boolean(this.#like))}${way}`, buttons, results.rows[0]?.is_id);
      if (results.indexed < 1) this.#later(INDEXING_MS);
    } catch (error) {
      if (asked === this.#asked) this.#show((error as Error).message, []);
    }
  }

  #later(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.refresh(Math.max(PAGE, this.#rows.element.childElementCount - 1)),
      milliseconds,
    );
  }

  #narrow(inChart: boolean): void {
    this.#inChart = inChart;
    this.#here.setAttribute("aria-pressed", `${inChart}`);
    this.#everywhere.setAttribute("aria-pressed", `${!inChart}`);
    this.refresh();
  }

  /** Enter opens nothing but an id, as whoever typed on would then be labelling. Escape leaves the words as they are. */
  #press(event: KeyboardEvent): void {
    this.#pressed = "";
    if (event.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") {
      this.refocus();
      return;
    }
    this.#pressed = event.key;
    this.refresh();
  }

  #show(words: string, buttons: HTMLElement[], isId = false): void {
    setText(this.#summary, words);
    const items = buttons.map((one) => h("li", {}, one));
    this.#rows.fill(items, () => {
      this.#markCurrent();
      this.#followKey(isId);
    });
  }

  #followKey(isId: boolean): void {
    const [first, pressed] = [this.#rows.first, this.#pressed];
    if (!first) return;
    this.#pressed = "";
    if (document.activeElement !== this.#box) return;
    if (pressed === "ArrowDown") this.#rows.focus(first);
    if (pressed === "Enter" && isId) {
      this.refocus();
      first.click();
    }
  }

  #markCurrent(): void {
    for (const one of this.#rows.element.querySelectorAll("button")) {
      one.setAttribute("aria-current", `${one.dataset.key === this.labeller.shown.value?.note?.id}`);
    }
  }

  #row({ id, date, kind, patient, label, passage, marks, is_id }: SearchRow, query: string): HTMLElement {
    const open = async () => {
      const asking = query && !is_id ? this.review.kernel.ask("matches", { id, query }) : Promise.resolve([]);
      const [isOpen, spans] = await Promise.all([this.labeller.open(id), asking.catch(this.review.fail)]);
      if (isOpen && spans && id === this.labeller.shown.value?.note?.id) this.reader.showMatches(spans);
    };
    const title = h(
      "span",
      { class: "sw-note-row" },
      h("time", {}, is_id ? "Go to" : (date?.slice(0, 10) ?? "")),
      " ",
      h("span", { class: "sw-kind" }, is_id ? id : (kind ?? id)),
      ...(label ? [" ", h("span", { class: "sw-label" }, label)] : []),
    );
    const words = layered(passage, [{ spans: marks, wrap: (pieces) => [h("b", { "data-side": "found" }, ...pieces)] }]);
    const whose = patient && !this.#inChart ? [h("small", {}, ` Patient ${patient}`)] : [];
    return row(id, open, title, " ", h("span", { class: "sw-excerpt" }, ...words), ...whose);
  }
}

function summary({ rows, total, has_more, indexed }: Results, isLike: boolean): string {
  const notes = total === null && has_more ? `Over ${count(rows.length)} notes` : plural(total ?? rows.length, "note");
  const found = !rows.length ? "No note found" : isLike ? "The most alike come first" : notes;
  return indexed < 1 ? `${found} so far. The index is ${percentDown(indexed)} built.` : `${found}.`;
}
