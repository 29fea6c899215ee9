import { count, plural } from "../dom";
import { Refusal } from "../kernel/connection";
import type { Typed } from "../kernel/fields";
import type { Note, Subject } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { Observable } from "../observable";

/** Nobody reads a note this fast, so a key that soon after it is drawn was meant for the one before. */
const GLANCE_MS = 200;
/** A note that came unasked takes longer to be noticed. */
const SURPRISE_MS = 1000;

export interface Shown {
  note: Note | null;
  /** It is of another record than the one on offer. */
  visiting: boolean;
}

export interface Feedback {
  tone: "plain" | "waiting" | "warning" | "failed";
  text: string;
  /** The boxes of the fields that the kernel did not take. */
  refused?: Subject[];
  /** The id of the note that it speaks of, if it is to go when that does. */
  about?: string;
}

export interface Answer {
  /** Null defers the note. */
  label: string | null;
  comment: string;
  fields: Typed;
  /** If this only saves edits, the id of the deciding note. The note on screen then stays. */
  edits?: string;
  /** How many exact copies are to take the label too, if they were asked to. */
  copies?: number;
  /** How many of a model's values were in the boxes, and not accepted. */
  leftOut?: number;
}

/** Which note is up, and the rule that a label goes only to a note that has been seen. */
export class Labeller {
  readonly shown = new Observable<Shown>();
  readonly feedback = new Observable<Feedback>();
  /** Resolves once the note that was last asked for is on screen, or has failed to come. */
  arrival: Promise<unknown> = Promise.resolve();
  #waiting = false;
  #drawnAt = Number.POSITIVE_INFINITY;
  #deafUntil = 0;
  #frame = 0;
  #adjudicating = false;

  constructor(private readonly review: Review) {
    review.queue.watch((queue) => {
      const switched = queue.adjudicating !== this.#adjudicating;
      this.#adjudicating = queue.adjudicating;
      const { note, visiting } = this.shown.value ?? {};
      if (note && !this.#waiting && note.id !== queue.next?.id) this.#leaveIfWithdrawn(note);
      if (this.#waiting || (visiting && !switched)) return;
      const isSameRecord = note?.record === queue.next?.record;
      if (note && queue.next && !isSameRecord && !switched) {
        this.#deafUntil = performance.now() + SURPRISE_MS;
        const text =
          queue.next.recheck && !note.recheck
            ? "Records to check again come first. This is one."
            : "The last note was dealt with elsewhere. This is another.";
        this.feedback.set({ tone: "plain", text, about: queue.next.id });
      }
      // Somebody who is reading another note of the chart stays with it.
      if (!note || !isSameRecord || note.id === queue.next?.id || note.revision !== queue.next?.revision) this.resume();
    });
    let before = review.setup.value;
    review.setup.watch((setup) => {
      const areLabelsNew = before && JSON.stringify(before.labels) !== JSON.stringify(setup.labels);
      if (areLabelsNew) {
        // A key that was on its way may now stand for another label.
        this.#deafUntil = performance.now() + SURPRISE_MS;
        this.say("The labels have changed. Check their keys.");
      } else if (before && before.criteria !== setup.criteria) this.say("The criteria have changed. Read them again.");
      const { note, visiting } = this.shown.value ?? {};
      if (before && note && visiting) this.open(note.id);
      before = setup;
    });
    review.hear("note", (id) => this.open(id));
    review.hear("open", (rank) => this.#visit(() => review.kernel.ask("rank", { rank })));
  }

  say(text: string): void {
    this.feedback.set({ tone: "plain", text });
  }

  /** Whether the note had been up for long enough at the time of a key or a click. If not, it says so. */
  hasBeenSeen(pressedAt: number): boolean {
    if (this.#waiting) return false;
    if (pressedAt < this.#drawnAt + GLANCE_MS) this.say("Too soon after the last key, so this note is not labelled.");
    else if (pressedAt < this.#deafUntil) this.say("The note had just changed, so this one is not labelled.");
    else return true;
    return false;
  }

  /** Decides the note on screen. `saved` runs before the next is shown. */
  decide({ label, comment, fields, edits, copies, leftOut }: Answer, pressedAt: number, saved: () => void): void {
    const note = this.shown.value?.note;
    if (!note || !this.hasBeenSeen(pressedAt)) return;
    const rank = note.rank ? `, for rank ${count(note.rank)}` : "";
    const isDeciding = edits === undefined && note.chart_size > 1 && note.date && this.review.isPositive(label);
    const more = copies ? `, and for ${plural(copies, "copy", "copies")}` : isDeciding ? `, dated ${note.date}` : "";
    const patient = this.review.setup.value?.whole_charts && note.details.find(([name]) => name === "Patient")?.[1];
    const what = `${edits ? "your edits" : (label ?? (note.disputed || note.recheck ? "Skipped" : "Deferred"))}${rank}${patient ? `, patient ${patient}` : ""}${more}`;
    this.#change(what, async () => {
      const answer = { id: edits ?? note.id, label, comment, fields, revision: note.revision, copies: Boolean(copies) };
      this.review.advance(await this.review.kernel.ask("decide", answer));
      saved();
      // Or the label that is pressed next, to correct this note, would go to the one on offer.
      if (edits) this.#show(await this.review.kernel.ask("note", { id: note.id }));
      else this.resume();
      const isTurned = label !== null && this.review.isPositive(note.label) && !this.review.isPositive(label);
      const keepsFields = isTurned && Object.values(fields).some((value) => value !== null);
      const without = leftOut ? `, without ${count(leftOut)} of the model's values` : "";
      return `Saved: ${what}${without}.${keepsFields ? " Its fields are still filled in. If they no longer apply, undo and empty them." : ""}`;
    });
  }

  undo(): void {
    this.#change("Undo", async () => {
      const { note, queue } = await this.review.kernel.ask("undo", {});
      this.review.advance(queue);
      if (!note) return "Nothing to undo.";
      this.#show(note);
      const which = note.rank ? `rank ${count(note.rank)}` : `note ${note.id}`;
      return `Undone: ${which} is ${note.label ?? (note.deferred ? "deferred" : note.disputed ? "in dispute" : "unlabelled")} again.`;
    });
  }

  /** Resolves to whether the note is now on screen. */
  open(id: string): Promise<boolean> {
    return this.#visit(() => this.review.kernel.ask("note", { id }));
  }

  /** Go back to the queue. */
  resume(): void {
    const queue = this.review.queue.value;
    if (queue) this.#show(queue.next);
  }

  async #change(what: string, act: () => Promise<string>): Promise<void> {
    if (this.#waiting) return;
    const { kernel } = this.review;
    const sent = !kernel.cutOff;
    this.#waiting = true;
    this.feedback.set({ tone: "waiting", text: `Not saved yet: ${what}.` });
    try {
      this.feedback.set({
        tone: "plain",
        text: await act().finally(() => {
          this.#waiting = false;
        }),
      });
    } catch (error) {
      const { message } = error as Error;
      const reason = message === this.review.trouble.value ? "" : ` ${message}`;
      // A kernel that was cut off on the way may have saved the label, and failed only to say so.
      const text = kernel.cutOff
        ? `${sent ? "May not be saved" : "Not saved"}: ${what}.`
        : `Not saved: ${what}.${reason}`;
      this.feedback.set({ tone: "failed", text, refused: error instanceof Refusal ? error.subjects : [] });
      const { note, visiting } = this.shown.value ?? {};
      const next = this.review.queue.value?.next;
      if (note && (visiting || (note.record === next?.record && note.id !== next.id))) this.open(note.id);
      else this.resume();
    }
  }

  async #visit(find: () => Promise<Note>): Promise<boolean> {
    if (this.#waiting) return false;
    this.#waiting = true;
    const arrival = find()
      .catch(this.review.fail)
      .then((note) => {
        this.#waiting = false;
        if (note) this.#show(note);
        return Boolean(note);
      });
    this.arrival = arrival;
    return arrival;
  }

  /** The queue says nothing of a note that is not the one on offer. */
  #leaveIfWithdrawn({ id }: Note): void {
    const { kernel } = this.review;
    kernel.ask("note", { id }).catch(() => {
      if (!kernel.cutOff && this.shown.value?.note?.id === id) this.resume();
    });
  }

  #show(note: Note | null): void {
    const before = this.shown.value;
    const visiting = note !== null && note.record !== this.review.queue.value?.next?.record;
    const looks = (one: Note | null | undefined) =>
      JSON.stringify([
        one?.id,
        one?.revision,
        one?.layout,
        !one?.rank,
        one?.label,
        one?.fields,
        one?.votes,
        one?.recheck,
        one?.suggested,
      ]);
    if (note && looks(before?.note) === looks(note) && before?.visiting === visiting) return;
    const { tone, about } = this.feedback.value ?? {};
    if (tone === "warning" || (about !== undefined && about !== note?.id)) this.say("");
    this.#drawnAt = Number.POSITIVE_INFINITY;
    this.shown.set({ note, visiting });
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      this.#drawnAt = performance.now();
    });
  }
}
