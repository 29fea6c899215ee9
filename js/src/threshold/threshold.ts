import { percent } from "../dom";
import type { Stop } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { Observable } from "../observable";

export const STEP = 0.01;

export interface Setting {
  threshold: number;
  /** The ends of the range on offer: 1% to 50%, or as far as Python has set it. */
  low: number;
  high: number;
  stop: Stop | undefined;
}

export const spoken = (threshold: number): string =>
  `${percent(threshold)} of positives may be left: a target of ${percent(1 - threshold)}`;

/** The threshold on screen: the kernel's, except while it is being dragged or saved. */
export class Threshold {
  readonly setting = new Observable<Setting>();
  #dragged: number | null = null;
  #saved: { threshold: number; revision: number } | undefined;
  #saving = false;
  #queued: number | undefined;

  constructor(private readonly review: Review) {
    review.overview.watch(() => this.#show());
    review.hear("saved", (saved) => {
      this.#saved = saved;
      this.#show();
    });
    review.hear("drag", (threshold) => {
      this.#dragged = threshold;
      this.#show();
    });
  }

  drag(threshold: number): void {
    const setting = this.setting.value;
    if (!setting) return;
    const snapped = Math.round(threshold / STEP) / Math.round(1 / STEP);
    this.review.tell("drag", Math.min(setting.high, Math.max(setting.low, snapped)));
  }

  cancel(): void {
    this.review.tell("drag", null);
  }

  /** One save at a time, so that a held arrow key skips steps and does not queue them. */
  async save(): Promise<void> {
    this.#queued = this.#dragged ?? undefined;
    if (this.#saving || this.#queued === undefined) return;
    this.#saving = true;
    try {
      while (this.#queued !== undefined) {
        const threshold: number = this.#queued;
        this.#queued = undefined;
        const revision = await this.review.kernel.ask("threshold", { threshold });
        this.review.tell("saved", { threshold, revision });
      }
      if (this.#dragged === this.#saved?.threshold) this.cancel();
    } catch (error) {
      this.cancel();
      this.review.fail(error as Error);
    }
    this.#saving = false;
  }

  #show(): void {
    const overview = this.review.overview.value;
    if (!overview) return;
    const stored = this.#saved && this.#saved.revision > overview.revision ? this.#saved : overview;
    const threshold = this.#dragged ?? stored.threshold;
    this.setting.set({
      threshold,
      low: stored.threshold < STEP ? 0 : STEP,
      high: Math.max(0.5, stored.threshold),
      stop: overview.stops.find((stop) => Math.abs(stop.threshold - threshold) < 1e-9),
    });
  }
}
