import { afterPaint, button, h } from "../dom";
import { highlight } from "../highlights";
import type { Note, Span } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { Observable } from "../observable";
import { rangesAt } from "../offsets";
import { card } from "./card";
import { pointOutCue, showStatuses } from "./statuses";
import { noteText, setFolded } from "./text";

const NOT_ENGLISH: [string, string] = ["Keywords", "have no status, as this note is not in English"];

/** The note on screen, with its details, its folds, its score and why. */
export class Reader {
  readonly page = h("div", { class: "sw-page", tabindex: "0", role: "group", "aria-label": "Note" });
  readonly #details = h("p", { class: "sw-details" });
  readonly #folds = button("Copied text", "O", () => this.toggleFolds());
  readonly header = h("div", { class: "sw-note-header", tabindex: "0" }, this.#folds, this.#details);
  readonly score = button("Score", "S", () => this.toggleScore());
  readonly why = button("Why", "W", () => this.toggleWhy());
  /** A keyword has come into view: its note's id, and where it starts. */
  readonly seen = new Observable<[id: string, start: number]>();
  /** The keyword that was stepped to, also once more when its status is known. */
  readonly current = new Observable<HTMLElement | null>();
  readonly #watcher = new IntersectionObserver((entries) => this.#notice(entries), { root: this.page, threshold: 0.5 });
  #note: Note | null = null;
  #text: HTMLElement = h("div");
  #scoreShown = false;
  #whyShown = false;
  #whyRemark = "";
  #isEnglish = true;

  constructor(private readonly review: Review) {
    this.#folds.hidden = true;
    this.page.addEventListener("pointerover", ({ target }) => {
      pointOutCue(this.#text, (target as Element).closest("mark") ?? this.current.value ?? null);
    });
    review.setup.watch(({ scored, explains }) => {
      this.score.hidden = !scored;
      this.why.hidden = !explains;
    });
    review.kernel.signal.addEventListener("abort", () => this.#watcher.disconnect());
  }

  show(note: Note | null): void {
    [this.#note, this.#whyRemark, this.#isEnglish] = [note, "", true];
    if (note) this.#draw(note, [], this.#startsFolded(note));
    else this.#drawNone();
    this.page.scrollTop = 0;
    this.#showDetails();
    if (this.#whyShown) this.#explain();
  }

  /** Scrolls to a keyword or to any other span, out of its fold if need be. */
  point(span: Span): void {
    this.current.value?.removeAttribute("aria-current");
    this.#unfoldAt([span]);
    const mark = this.#text.querySelector<HTMLElement>(`mark[data-start="${span[0]}"]`);
    const range = rangesAt(this.#text)(span);
    mark?.setAttribute("aria-current", "true");
    highlight("sw-pointed", this.#text, mark ? [] : [range]);
    // scrollIntoView would move the notebook too, and the buttons with it.
    const below = range.getBoundingClientRect().top - this.page.getBoundingClientRect().top;
    this.page.scrollTop += below - this.page.clientHeight / 3;
    this.#setCurrent(mark);
  }

  /** Marks what a search has found, and goes to the first. */
  showMatches(spans: Span[]): void {
    this.#unfoldAt(spans);
    highlight("sw-match", this.#text, spans.map(rangesAt(this.#text)));
    if (spans[0]) this.point(spans[0]);
  }

  toggleFolds(): boolean {
    const copied = this.#copied();
    this.#fold(!copied.some(({ hidden }) => hidden));
    return copied.length > 0;
  }

  toggleScore(): void {
    this.#scoreShown = !this.#scoreShown;
    this.#showDetails();
  }

  toggleWhy(): void {
    this.#whyShown = !this.#whyShown;
    this.#explain();
  }

  /** A note that gets a label of its own has to be read whole, as nobody may ever open the one that it copies. */
  #startsFolded(note: Note): boolean {
    return note.record === note.chart || note.record !== this.review.queue.value?.next?.record;
  }

  #draw(note: Note, phrases: Span[], folded: boolean): void {
    const quote = note.suggested?.quote ?? null;
    const text = note.text && !note.card ? noteText(note.text, note.layout, quote, phrases) : this.#withoutText(note);
    this.#text = text;
    this.#fold(folded);
    if (quote) this.#unfoldAt([quote]);
    this.page.replaceChildren(text);
    this.#setCurrent(null);
    this.#watcher.disconnect();
    if (note.chart_size > 1) for (const mark of text.querySelectorAll("mark")) this.#watcher.observe(mark);
    afterPaint(async () => {
      const isEnglish = !text.isConnected || (await showStatuses(this.review, note, text));
      if (!text.isConnected) return;
      this.#setCurrent(this.current.value ?? null);
      this.#isEnglish = isEnglish;
      if (!isEnglish) this.#showDetails();
    });
  }

  #withoutText(note: Note): HTMLElement {
    if (note.card) return card(note.card);
    const why = this.review.setup.value?.cards
      ? "This patient has no card: they have no events, or ranked below the top. Look them up by their id."
      : "This note has no text here. Look it up by its id.";
    return h("p", { class: "sw-empty" }, why);
  }

  #drawNone(): void {
    const queue = this.review.queue.value;
    const again = button("Get a note", null, () => {
      this.page.focus({ preventScroll: true });
      this.review.ask(false);
    });
    const none = h("p", { class: "sw-empty" }, `${queue?.why_none ?? ""} `, ...(queue?.retry ? [again] : []));
    // Each label of a colleague's comes here, and a new button would lose a click that is under way.
    if (none.isEqualNode(this.#text)) return;
    this.#text = none;
    this.#fold(false);
    this.page.replaceChildren(this.#text);
  }

  #setCurrent(mark: HTMLElement | null): void {
    pointOutCue(this.#text, mark);
    this.current.set(mark);
  }

  #notice(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !this.#note || !target.isConnected) continue;
      this.#watcher.unobserve(target);
      this.seen.set([this.#note.id, Number((target as HTMLElement).dataset.start)]);
    }
  }

  #copied(): HTMLElement[] {
    return [...this.#text.querySelectorAll<HTMLElement>(".sw-copied")];
  }

  #fold(folded: boolean): void {
    const copied = this.#copied();
    for (const part of copied) setFolded(part, folded);
    this.#folds.hidden = !copied.length;
    this.#folds.setAttribute("aria-pressed", `${!folded}`);
  }

  #unfoldAt(spans: Span[]): void {
    const folds = this.#note?.layout.folds ?? [];
    this.#copied().forEach((copied, at) => {
      const [from = 0, to = 0] = folds[at] ?? [];
      if (spans.some(([start, end]) => start < to && from < end)) setFolded(copied, false);
    });
  }

  /** Asked for after the note is drawn, so that it never holds up a key press. */
  async #explain(): Promise<void> {
    const note = this.#note;
    this.why.setAttribute("aria-pressed", `${this.#whyShown}`);
    if (!note?.text) return;
    try {
      const why = this.#whyShown ? await this.review.kernel.ask("why", { id: note.id }) : null;
      if (note !== this.#note || (why && !this.#whyShown)) return;
      const wasFolded = this.#copied().some(({ hidden }) => hidden);
      this.#draw(note, why?.phrases ?? [], wasFolded);
      this.#unfoldAt(why?.phrases ?? []);
      this.#whyRemark = why?.remark ?? "";
      this.#showDetails();
    } catch (error) {
      this.review.fail(error as Error);
    }
  }

  #showDetails(): void {
    const note = this.#note;
    this.score.setAttribute("aria-pressed", `${this.#scoreShown}`);
    if (!note) {
      this.#details.replaceChildren();
      return;
    }
    const missing = note.rank ? "none" : "hidden for the audit";
    const score = note.score?.toLocaleString("en-US", { maximumSignificantDigits: 8 }) ?? missing;
    const pairs = [...note.details];
    if (this.#scoreShown) pairs.unshift(["Score", score]);
    if (!this.#isEnglish) pairs.push(NOT_ENGLISH);
    if (this.#whyRemark) pairs.push(["Why", this.#whyRemark]);
    const titles = [note.kind, note.date].flatMap((words) => (words ? [h("strong", {}, words), " "] : []));
    const others = pairs.flatMap(([name, value]) => [h("span", {}, h("small", {}, name), ` ${value}`), " "]);
    this.#details.replaceChildren(...titles, ...others);
  }
}
