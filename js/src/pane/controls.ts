import type { Guard } from "../chart/guard";
import { button, h, setText } from "../dom";
import type { Review } from "../kernel/review";
import type { Keyboard } from "../keyboard";
import type { Form } from "./form";
import type { Labeller } from "./labeller";

/** The buttons that decide. */
export class Controls {
  readonly #labels = h("div", { class: "sw-labels" });
  readonly others = h("div", { class: "sw-others" });
  readonly element = h("footer", {}, this.#labels, this.others);

  constructor(
    private readonly review: Review,
    private readonly labeller: Labeller,
    private readonly keyboard: Keyboard,
    private readonly form: Form,
    private readonly guard: Guard,
  ) {
    const defer = button("Defer", "D", (event) => this.decide(null, event));
    const undo = button("Undo", "U", () => this.undo());
    this.others.append(form.comment, defer, undo);

    const markLabel = () => {
      const note = labeller.shown.value?.note;
      for (const choice of [...this.#labels.children, defer]) choice.setAttribute("aria-disabled", `${!note}`);
      review.setup.value?.labels.forEach(([name], at) => {
        this.#labels.children[at]?.setAttribute("aria-current", `${name === note?.label}`);
      });
    };
    review.setup.watch(({ labels }) => {
      const buttons = labels.map(([name, positive], at) => {
        const choice = button(name, at < 9 ? `${at + 1}` : null, (event) => this.decide(name, event));
        choice.title = `${name}: counts as ${positive ? "positive" : "negative"}`;
        choice.classList.toggle("sw-positive", positive);
        return choice;
      });
      keyboard.leave(this.#labels);
      this.#labels.replaceChildren(...buttons);
      this.#labels.style.setProperty("--labels", `${labels.length}`);
      markLabel();
    });
    labeller.shown.watch(({ note }) => {
      const skips = Boolean(note?.disputed || note?.recheck);
      defer.hidden = Boolean(note?.votes.length) && !skips;
      if (defer.lastElementChild) setText(defer.lastElementChild, skips ? "Skip" : "Defer");
      markLabel();
    });
  }

  async decide(label: string | null, { timeStamp }: Event): Promise<void> {
    // Left on its button, the focus would let Space or Enter give the same label to the next note.
    this.keyboard.leave(this.element);
    const note = this.labeller.shown.value?.note;
    if (!note || !this.labeller.hasBeenSeen(timeStamp)) return;
    if (label && this.guard.appliesTo(note, label) && !(await this.guard.allows(note, label, timeStamp))) return;
    this.form.send(label, timeStamp);
  }

  labelAt(position: number, event: Event): void {
    const label = this.review.setup.value?.labels[position];
    if (label) this.decide(label[0], event);
  }

  undo(): void {
    this.keyboard.leave(this.element);
    this.labeller.undo();
  }
}
