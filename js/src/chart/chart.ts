import { afterPaint } from "../dom";
import type { ChartNotes, Passages, Place } from "../kernel/charts";
import type { Note } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { Observable } from "../observable";
import type { Labeller } from "../pane/labeller";
import type { Reader } from "../pane/reader";

export interface Contents {
  notes: ChartNotes;
  /** Null until every note has been searched. */
  found: Passages | null;
  /** The place in the chart of the note on screen, and of the one that it was opened at. */
  current: number;
  first: number;
}

/** Whether a hit is in the note where its passage first comes up. */
export const isOriginal = (found: Passages | null, [note, , , , passage]: Place): boolean =>
  found?.passages[passage]?.note === note;

/** By review, for each note that has been opened, where the hits start that came into view. Its views share this. */
const viewed = new Map<string | undefined, Map<string, Set<number>>>();

/** The chart of the note on screen, and what the reviewer has seen of it. It is asked for once the note is drawn. */
export class Chart {
  /** Null for a note that stands alone, and until its chart has come. */
  readonly contents = new Observable<Contents | null>();
  /** The numbers of the passages that have been on screen. */
  readonly seen = new Observable<Set<number>>();
  #loading: Promise<void> = Promise.resolve();
  #loaded = { chart: "", revision: 0 };

  constructor(
    private readonly review: Review,
    private readonly labeller: Labeller,
    reader: Reader,
  ) {
    labeller.shown.watch(({ note }) => this.#follow(note));
    reader.seen.watch(([id, start]) => this.see(id, start));
  }

  /** The contents once they are whole, or have failed to come. */
  async whole(): Promise<Contents | null> {
    await this.#loading;
    return this.contents.value ?? null;
  }

  see(id: string, start: number): void {
    this.#viewed.get(id)?.add(start);
    this.#count();
  }

  hasOpened(id: string | undefined): boolean {
    return this.#viewed.has(id ?? "");
  }

  /** The hits that N steps to: each where it first comes up, and all in the note that the chart was opened at. */
  stops({ found, first }: Contents): Place[] {
    return found?.places.filter((place) => place[0] === first || isOriginal(found, place)) ?? [];
  }

  /** The keywords for a positive label that have not been on screen in any note. */
  unseen(contents: Contents): Place[] {
    const counted = new Map<number, number>();
    return (contents.found?.places ?? []).filter(([note, , , side, passage]) => {
      if (side !== "for" || this.seen.value?.has(passage)) return false;
      if (!counted.has(passage)) counted.set(passage, note);
      return counted.get(passage) === note;
    });
  }

  /** Opens the note so many places later, or says that there is none. */
  async turn(step: number): Promise<void> {
    const contents = this.contents.value ?? (await this.whole());
    const id = contents?.notes.ids[contents.current + step];
    if (id !== undefined) await this.labeller.open(id);
    else this.labeller.say(`This is the ${contents ? (step < 0 ? "first" : "last") : "only"} note of its chart.`);
  }

  get #viewed(): Map<string, Set<number>> {
    const review = this.review.setup.value?.review;
    if (!viewed.has(review)) viewed.set(review, new Map());
    return viewed.get(review) as Map<string, Set<number>>;
  }

  #follow(note: Note | null): void {
    if (note && !this.#viewed.has(note.id)) this.#viewed.set(note.id, new Set());
    const [queue, contents] = [this.review.queue.value, this.contents.value];
    const revision = queue?.revision ?? 0;
    if (note?.chart !== this.#loaded.chart || (contents && contents.notes.ids.length !== note.chart_size)) {
      if (contents !== null) this.contents.set(null);
      this.#loaded = { chart: note?.chart ?? "", revision };
      this.#loading = note && note.chart_size > 1 ? this.#load(note.id).catch(this.review.fail) : Promise.resolve();
    } else if (contents) {
      const current = contents.notes.ids.indexOf(note.id);
      this.contents.set({ ...contents, current, first: note.id === queue?.next?.id ? current : contents.first });
      if (revision !== this.#loaded.revision) this.#loadLabels(note.id, revision).catch(this.review.fail);
    }
  }

  /** The passages stay, so that the count of hits does not change under somebody who is stepping through them. */
  async #loadLabels(id: string, revision: number): Promise<void> {
    const loaded = Object.assign(this.#loaded, { revision });
    const notes = await this.review.kernel.ask("chart", { id });
    const contents = this.contents.value;
    if (loaded === this.#loaded && contents?.notes.ids.length === notes.ids.length)
      this.contents.set({ ...contents, notes });
  }

  async #load(id: string): Promise<void> {
    const [loaded, { kernel }] = [this.#loaded, this.review];
    const show = (notes: ChartNotes, found: Passages | null) => {
      const current = notes.ids.indexOf(this.labeller.shown.value?.note?.id ?? "");
      const contents = { notes, found, current, first: notes.ids.indexOf(id) };
      this.#count(contents);
      this.contents.set(contents);
    };
    await new Promise<void>(afterPaint);
    if (loaded !== this.#loaded) return;
    const listing = kernel.ask("chart", { id }).then((notes) => {
      if (loaded === this.#loaded) show(notes, null);
      return notes;
    });
    const [notes, found] = await Promise.all([listing, kernel.ask("passages", { id })]);
    if (loaded === this.#loaded) show(notes, found);
  }

  #count(contents = this.contents.value): void {
    const wasViewed = ([note, start]: Place) => this.#viewed.get(contents?.notes.ids[note] ?? "")?.has(start);
    this.seen.set(new Set(contents?.found?.places.filter(wasViewed).map(([, , , , passage]) => passage)));
  }
}
