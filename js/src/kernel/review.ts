import { Observable } from "../observable";
import type { Connection } from "./connection";
import { TROUBLE } from "./health";
import type { Overview, Queue, Setup } from "./protocol";

/** What the widgets of one review tell each other within the page. */
interface Gestures {
  /** A point of a plot was clicked. */
  open: number;
  /** A panel asks for the note with this id. */
  note: string;
  /** The threshold or the depth is being dragged, and is not saved yet. Null once it is, or has failed to be. */
  drag: { name: string; value: number | null };
  /** The kernel has this value, though the overview that says so is still to come. */
  saved: { name: string; value: number; revision: number };
}

/** The latest that one view knows of its review. */
export class Review {
  readonly setup = new Observable<Setup>();
  readonly overview = new Observable<Overview>();
  readonly queue = new Observable<Queue>();
  /** Why what is on screen may be out of date, or "". */
  readonly trouble = new Observable<string>();
  #fault = "";
  #refreshing = false;

  constructor(readonly kernel: Connection) {
    kernel.health.watch(() => this.#report(this.#fault));
    const { view } = kernel;
    const hello = () => kernel.ask("hello", { view }).then(({ setup, queue }) => this.#adopt(setup, queue), this.fail);
    kernel.whenConnected(hello);
    kernel.listen(({ overview, fault, dismissed }) => {
      if (dismissed) hello();
      else this.#report(fault);
      if (!overview) return;
      this.#adopt(overview.setup, null);
      this.overview.set(overview);
      this.#refresh();
    });
    // If the kernel is gone, there is nobody to say goodbye to.
    kernel.signal.addEventListener("abort", () => kernel.ask("goodbye", { view }).catch(() => {}));
  }

  readonly fail = (error: Error): void => this.#report(error.message);

  /** Undefined for no label, and for one that is no longer offered. */
  isPositive(label: string | null): boolean | undefined {
    return this.setup.value?.labels.find(([name]) => name === label)?.[1];
  }

  /** Of two replies that cross, the later revision stands. */
  advance(queue: Queue): void {
    if (queue.revision >= (this.queue.value?.revision ?? 0)) this.queue.set(queue);
  }

  /** Ask for the next note of the queue, or of the disputes. */
  ask(adjudicating: boolean): void {
    this.kernel.ask("queue", { adjudicating }).then((queue) => this.advance(queue), this.fail);
  }

  tell<Name extends keyof Gestures>(name: Name, value: Gestures[Name]): void {
    const detail = { review: this.setup.value?.review, value };
    window.dispatchEvent(new CustomEvent(`satwidget:${name}`, { detail }));
  }

  hear<Name extends keyof Gestures>(name: Name, act: (value: Gestures[Name]) => void): void {
    const listener = (event: Event) => {
      const { review, value } = (event as CustomEvent).detail;
      if (review === this.setup.value?.review) act(value);
    };
    window.addEventListener(`satwidget:${name}`, listener, { signal: this.kernel.signal });
  }

  /** A push never carries a note, since taking one writes to the log. A pane that has fallen behind asks for it. */
  async #refresh(): Promise<void> {
    const [queue, overview] = [this.queue.value, this.overview.value];
    if (this.#refreshing || !queue || !overview || queue.revision >= overview.revision) return;
    this.#refreshing = true;
    try {
      this.advance(await this.kernel.ask("refresh", {}));
    } catch (error) {
      return this.fail(error as Error);
    } finally {
      this.#refreshing = false;
    }
    if (this.overview.value !== overview) this.#refresh();
  }

  #adopt(setup: Setup, queue: Queue | null): void {
    if (JSON.stringify(setup) !== JSON.stringify(this.setup.value)) this.setup.set(setup);
    if (queue) this.advance(queue);
  }

  #report(fault: string): void {
    this.#fault = fault;
    const trouble = TROUBLE[this.kernel.health.value ?? "ready"] || fault;
    if (trouble !== this.trouble.value) this.trouble.set(trouble);
  }
}
