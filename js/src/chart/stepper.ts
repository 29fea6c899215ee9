import { button, count, h, plural, setText } from "../dom";
import type { Place } from "../kernel/charts";
import type { Review } from "../kernel/review";
import type { Labeller } from "../pane/labeller";
import type { Reader } from "../pane/reader";
import type { Chart } from "./chart";

/** Goes from hit to hit, through the whole chart, and counts them. */
export class Stepper {
  readonly button = button("", "N", () => this.step(1));
  /** The status of the keyword that was stepped to. */
  readonly status = h("span", { "aria-live": "polite" });
  #at: Place | undefined;
  /** Where the next step forward has been told to go. */
  #aim: Place | undefined;
  #steps: Promise<void> = Promise.resolve();

  constructor(
    private readonly review: Review,
    private readonly labeller: Labeller,
    private readonly reader: Reader,
    private readonly chart: Chart,
  ) {
    this.button.className = "sw-keywords";
    labeller.shown.watch(() => {
      this.#at = this.#aim = undefined;
      this.#count();
    });
    chart.contents.watch(() => this.#count());
    review.setup.watch(() => this.#count());
    reader.current.watch((mark) => setText(this.status, mark?.title ?? ""));
  }

  /** For a key that acts on the note that the keys before it lead to, which may still be on its way. */
  inTurn(act: () => void | Promise<void>): void {
    this.#steps = this.#steps.then(() => this.labeller.arrival).then(act);
  }

  step(step: 1 | -1): void {
    this.inTurn(async () => {
      const current = (await this.chart.whole())?.current ?? 0;
      const [stops, at] = [this.#stops(), this.#index()];
      const nearest =
        step > 0 ? stops.find(([note]) => note >= current) : stops.filter(([note]) => note <= current).at(-1);
      const next = at < 0 ? (nearest ?? stops.at(Math.min(step, 0))) : stops.at((at + step) % stops.length);
      const chosen = (step > 0 && this.#aim) || next;
      if (chosen) await this.go(chosen);
      else this.labeller.say(`There is no keyword in this ${this.chart.contents.value ? "chart" : "note"}.`);
    });
  }

  aimAt(place: Place | undefined): void {
    this.#aim = place;
  }

  async go(place: Place): Promise<void> {
    const [note, start, end] = place;
    const id = this.chart.contents.value?.notes.ids[note] ?? this.labeller.shown.value?.note?.id ?? "";
    if (id !== this.labeller.shown.value?.note?.id && !(await this.labeller.open(id))) return;
    [this.#at, this.#aim] = [place, undefined];
    this.reader.point([start, end]);
    this.chart.see(id, start);
    this.#count();
  }

  #stops(): Place[] {
    const contents = this.chart.contents.value;
    if (contents?.found) return this.chart.stops(contents);
    const marks = this.labeller.shown.value?.note?.layout.marks ?? [];
    return marks.map(([start, end, against]) => [contents?.current ?? 0, start, end, against ? "against" : "for", -1]);
  }

  #index(): number {
    return this.#stops().findIndex(([note, start]) => note === this.#at?.[0] && start === this.#at[1]);
  }

  #count(): void {
    const [total, at, setup] = [this.#stops().length, this.#index(), this.review.setup.value];
    const isLoading = (this.labeller.shown.value?.note?.chart_size ?? 1) > 1 && !this.chart.contents.value?.found;
    const counted = at < 0 ? plural(total, "hit") : `Hit ${count(at + 1)} of ${count(total)}`;
    // The count of the note on screen would pass for that of its chart.
    setText(this.button.lastElementChild as Element, isLoading ? "Hits…" : total ? counted : "No hits");
    this.button.hidden = !setup?.has_keywords && !(setup?.explains && (setup.grouped || setup.finds_patients));
    this.button.setAttribute("aria-disabled", `${!total && !isLoading}`);
  }
}
