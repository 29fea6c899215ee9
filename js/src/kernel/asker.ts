/** The shortest pause at each pace. A pause is half of the time since anything last happened, up to `LONGEST_MS`. */
const SHORTEST_MS = { eager: 100, patient: 500 };
const LONGEST_MS = 2000;

/** Null for as long as there is nothing to ask for. */
export type Pace = keyof typeof SHORTEST_MS | null;

/**
 * Asks again and again, but only while the page shows, since each time the kernel flashes busy.
 * It waits for each answer, so a running cell has at most one request behind it.
 */
export class Asker {
  #stirredAt = 0;
  #timer = 0;
  #isAsking = false;

  constructor(
    private readonly pace: () => Pace,
    private readonly ask: () => Promise<void>,
    private readonly signal: AbortSignal,
  ) {
    document.addEventListener("visibilitychange", () => this.stir(), { signal });
  }

  /** Something has happened, so more may follow soon. */
  stir(): void {
    this.#stirredAt = performance.now();
    this.#plan();
  }

  #plan(): void {
    clearTimeout(this.#timer);
    const pace = this.pace();
    if (!pace || this.#isAsking || document.hidden) return;
    const pause = Math.max(SHORTEST_MS[pace], (performance.now() - this.#stirredAt) / 2);
    this.#timer = setTimeout(() => this.#run(), Math.min(pause, LONGEST_MS));
  }

  async #run(): Promise<void> {
    if (this.signal.aborted) return;
    this.#isAsking = true;
    // A connection that fails says so by its health.
    await this.ask().catch(() => {});
    this.#isAsking = false;
    this.#plan();
  }
}
