import { button, h, setText } from "../dom";
import type { Asked, Values } from "../kernel/fields";
import type { Note } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import type { Keyboard } from "../keyboard";
import { warnOnLeaving } from "../leaving";
import { type Answers, answersOf, carriedOver, typedOf } from "./answers";
import { Fields } from "./fields";
import type { Answer, Labeller } from "./labeller";
import { Proposals } from "./proposals";

interface Draft {
  comment: string;
  answers: Answers;
}

/** What was typed for each record, so that neither a look at another note nor a move to a tab loses it. */
const drafts = new Map<string, Draft>();

/** The same for a model's values, by note, so that a rejected one does not come back. */
const proposals = new Map<string, Proposals>();
/** A second press this soon is half of a double click, and no answer to a question. */
const DOUBLE_CLICK_MS = 600;

/** The comment and the fields. Whatever in them is not stored is marked as such. */
export class Form {
  readonly comment = h("input", {
    type: "text",
    "aria-label": "Comment",
    placeholder: "Comment (C)",
    maxlength: "10000",
    autocomplete: "off",
  });
  readonly fields: Fields;
  readonly #words = h("span");
  readonly #save = button("Save", null, (event) => this.#saveEdits(event));
  readonly #discard = button("Discard", null, () => this.#drop());
  readonly unsaved = h("span", { class: "sw-unsaved", hidden: "" }, this.#words, this.#save, this.#discard);
  #note: Note | null = null;
  /** What the note has in its fields, and what an undo has taken back from them. */
  #stored: Answers = new Map();
  #takenBack: Draft | null = null;
  /** When the reviewer was told that a label would leave out these values of a model. */
  #warned: { of: unknown; at: number } | null = null;

  constructor(
    private readonly review: Review,
    private readonly labeller: Labeller,
    private readonly keyboard: Keyboard,
    page: HTMLElement,
  ) {
    this.fields = new Fields(page, keyboard, (text) => labeller.say(text));
    warnOnLeaving(review.kernel.signal, () => !this.unsaved.hidden && drafts.has(this.#key()));
    review.setup.watch(({ fields }) => this.#redefine(fields));
    labeller.feedback.watch(({ refused = [] }) => this.fields.pointOut(refused));
    labeller.shown.watch(({ note }) => {
      const isLeft = this.#canSave() && drafts.has(this.#key()) && note?.record !== this.#note?.record;
      if (isLeft) labeller.say("Your edits to the last note are not saved. They are there when you open it again.");
      if (note?.record !== this.#note?.record) this.fields.element.scrollTop = 0;
      this.#adopt(note);
    });
    for (const element of [this.comment, this.fields.element] as HTMLElement[]) {
      element.addEventListener("input", () => {
        this.#remember();
      });
      element.addEventListener("keydown", (event) => {
        const inBox = (event.target as Element).matches("input, select");
        if (inBox && event.key === "Enter" && !event.isComposing && this.#canSave()) this.#saveEdits(event);
      });
    }
  }

  /** Labels the note on screen or, with null, defers it. What is typed goes along. */
  send(label: string | null, pressedAt: number, options: Pick<Answer, "edits" | "copies"> = {}): void {
    if (this.review.isPositive(label) && !this.#mayLeaveOut(pressedAt)) return;
    const leftOut = this.review.isPositive(label) ? (this.fields.proposed.value?.length ?? 0) : 0;
    const [key, fields] = [this.#key(), typedOf(this.fields.answers, this.fields.asked, this.#stored)];
    const answer = { label, comment: this.comment.value, fields, leftOut, ...options };
    this.labeller.decide(answer, pressedAt, () => drafts.delete(key));
  }

  /** Values that stand in the boxes look saved, so a label asks first if some are only the model's. */
  #mayLeaveOut(pressedAt: number): boolean {
    const proposed = this.fields.proposed.value ?? [];
    const required = proposed.find((field) => field.required);
    const warned = this.#warned?.of === proposed ? this.#warned : { of: proposed, at: pressedAt };
    if (!proposed.length || (!required && pressedAt > warned.at + DOUBLE_CLICK_MS)) return true;
    this.#warned = warned;
    const advice = required
      ? `“${required.name}” is required. Accept the model's value, or give another.`
      : "Accept the model's values with Y, or label again to leave them out.";
    this.labeller.feedback.set({ tone: "warning", text: `Not labelled yet. ${advice}` });
    return false;
  }

  #adopt(note: Note | null): void {
    const answers = (values: Values) => answersOf(values, this.fields.asked);
    this.#note = note;
    this.#stored = answers(note?.fields ?? {});
    const takenBack = note?.taken_back;
    this.#takenBack = takenBack ? { comment: takenBack.comment, answers: answers(takenBack.fields) } : null;
    this.#fill();
  }

  /** The codebook has changed, perhaps while somebody is typing. */
  #redefine(asked: Asked): void {
    const before = this.fields.asked;
    if (JSON.stringify(asked) === JSON.stringify(before)) return;
    for (const [key, draft] of drafts) {
      if (key.startsWith(`${this.review.setup.value?.review} `))
        draft.answers = carriedOver(draft.answers, before, asked);
    }
    if (this.#takenBack) this.#takenBack.answers = carriedOver(this.#takenBack.answers, before, asked);
    this.#stored = carriedOver(this.#stored, before, asked);
    this.fields.define(asked, this.comment);
    this.#mark();
    if (this.#stored.size) this.#refresh();
  }

  /** Only the kernel knows what has become of stored values, as when two choices are merged. */
  async #refresh(): Promise<void> {
    const shown = this.#note;
    if (!shown) return;
    const note = await this.review.kernel.ask("note", { id: shown.id }).catch(this.review.fail);
    if (!note || this.#note !== shown || note.revision !== shown.revision) return;
    shown.fields = note.fields;
    this.#stored = answersOf(note.fields, this.fields.asked);
    this.#fill();
  }

  /** A note that is decided already has no label coming to carry what was typed. */
  #canSave(): boolean {
    return Boolean(this.#note?.revision && !this.#note.disputed && !this.unsaved.hidden);
  }

  #saveEdits(event: Event): void {
    const note = this.#note;
    this.keyboard.leave(this.unsaved);
    if (!note) return;
    // The deciding note stays the one that it was.
    const deciding = this.review.setup.value?.grouped ? note.deciding?.id : undefined;
    this.send(note.label, event.timeStamp, { edits: deciding ?? note.id });
  }

  #drop(): void {
    this.keyboard.leave(this.unsaved);
    this.comment.value = this.#note?.comment ?? "";
    this.fields.show(this.#stored, this.#proposals().reopened());
    this.#remember();
  }

  /** A draft that says nothing new is kept only to stand in the way of what was taken back. */
  #remember(): void {
    this.#mark();
    if (this.unsaved.hidden && !this.#note?.taken_back) drafts.delete(this.#key());
    else drafts.set(this.#key(), { comment: this.comment.value, answers: this.fields.answers });
  }

  #fill(): void {
    const given = drafts.get(this.#key()) ?? this.#takenBack;
    this.comment.value = given?.comment ?? this.#note?.comment ?? "";
    this.fields.show(given?.answers ?? this.#stored, this.#proposals());
    this.#mark();
  }

  /** A model's values are for a record that is not positive yet. */
  #proposals(): Proposals {
    const note = this.#note;
    if (!note?.suggested || note.disputed || this.review.isPositive(note.label)) return new Proposals();
    const key = JSON.stringify([this.review.setup.value?.review, note.id, note.suggested.fields]);
    const own = proposals.get(key) ?? new Proposals(answersOf(note.suggested.fields, this.fields.asked));
    proposals.set(key, own);
    return own;
  }

  #mark(): void {
    // A box of one line drops the line breaks of what it is given.
    const isNew = this.comment.value !== (this.#note?.comment ?? "").replace(/[\r\n]/g, "");
    const changes = [this.comment.toggleAttribute("data-unsaved", isNew), this.fields.markUnlike(this.#stored)];
    this.unsaved.hidden = !this.#note || !changes.includes(true);
    this.#save.hidden = !this.#canSave();
    setText(this.#words, this.#canSave() ? "Edits not saved" : "Not saved until you label");
  }

  /** Until a patient is found, what is typed follows the reviewer from note to note of their chart. */
  #key(): string {
    const note = this.#note;
    const isOpen = this.review.setup.value?.finds_patients && !note?.revision;
    return `${this.review.setup.value?.review} ${note?.revision} ${isOpen ? note?.chart : note?.record}`;
  }
}
