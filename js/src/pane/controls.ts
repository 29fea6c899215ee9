import { button, h } from "../dom";
import type { Review } from "../kernel/review";
import type { Desk } from "./desk";

/** The comment box and the buttons that decide. */
export class Controls {
  readonly comment = h("input", {
    type: "text",
    "aria-label": "Comment",
    placeholder: "Comment (C), saved with the label",
    maxlength: "10000",
    autocomplete: "off",
  });
  readonly #labels = h("div", { class: "sw-labels" });
  readonly element: HTMLElement;
  /** What was typed for each note, so that an undo or a look at another note does not lose it. */
  readonly #drafts = new Map<string, string>();

  constructor(
    private readonly review: Review,
    private readonly desk: Desk,
    refocus: () => void,
  ) {
    const defer = button("Defer", "D", (event) => this.decide(null, event));
    const undo = button("Undo", "U", () => desk.undo());
    this.element = h("footer", {}, this.#labels, h("div", { class: "sw-others" }, this.comment, defer, undo));

    review.setup.watch(({ labels }) => {
      const buttons = labels.map(([name, positive], at) => {
        const choice = button(name, at < 9 ? `${at + 1}` : null, (event) => this.decide(name, event));
        choice.title = `${name}: counts as ${positive ? "positive" : "negative"}`;
        choice.classList.toggle("sw-positive", positive);
        return choice;
      });
      if (this.#labels.contains(document.activeElement)) refocus();
      this.#labels.replaceChildren(...buttons);
    });
    desk.shown.watch(({ note }) => {
      this.comment.value = this.#drafts.get(this.#draftKey()) ?? note?.comment ?? "";
      review.setup.value?.labels.forEach(([name], at) => {
        this.#labels.children[at]?.setAttribute("aria-current", `${name === note?.label}`);
      });
    });

    this.comment.addEventListener("input", () => this.#drafts.set(this.#draftKey(), this.comment.value));
    this.comment.addEventListener("keydown", (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      refocus();
      // A note that is decided already has no label coming to carry the comment.
      const note = desk.shown.value?.note;
      if (event.key === "Enter" && note?.revision && note.comment !== this.comment.value)
        this.decide(note.label, event);
    });
  }

  decide(label: string | null, event: Event): void {
    this.desk.decide(label, this.comment.value, event.timeStamp);
  }

  labelAt(position: number, event: Event): void {
    const label = this.review.setup.value?.labels[position];
    if (label) this.decide(label[0], event);
  }

  #draftKey(): string {
    const note = this.desk.shown.value?.note;
    return `${note?.revision} ${note?.id}`;
  }
}
