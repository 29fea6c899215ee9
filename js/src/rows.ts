import { h } from "./dom";
import { reveal } from "./offsets";
import { Presses } from "./pressing";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** A list of buttons in a drawer. It is one stop for Tab, and the arrow keys move within it. */
export class Rows {
  readonly element = h("ol", { class: "sw-rows" });
  readonly #presses = new Presses(this.element);

  constructor(private readonly refocus: () => void) {
    this.element.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      const buttons = this.#buttons();
      this.focus(buttons[buttons.indexOf(event.target as HTMLButtonElement) + step]);
    });
  }

  /** `filled` runs once the items are in, which waits for a click that is under way. */
  fill(items: HTMLElement[], filled?: () => void): void {
    this.#presses.after(() => {
      this.#replace(items);
      filled?.();
    });
  }

  /** The focus stays with the button that has the same `data-key`. Without one it goes home, and not to JupyterLab. */
  #replace(items: HTMLElement[]): void {
    const focused = this.#buttons().find((button) => button === document.activeElement);
    if (focused) this.refocus();
    this.element.replaceChildren(...items);
    const buttons = this.#buttons();
    this.#enterAt(buttons.find((button) => button.ariaCurrent === "true") ?? buttons[0]);
    const key = focused?.dataset.key;
    if (key) this.focus(buttons.find((button) => button.dataset.key === key));
  }

  focus(button: HTMLButtonElement | undefined): void {
    if (!button) return;
    this.#enterAt(button);
    button.focus({ preventScroll: true });
    reveal(button, this.element);
  }

  get first(): HTMLButtonElement | undefined {
    return this.#buttons()[0];
  }

  #enterAt(chosen: HTMLButtonElement | undefined): void {
    for (const button of this.#buttons()) button.tabIndex = button === chosen ? 0 : -1;
  }

  #buttons(): HTMLButtonElement[] {
    return [...this.element.querySelectorAll("button")];
  }
}

/** A button for `Rows`. */
export function row(key: string, act: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const element = h("button", { type: "button", "data-key": key }, ...children);
  element.addEventListener("click", act);
  return element;
}
