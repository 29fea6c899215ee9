import { plural } from "../dom";
import type { Note } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import type { Labeller } from "../pane/labeller";
import type { Chart } from "./chart";
import type { Stepper } from "./stepper";

/** A second press sooner than this is a slip of the finger, and no answer to the warning. */
const READING_MS = 500;

/** A negative label closes a whole group. So the first one on a group with unseen hits only says so. */
export class Guard {
  #warned = { record: "", label: "", at: 0 };
  #isChecking = false;

  constructor(
    private readonly review: Review,
    private readonly labeller: Labeller,
    private readonly chart: Chart,
    private readonly stepper: Stepper,
  ) {
    labeller.shown.watch(() => {
      this.#warned = { record: "", label: "", at: 0 };
    });
  }

  appliesTo(note: Note, label: string | null): boolean {
    const setup = this.review.setup.value;
    const isNegative = (name: string | null) => this.review.isPositive(name) === false;
    const couldMiss = setup?.grouped && setup.has_keywords && note.chart_size > 1;
    return Boolean(couldMiss && isNegative(label) && !isNegative(note.label));
  }

  /** Waits until the chart has been searched. */
  async allows(note: Note, label: string, pressedAt: number): Promise<boolean> {
    if (this.#isChecking) return false;
    const warned = this.#warned;
    if (warned.record === note.record && warned.label === label) return pressedAt > warned.at + READING_MS;
    this.#isChecking = true;
    this.labeller.feedback.set({ tone: "waiting", text: `Not saved yet: ${label}. Looking through the chart.` });
    const contents = await this.chart.whole();
    this.#isChecking = false;
    if (note !== this.labeller.shown.value?.note) {
      this.labeller.say(`Not saved: ${label}, as another note was opened meanwhile.`);
      return false;
    }
    let warning = "This chart could not be searched to its end.";
    if (contents?.found) {
      const { records } = contents.notes;
      const isOwn = (at: number) => records[at] === records[contents.current];
      const unseen = this.chart.unseen(contents).filter(([at]) => isOwn(at));
      const hasOthers = records.some((_, at) => at !== contents.current && isOwn(at));
      if (!hasOthers || !(unseen.length || contents.found.is_cut)) return true;
      const notes = new Set(unseen.map(([at]) => at)).size;
      const hits = `${plural(unseen.length, "keyword hit")} in ${plural(notes, "note")}`;
      if (unseen.length) warning = `You have not seen ${hits} of this chart. N shows the next.`;
      this.stepper.aimAt(unseen[0]);
    }
    this.#warned = { record: note.record, label, at: performance.now() };
    this.labeller.feedback.set({ tone: "warning", text: `Not saved. ${warning} To save ${label}, give it again.` });
    return false;
  }
}
