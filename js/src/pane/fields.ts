import { button, h } from "../dom";
import type { FieldKind, Values } from "../kernel/protocol";
import { selectedSpan } from "../offsets";

type Input = HTMLInputElement | HTMLSelectElement;

/** What the review asks beside the label. */
export class Fields {
  readonly element = h("div", { class: "sw-extras", role: "group", "aria-label": "Fields", hidden: "" });
  #inputs: { name: string; kind: FieldKind; input: Input }[] = [];

  constructor(private readonly page: HTMLElement) {}

  define(fields: [string, FieldKind][]): void {
    this.#inputs = fields.map(([name, kind]) => ({ name, kind, input: inputFor(name, kind) }));
    const boxes = this.#inputs.map(({ name, kind, input }) => {
      const box = h("div", { class: kind === "quote" || kind === "text" ? "sw-wide" : "" });
      box.append(h("label", {}, h("small", {}, name), input));
      if (kind !== "quote") return box;
      const take = button("Quote", "Q", () => this.quote(input));
      // A press on the button would otherwise clear the selection.
      take.addEventListener("pointerdown", (event) => event.preventDefault());
      box.append(take);
      return box;
    });
    this.element.replaceChildren(...boxes);
    this.element.hidden = !fields.length;
  }

  get values(): Values {
    const filled = this.#inputs.filter(({ input }) => input.value);
    return Object.fromEntries(
      filled.map(({ name, kind, input }) => [name, kind === "number" ? Number(input.value) : input.value]),
    );
  }

  set values(values: Values) {
    const given = new Map(Object.entries(values));
    for (const { name, input } of this.#inputs) input.value = `${given.get(name) ?? ""}`;
  }

  /** A date or a number that is half typed reads as empty, and would be dropped without a word. */
  get unfinished(): string | undefined {
    return this.#inputs.find(({ input }) => input.validity.badInput)?.name;
  }

  focus(): void {
    this.#inputs[0]?.input.focus({ preventScroll: true });
  }

  /** Puts what is selected in the note into `chosen`, or else into the first empty quote or the last. */
  quote(chosen?: Input): void {
    const quotes = this.#inputs.filter(({ kind }) => kind === "quote").map(({ input }) => input);
    const input = chosen ?? quotes.find((one) => !one.value) ?? quotes.at(-1);
    const passages = [...this.page.querySelectorAll(".sw-text")].map((text) =>
      text.textContent?.slice(...(selectedSpan(text) ?? [0, 0])),
    );
    const passage = passages.find(Boolean);
    if (!input || !passage) return;
    input.value = passage.replace(/\s+/g, " ");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function inputFor(name: string, kind: FieldKind): Input {
  if (Array.isArray(kind)) {
    return h("select", { "aria-label": name }, ...["", ...kind].map((value) => h("option", { value }, value)));
  }
  const attributes: Record<string, string> = {
    number: { type: "number", step: "any" },
    date: { type: "date", max: "9999-12-31" },
    text: { type: "text" },
    quote: { type: "text", placeholder: "Select a passage, then Q" },
  }[kind];
  return h("input", { autocomplete: "off", ...attributes });
}
