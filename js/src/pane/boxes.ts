import { button, h } from "../dom";
import { type AskedField, NOT_DOCUMENTED } from "../kernel/fields";
import type { Entry } from "./answers";

/** More choices than these are one stop for the Tab key, and scroll. */
const FEW_CHOICES = 8;

/** Where one field is filled in, for one repeat. Every change sends an "input" event from within `control`. */
export interface Box {
  readonly control: HTMLElement;
  /** What stands behind the control. */
  readonly buttons: HTMLElement[];
  entry: Entry;
  focus(): void;
}

export function boxFor(field: AskedField, name: string): Box {
  if (field.kind !== "choice") return new TextBox(field, name);
  return field.several ? new Ticks(field, name) : new Dropdown(field, name);
}

/** The choices with their captions. Those that are retired are there only while the `entry` has them. */
function choicesFor(field: AskedField, entry: Entry): [choice: string, caption: string][] {
  const offered = field.not_documented ? [...field.choices, NOT_DOCUMENTED] : field.choices;
  const shown = [...new Set([...offered, ...entry])];
  return shown.map((choice) => [choice, offered.includes(choice) ? choice : `${choice} (retired)`]);
}

class TextBox implements Box {
  readonly control: HTMLInputElement;
  readonly buttons: HTMLElement[] = [];
  /** A box of one line cannot hold line breaks, so what it was given counts until somebody changes it. */
  #given = "";
  /** What "not documented" has taken the place of. */
  #setAside = "";

  constructor(field: AskedField, name: string) {
    // A browser's own box for numbers drops a decimal comma, and its box for dates takes no year or month alone.
    const attributes: Record<string, Record<string, string>> = {
      number: { inputmode: "decimal" },
      date: { placeholder: field.partial ? "Year, month or day" : "YYYY-MM-DD" },
      quote: { placeholder: "Select text" },
    };
    this.control = h("input", { type: "text", "aria-label": name, autocomplete: "off", ...attributes[field.kind] });
    if (field.kind === "quote") {
      // The box has room for only a few of its words.
      this.control.addEventListener("pointerenter", () => {
        this.control.title = this.control.value;
      });
    }
    if (field.not_documented) {
      const toggle = button("ND", null, () => this.#toggle());
      toggle.title = "Not documented";
      toggle.setAttribute("aria-label", `ND: ${name} is ${NOT_DOCUMENTED}`);
      this.buttons.push(toggle);
      this.control.addEventListener("input", () => this.#showState());
    }
  }

  get entry(): Entry {
    const { value } = this.control;
    return value.trim() ? [value === oneLine(this.#given) ? this.#given : value] : [];
  }

  set entry([text = ""]: Entry) {
    [this.#given, this.#setAside, this.control.value] = [text, "", oneLine(text)];
    this.#showState();
  }

  focus(): void {
    this.control.focus({ preventScroll: true });
  }

  #toggle(): void {
    const { value } = this.control;
    [this.control.value, this.#setAside] = value === NOT_DOCUMENTED ? [this.#setAside, ""] : [NOT_DOCUMENTED, value];
    this.control.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #showState(): void {
    this.buttons[0]?.setAttribute("aria-pressed", `${this.control.value === NOT_DOCUMENTED}`);
  }
}

const oneLine = (text: string): string => text.replace(/[\r\n]+/g, " ");

class Dropdown implements Box {
  readonly control: HTMLSelectElement;
  readonly buttons = [];

  constructor(
    private readonly field: AskedField,
    name: string,
  ) {
    this.control = h("select", { "aria-label": name });
  }

  get entry(): Entry {
    return this.control.value ? [this.control.value] : [];
  }

  set entry(entry: Entry) {
    const choices: [string, string][] = [["", ""], ...choicesFor(this.field, entry)];
    if (isOther(choices, this.control.options)) {
      this.control.replaceChildren(...choices.map(([value, caption]) => h("option", { value }, caption)));
    }
    this.control.value = entry[0] ?? "";
  }

  focus(): void {
    this.control.focus({ preventScroll: true });
  }
}

class Ticks implements Box {
  readonly control: HTMLElement;
  readonly buttons = [];
  #inputs: HTMLInputElement[] = [];

  constructor(
    private readonly field: AskedField,
    name: string,
  ) {
    this.control = h("div", { class: "sw-slot-choices", role: "group", "aria-label": name });
    this.control.addEventListener("input", ({ target }) => this.#keepApart(target as HTMLInputElement));
    this.control.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      this.#inputs.at((this.#inputs.indexOf(event.target as HTMLInputElement) + step) % this.#inputs.length)?.focus();
    });
  }

  get entry(): Entry {
    return this.#inputs.filter(({ checked }) => checked).map(({ value }) => value);
  }

  set entry(entry: Entry) {
    const choices = choicesFor(this.field, entry);
    if (isOther(choices, this.#inputs)) {
      const tabindex = (at: number) => (at && choices.length > FEW_CHOICES ? "-1" : "0");
      this.#inputs = choices.map(([value], at) => h("input", { type: "checkbox", value, tabindex: tabindex(at) }));
      this.control.replaceChildren(
        ...choices.map(([, caption], at) => h("label", {}, this.#inputs[at] ?? "", caption)),
      );
    }
    for (const input of this.#inputs) input.checked = entry.includes(input.value);
  }

  focus(): void {
    this.#inputs[0]?.focus({ preventScroll: true });
  }

  /** "Not documented" and the choices rule each other out. */
  #keepApart(changed: HTMLInputElement): void {
    if (!this.field.not_documented || !changed.checked) return;
    for (const input of this.#inputs) {
      if (input !== changed && [input.value, changed.value].includes(NOT_DOCUMENTED)) input.checked = false;
    }
  }
}

const isOther = (choices: [string, string][], shown: ArrayLike<{ value: string }>): boolean =>
  choices.length !== shown.length || choices.some(([choice], at) => choice !== shown[at]?.value);
