import { button, h } from "../dom";
import type { Values } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { Fields } from "./fields";
import type { Labeller } from "./labeller";

/** The comment box, the fields and the buttons that decide. */
export class Controls {
  readonly comment = h("input", {
    type: "text",
    "aria-label": "Comment",
    placeholder: "Comment (C), saved with the label",
    maxlength: "10000",
    autocomplete: "off",
  });
  readonly #labels = h("div", { class: "sw-labels" });
  readonly others = h("div", { class: "sw-others" });
  readonly fields: Fields;
  readonly element: HTMLElement;
  /** What was typed for each note, so that an undo or a look at another note does not lose it. */
  readonly #drafts = new Map<string, { comment: string; fields: Values }>();

  constructor(
    private readonly review: Review,
    private readonly labeller: Labeller,
    page: HTMLElement,
    refocus: () => void,
  ) {
    this.fields = new Fields(page);
    const defer = button("Defer", "D", (event) => this.decide(null, event));
    const undo = button("Undo", "U", () => labeller.undo());
    this.others.append(this.comment, defer, undo);
    this.element = h("footer", {}, this.fields.element, this.#labels, this.others);

    review.setup.watch(({ labels, fields }) => {
      const buttons = labels.map(([name, positive], at) => {
        const choice = button(name, at < 9 ? `${at + 1}` : null, (event) => this.decide(name, event));
        choice.title = `${name}: counts as ${positive ? "positive" : "negative"}`;
        choice.classList.toggle("sw-positive", positive);
        return choice;
      });
      if (this.element.contains(document.activeElement)) refocus();
      this.#labels.replaceChildren(...buttons);
      this.fields.define(fields);
      this.#fill();
    });
    labeller.shown.watch(({ note }) => {
      this.#fill();
      defer.hidden = Boolean(note?.votes.length);
      review.setup.value?.labels.forEach(([name], at) => {
        this.#labels.children[at]?.setAttribute("aria-current", `${name === note?.label}`);
      });
    });

    this.element.addEventListener("input", () => this.#drafts.set(this.#draftKey(), this.#typed()));
    this.element.addEventListener("keydown", (event) => {
      const inBox = (event.target as HTMLElement).matches("input, select");
      if (!inBox || event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      refocus();
      // A note that is decided already has no label coming to carry what was typed.
      const note = labeller.shown.value?.note;
      if (event.key !== "Enter" || !note?.revision || note.disputed) return;
      const { comment, fields } = this.#typed();
      const names = Object.keys({ ...fields, ...note.fields });
      if (comment !== note.comment || names.some((name) => fields[name] !== note.fields[name]))
        this.decide(note.label, event);
    });
  }

  decide(label: string | null, event: Event): void {
    const { unfinished, values } = this.fields;
    if (unfinished) this.labeller.feedback.set({ tone: "failed", text: `Not saved: finish or clear ${unfinished}.` });
    else this.labeller.decide(label, this.comment.value, values, event.timeStamp);
  }

  labelAt(position: number, event: Event): void {
    const label = this.review.setup.value?.labels[position];
    if (label) this.decide(label[0], event);
  }

  #typed(): { comment: string; fields: Values } {
    return { comment: this.comment.value, fields: this.fields.values };
  }

  #fill(): void {
    const given = this.#drafts.get(this.#draftKey()) ?? this.labeller.shown.value?.note;
    this.comment.value = given?.comment ?? "";
    this.fields.values = given?.fields ?? {};
  }

  #draftKey(): string {
    const note = this.labeller.shown.value?.note;
    return `${note?.revision} ${note?.id}`;
  }
}
