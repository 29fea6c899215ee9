const RETRY_MS = 50;
const RELEASES = ["pointerup", "pointercancel", "pointerleave", "contextmenu"];

/** A browser drops the click on what is replaced or moved between the press and the release. This lets a redraw wait. */
export class Presses {
  #isDown = false;
  #timer = 0;

  constructor(private readonly element: HTMLElement) {
    // `:active` does for the space bar, but Firefox leaves it unset for a mouse press whose default is prevented.
    for (const type of ["pointerdown", ...RELEASES]) {
      element.addEventListener(type, ({ target }) => {
        // A press on the element itself, such as on its scrollbar, has no click to lose.
        this.#isDown = type === "pointerdown" && target !== element;
      });
    }
  }

  /** Runs `draw` at once, or when nothing in the element is held down any more. Of several that wait, the latest runs. */
  after(draw: () => void): void {
    clearTimeout(this.#timer);
    if (this.#isDown || this.element.querySelector(":active"))
      this.#timer = setTimeout(() => this.after(draw), RETRY_MS);
    else draw();
  }
}
