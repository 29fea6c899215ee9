import { button, count, h, plural, setText } from "../dom";
import type { Passage, Place } from "../kernel/charts";
import type { Span } from "../kernel/protocol";
import { layered } from "../layers";
import { reveal } from "../offsets";
import type { Drawer } from "../pane/drawers";
import type { Labeller } from "../pane/labeller";
import { Rows, row } from "../rows";
import { type Chart, type Contents, isOriginal } from "./chart";
import type { Stepper } from "./stepper";

/** Only so many notes are drawn on either side of the one on screen, so that a long chart opens as a short one does. */
const REACH = 30;
const MOST_PASSAGES = 6;
/** A passage is shown from at most so many characters before its first hit, so that this is not cut off. */
const LEAD = 45;

/** The notes of the chart by date, each with the passages that first come up in it. */
export class ChartList implements Drawer {
  readonly #all = button("", null, () => this.#filter(false));
  readonly #some = button("", null, () => this.#filter(true));
  readonly #rows: Rows;
  readonly element: HTMLElement;
  /** Undefined until the reviewer chooses. A long chart then shows only its notes with passages. */
  #onlyHits: boolean | undefined;
  #reach = REACH;

  constructor(
    private readonly chart: Chart,
    private readonly labeller: Labeller,
    private readonly stepper: Stepper,
    refocus: () => void,
  ) {
    this.#rows = new Rows(refocus);
    const filter = h(
      "div",
      { class: "sw-switch", role: "group", "aria-label": "Notes to list" },
      this.#all,
      this.#some,
    );
    this.element = h("aside", { "aria-label": "Chart", class: "sw-chart-list" }, filter, this.#rows.element);
    chart.contents.watch(() => this.refresh());
    labeller.shown.watch(() => chart.contents.value || this.refresh());
    chart.seen.watch(() => this.#markSeen());
  }

  refresh(): void {
    this.#reach = REACH;
    this.#draw(() => {
      const current = this.element.querySelector('[aria-current="true"]')?.parentElement;
      if (current) reveal(current, this.#rows.element);
    });
  }

  #filter(onlyHits: boolean): void {
    this.#onlyHits = onlyHits;
    this.refresh();
  }

  #draw(drawn?: () => void): void {
    if (this.element.hidden) return;
    const [contents, size] = [this.chart.contents.value, this.labeller.shown.value?.note?.chart_size ?? 0];
    const byNote = new Map<number, Place[]>();
    for (const place of contents?.found?.places ?? []) {
      if (!byNote.get(place[0])?.push(place)) byNote.set(place[0], [place]);
    }
    const isNew = (place: Place) => isOriginal(contents?.found ?? null, place);
    const withNews = new Set([...byNote].filter(([, places]) => places.some(isNew)).map(([note]) => note));
    const onlyHits = this.#onlyHits ?? (size > 2 * REACH && withNews.size > 0);
    setText(this.#all, size ? `All ${count(size)}` : "All");
    setText(this.#some, contents?.found ? `${count(withNews.size)} with passages` : "With passages");
    this.#all.setAttribute("aria-pressed", `${!onlyHits}`);
    this.#some.setAttribute("aria-pressed", `${onlyHits}`);
    if (!contents) {
      this.#rows.fill(size === 1 ? [h("li", { class: "sw-empty" }, "This is the only note of its chart.")] : []);
      return;
    }
    const listed = [...contents.notes.ids.keys()].filter(
      (at) => !onlyHits || withNews.has(at) || at === contents.current,
    );
    const middle = listed.indexOf(contents.current);
    const [first, end] = [Math.max(0, middle - this.#reach), Math.min(listed.length, middle + this.#reach + 1)];
    const items = listed.slice(first, end).map((at) => this.#item(contents, at, byNote.get(at) ?? []));
    const cut = contents.found?.is_cut ? [h("li", { class: "sw-empty" }, "There are too many hits to list more.")] : [];
    const all = [...this.#more(first, "earlier"), ...items, ...this.#more(listed.length - end, "later"), ...cut];
    this.#rows.fill(all, () => {
      this.#markSeen();
      drawn?.();
    });
  }

  #more(notes: number, when: string): HTMLElement[] {
    const widen = () => {
      this.#reach *= 3;
      this.#draw();
    };
    return notes ? [h("li", { class: "sw-more" }, row(when, widen, plural(notes, `${when} note`)))] : [];
  }

  #item({ notes, found, current }: Contents, at: number, places: Place[]): HTMLElement {
    const [id = "", date, label] = [notes.ids[at], notes.dates[at], notes.labels[at]];
    const kind = h("span", { class: "sw-kind" }, notes.kinds[at] ?? (date ? "" : id));
    const badges = (["for", "against"] as const).flatMap((side) => {
      const hits = places.filter((place) => place[3] === side).length;
      const about = `${plural(hits, "keyword")} ${side}`;
      const attributes = { class: "sw-hits", "data-side": side, role: "img", "aria-label": about, title: about };
      return hits ? [h("span", attributes, count(hits))] : [];
    });
    const labels = label ? [h("span", { class: "sw-label" }, label)] : [];
    const day = h("time", {}, date?.slice(0, 10) ?? "");
    const title = row(id, () => this.labeller.open(id), day, " ", kind, " ", ...labels, ...badges);
    title.className = this.chart.hasOpened(id) ? "sw-note-row" : "sw-note-row sw-unopened";
    title.title = [notes.kinds[at], date, id].filter(Boolean).join(", ");
    title.setAttribute("aria-current", `${at === current}`);

    const numbers = [
      ...new Set(places.filter((place) => isOriginal(found, place)).map(([, , , , passage]) => passage)),
    ];
    const own = numbers.flatMap((number) => {
      const passage = found?.passages[number];
      return passage ? [{ passage, hits: places.filter((place) => place[4] === number) }] : [];
    });
    const passages = own.slice(0, MOST_PASSAGES).map(({ passage, hits }) => this.#passage(id, passage, hits));
    const rest = own[MOST_PASSAGES]?.hits[0];
    if (rest) {
      const words = h("small", {}, plural(own.length - MOST_PASSAGES, "more passage"));
      passages.push(row(`${id} rest`, () => this.#go(id, rest), words));
    }
    return h("li", {}, title, ...passages);
  }

  #passage(id: string, { text, start, is_cut, repeats }: Passage, hits: Place[]): HTMLElement {
    const first = hits[0] as Place;
    const lead = first[1] - start;
    const from = lead > LEAD ? Math.max(0, text.lastIndexOf(" ", lead - LEAD)) : 0;
    const spans = hits.map(([, begin, end]): Span => [begin - start - from, end - start - from]);
    const wrap = (pieces: (Node | string)[], at: number) => [h("b", { "data-side": hits[at]?.[3] ?? "" }, ...pieces)];
    const words = layered(text.slice(from), [{ spans, wrap }]);
    const element = row(
      `${id} ${start}`,
      () => this.#go(id, first),
      h("span", {}, from || is_cut[0] ? "…" : "", ...words, is_cut[1] ? "…" : ""),
    );
    const remarks = [first[3] === "learnt" && "by the ranker", repeats && `also in ${plural(repeats, "later note")}`];
    if (remarks.some(Boolean)) element.append(h("small", {}, remarks.filter(Boolean).join(", ")));
    element.className = "sw-passage";
    if (hits.some(([, , , side]) => side === "for")) element.dataset.passage = `${first[4]}`;
    return element;
  }

  /** A row that is held down may outlast its chart, and its place means nothing in the next. */
  #go(id: string, place: Place): void {
    if (this.chart.contents.value?.notes.ids[place[0]] === id) this.stepper.go(place);
  }

  #markSeen(): void {
    for (const passage of this.element.querySelectorAll<HTMLElement>("[data-passage]")) {
      const isUnseen = !this.chart.seen.value?.has(Number(passage.dataset.passage));
      passage.classList.toggle("sw-unseen", isUnseen);
      passage.title = isUnseen ? "Not yet seen in its note" : "";
    }
  }
}
