import { count } from "../dom";
import type { Note, Values } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { Observable } from "../observable";

/** Nobody reads a note this fast, so a key that soon after it is drawn was meant for the one before. */
const GLANCE_MS = 200;
/** A note that came unasked takes longer to be noticed. */
const SURPRISE_MS = 1000;

export interface Shown {
  note: Note | null;
  /** It was opened from the history or a plot, and is not the queue's. */
  visiting: boolean;
}

export interface Feedback {
  tone: "plain" | "waiting" | "failed";
  text: string;
}

/** Which note is up, and the rule that a label goes only to a note that has been seen. */
export class Labeller {
  readonly shown = new Observable<Shown>();
  readonly feedback = new Observable<Feedback>();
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
      if (this.#waiting || (visiting && !switched)) return;
      if (note && queue.next && note.id !== queue.next.id && !switched) {
        this.#deafUntil = performance.now() + SURPRISE_MS;
        this.feedback.set({ tone: "plain", text: "The last note was dealt with elsewhere. This is another." });
      }
      this.resume();
    });
    review.hear("open", (rank) => this.#visit(() => review.kernel.ask("rank", { rank })));
  }

  /** Label the note on screen or, with null, defer it. `pressedAt` is the time of the key or the click. */
  decide(label: string | null, comment: string, fields: Values, pressedAt: number): void {
    const note = this.shown.value?.note;
    if (!note || this.#waiting) return;
    if (pressedAt < this.#drawnAt + GLANCE_MS) {
      this.feedback.set({ tone: "plain", text: "Too soon after the last key, so this note is not labelled." });
      return;
    }
    if (pressedAt < this.#deafUntil) {
      this.feedback.set({ tone: "plain", text: "The note had just changed, so this one is not labelled." });
      return;
    }
    const what = `${label ?? "Deferred"}${note.rank ? `, for rank ${count(note.rank)}` : ""}`;
    this.#change(what, async () => {
      const { id, revision } = note;
      this.review.advance(await this.review.kernel.ask("decide", { id, label, comment, fields, revision }));
      this.resume();
      return `Saved: ${what}.`;
    });
  }

  undo(): void {
    this.#change("Undo", async () => {
      const { note, queue } = await this.review.kernel.ask("undo", {});
      this.review.advance(queue);
      if (!note) return "Nothing to undo.";
      this.#show(note);
      const which = note.rank ? `rank ${count(note.rank)}` : "this note";
      return `Undone: ${which} is ${note.label ?? (note.deferred ? "deferred" : note.disputed ? "in dispute" : "unlabelled")} again.`;
    });
  }

  open(id: string): void {
    this.#visit(() => this.review.kernel.ask("note", { id }));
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
      this.feedback.set({ tone: "failed", text });
      const { note, visiting } = this.shown.value ?? {};
      if (note && visiting) this.open(note.id);
      else this.resume();
    }
  }

  async #visit(find: () => Promise<Note>): Promise<void> {
    if (this.#waiting) return;
    this.#waiting = true;
    await find().then((note) => this.#show(note), this.review.fail);
    this.#waiting = false;
  }

  #show(note: Note | null): void {
    const before = this.shown.value;
    const visiting = note !== null && note.id !== this.review.queue.value?.next?.id;
    const same = before && before.note?.id === note?.id && before.note?.revision === note?.revision;
    if (note && same && `${before.note?.marks}` === `${note.marks}` && before.visiting === visiting) return;
    this.#drawnAt = Number.POSITIVE_INFINITY;
    this.shown.set({ note, visiting });
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      this.#drawnAt = performance.now();
    });
  }
}
