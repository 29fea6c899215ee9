import { captioned, section, textBox, tickBox } from "../codebook/inputs";
import { h } from "../dom";
import type { Question, Reading, ValidationDraft } from "../kernel/app";
import { goalBoxes } from "../sample/goal";
import { oneOf } from "./parts";
import type { FormDraft } from "./visit";

const PURPOSES: [string, boolean, string][] = [
  ["Find the positives", false, "You read the likeliest notes first, until enough of the positives are found."],
  ["Validate an algorithm", true, "You read a blind random sample, which gives its PPV and its sensitivity."],
];
const PREDICTED = "Columns with the algorithms' flags or scores";

/** The parts of the form that say what the review is for and, if that is a validation, of what. */
export class PurposeEditor {
  readonly choice: HTMLElement;
  readonly validation: HTMLElement;
  readonly #draft: ValidationDraft;
  readonly #predicted = h("div", { class: "sw-ticks", role: "group", "aria-label": PREDICTED });
  readonly #cutoffs = h("div", { class: "sw-app-grid" });

  /** `suit` fits the rest of the form to the choice. */
  constructor(draft: FormDraft, suit: (validates: boolean) => void) {
    this.#draft = draft.validation;
    this.validation = h(
      "div",
      { class: "sw-app-questions" },
      section("What to validate", h("span", {}, PREDICTED), this.#predicted, this.#cutoffs),
      section("The sample", goalBoxes(draft.validation.goal)),
    );
    const choose = (validates: boolean) => {
      draft.validates = validates;
      this.validation.hidden = !validates;
      suit(validates);
    };
    choose(draft.validates);
    this.choice = section("What the review is for", oneOf("What the review is for", PURPOSES, draft.validates, choose));
  }

  /** Any column may be an algorithm's, but for those that say what a note is. */
  show(columns: string[], { columns: roles, more_text }: Reading): void {
    const taken = [roles.id, roles.text, roles.patient, roles.date, ...more_text];
    const names = columns.filter((name) => !taken.includes(name));
    if (!columns.length || this.#predicted.dataset.names === JSON.stringify(names)) return;
    this.#predicted.dataset.names = JSON.stringify(names);
    const draft = this.#draft;
    draft.predicted = draft.predicted.filter((name) => names.includes(name));
    const tick = (name: string) =>
      tickBox(name, draft.predicted.includes(name), (isTicked) => {
        draft.predicted = names.filter((other) => (other === name ? isTicked : draft.predicted.includes(other)));
        this.#showCutoffs();
      });
    this.#predicted.replaceChildren(...(names.length ? names.map(tick) : [h("small", {}, "There is no such column.")]));
    this.#showCutoffs();
  }

  /** Whoever fills in the form may go on to read the note in the preview. */
  blind(preview: HTMLElement): void {
    const secrets = this.validation.hidden ? [] : ["Score", ...this.#draft.predicted];
    for (const detail of preview.querySelectorAll<HTMLElement>("[data-detail]")) {
      detail.hidden = secrets.includes(detail.dataset.detail ?? "");
    }
  }

  #showCutoffs(): void {
    const { predicted, cutoffs } = this.#draft;
    const boxes = predicted.map((column) => {
      const box = textBox(
        `Cut-off for ${column}`,
        Object.hasOwn(cutoffs, column) ? (cutoffs[column] ?? "") : "",
        (value) => {
          cutoffs[column] = value;
        },
      );
      return captioned(`Cut-off for ${column}`, box, "if scores");
    });
    this.#cutoffs.replaceChildren(...boxes);
  }

  /** The box that a question is about, if it is one of these. */
  boxFor({ about, column }: Question): HTMLElement | null {
    if (about === "predicted") return this.#predicted.querySelector("input");
    const at = this.#draft.predicted.indexOf(column);
    return about === "cutoff" ? (this.#cutoffs.querySelectorAll("input")[Math.max(at, 0)] ?? null) : null;
  }
}
