import { button, h, setText } from "../dom";
import type { Review } from "../kernel/review";
import type { Keyboard } from "../keyboard";
import type { Form } from "./form";
import type { Labeller } from "./labeller";
import type { Reader } from "./reader";

/** What a model has to offer on the note. The page does not have its verdict until the reviewer asks. */
export class Suggestion {
  readonly #model = h("small");
  readonly #verdict = h("strong", { role: "status" });
  readonly #quote = button("Its quote", "E", () => this.showQuote());
  readonly #accept = button("Accept values", "Y", () => this.accept());
  readonly #ask = button("Reveal verdict", "R", () => this.showVerdict());
  readonly element = h(
    "div",
    { class: "sw-suggestion", role: "group", "aria-label": "Pre-reading", hidden: "" },
    this.#model,
    this.#quote,
    this.#accept,
    this.#ask,
    this.#verdict,
  );

  constructor(
    private readonly review: Review,
    private readonly labeller: Labeller,
    private readonly reader: Reader,
    private readonly form: Form,
    private readonly keyboard: Keyboard,
  ) {
    this.#ask.title = "Show how likely the model found this note. The log records that you asked.";
    labeller.shown.watch(({ note }) => {
      keyboard.leave(this.element);
      this.element.hidden = !note?.suggested;
      this.#model.title = `Pre-read by ${note?.suggested?.model}`;
      setText(this.#model, this.#model.title);
      setText(this.#verdict, "");
      this.#quote.hidden = !note?.suggested?.quote;
      this.#ask.hidden = false;
    });
    form.fields.proposed.watch(({ length }) => {
      this.#accept.hidden = !length;
    });
  }

  showQuote(): void {
    const quote = this.labeller.shown.value?.note?.suggested?.quote;
    this.keyboard.leave(this.element);
    if (quote) this.reader.point(quote);
    else this.labeller.say("The model quoted nothing from this note.");
  }

  accept(): void {
    const hadAny = !this.#accept.hidden;
    this.keyboard.leave(this.element);
    this.form.fields.acceptAll();
    this.labeller.say(hadAny ? "Accepted. The values are saved with your label." : "There are no values to accept.");
  }

  async showVerdict(): Promise<void> {
    const note = this.labeller.shown.value?.note;
    if (!note || this.#ask.hidden) return;
    this.keyboard.leave(this.element);
    try {
      const probability = await this.review.kernel.ask("verdict", { id: note.id });
      if (note !== this.labeller.shown.value?.note) return;
      this.#ask.hidden = true;
      setText(this.#verdict, probability === null ? "No verdict" : `${Math.round(100 * probability)}% likely positive`);
    } catch (error) {
      this.labeller.say((error as Error).message);
    }
  }
}
