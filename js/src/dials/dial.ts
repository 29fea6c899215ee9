import type { Overview } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { Observable } from "../observable";

export type DialName = "threshold" | "depth";

export interface Setting {
  value: number;
  /** The values on offer, in ascending order. The kernel's own is always among them. */
  steps: number[];
  overview: Overview;
}

/** Whole percents from 1% to 50%, or as far as Python has set the threshold. */
function thresholds({ threshold }: Overview): number[] {
  const whole = Array.from({ length: Math.max(50, Math.floor(100 * threshold)) }, (_, at) => (at + 1) / 100);
  return [...new Set([...whole, threshold])].sort((one, other) => one - other);
}

const STEPS = { threshold: thresholds, depth: ({ depths }: Overview) => depths.map(({ depth }) => depth) };

/** The threshold or the depth on screen: the kernel's, except while it is being dragged or saved. */
export class Dial {
  readonly setting = new Observable<Setting>();
  #dragged: number | null = null;
  #saved: { value: number; revision: number } | undefined;
  #saving = false;
  #due = false;

  constructor(
    private readonly review: Review,
    private readonly name: DialName,
  ) {
    review.overview.watch(() => this.#show());
    review.hear("saved", (saved) => {
      if (saved.name !== name) return;
      this.#saved = saved;
      this.#show();
    });
    review.hear("drag", (dragged) => {
      if (dragged.name !== name) return;
      this.#dragged = dragged.value;
      this.#show();
    });
  }

  /** To the step that is nearest by `distance`. */
  drag(distance: (step: number) => number): void {
    const steps = this.setting.value?.steps;
    if (!steps) return;
    const value = steps.reduce((best, step) => (Math.abs(distance(step)) < Math.abs(distance(best)) ? step : best));
    this.review.tell("drag", { name: this.name, value });
  }

  /** So many steps up, or down if negative, as far as there are any. */
  move(count: number): void {
    const setting = this.setting.value;
    if (!setting) return;
    const { steps, value } = setting;
    const wanted = steps[Math.min(steps.length - 1, Math.max(0, steps.indexOf(value) + count))] ?? value;
    this.drag((step) => step - wanted);
  }

  cancel(): void {
    this.review.tell("drag", { name: this.name, value: null });
  }

  /** One save at a time, so that a held arrow key skips steps and does not queue them. */
  async save(): Promise<void> {
    this.#due = true;
    if (this.#saving) return;
    this.#saving = true;
    try {
      while (this.#due && this.#dragged !== null) {
        const value = this.#dragged;
        this.#due = false;
        const revision = await (this.name === "depth"
          ? this.review.kernel.ask("depth", { depth: value })
          : this.review.kernel.ask("threshold", { threshold: value }));
        this.review.tell("saved", { name: this.name, value, revision });
      }
      if (this.#dragged === this.#saved?.value) this.cancel();
    } catch (error) {
      this.cancel();
      this.review.fail(error as Error);
    }
    this.#saving = false;
  }

  #show(): void {
    const overview = this.review.overview.value;
    if (!overview) return;
    const stored = this.#saved && this.#saved.revision > overview.revision ? this.#saved.value : overview[this.name];
    this.setting.set({ value: this.#dragged ?? stored, steps: STEPS[this.name](overview), overview });
  }
}

export class Dials {
  readonly threshold: Dial;
  readonly depth: Dial;

  constructor(review: Review) {
    this.threshold = new Dial(review, "threshold");
    this.depth = new Dial(review, "depth");
  }
}
