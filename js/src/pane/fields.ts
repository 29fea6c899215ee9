import { button, h } from "../dom";
import type { Asked, AskedField } from "../kernel/fields";
import type { Subject } from "../kernel/protocol";
import type { Keyboard } from "../keyboard";
import { Observable } from "../observable";
import { type Answers, areAlike, carriedOver, differ, type Entry, successorOf } from "./answers";
import { type Box, boxFor } from "./boxes";
import { passageIn } from "./passage";
import { Proposals } from "./proposals";

/** A box, and what it is for. */
interface Slot {
  field: AskedField;
  repeat: number;
  box: Box;
  /** It is on the page only while the box shows a model's value. */
  accept: HTMLElement;
}

/** What the review asks beside the label. */
export class Fields {
  readonly element = h("div", { class: "sw-extras", role: "group", "aria-label": "Fields", hidden: "" });
  /** The field of each box that shows a model's value, which nobody has accepted. That is no part of `answers`. */
  readonly proposed = new Observable<AskedField[]>();
  #proposals = new Proposals();
  #asked: Asked = [];
  #answers: Answers = new Map();
  #slots: Slot[] = [];
  /** For each thing that repeats, how many of it are on screen. */
  #counts = new Map<string, number>();

  constructor(
    private readonly page: HTMLElement,
    private readonly keyboard: Keyboard,
    private readonly say: (text: string) => void,
  ) {
    // Left on a checkbox, the focus would let Space tick it again, and Escape leave the note.
    this.element.addEventListener("click", ({ detail, target }) => {
      const ticks = (target as Element).closest(".sw-slot-choices");
      if (detail && ticks) setTimeout(() => keyboard.leave(ticks));
    });
    this.element.addEventListener("keydown", (event) => {
      const leaves = { Escape: "button, [type=checkbox]", Enter: "[type=checkbox]" }[event.key];
      if (!leaves || !(event.target as Element).matches(leaves)) return;
      event.preventDefault();
      keyboard.refocus();
    });
  }

  get asked(): Asked {
    return this.#asked;
  }

  /** What is filled in stays, and so does the caret, or the next digit that is typed would label the note.
   * If the caret's field is gone, it goes to `refuge`. */
  define(asked: Asked, refuge: HTMLElement): void {
    const [before, active] = [this.#asked, document.activeElement];
    const focused = this.#slots.find(({ box }) => box.control.contains(active));
    const gone = before.filter(
      ({ name }) => !successorOf(name, before, asked) && this.#answers.get(name)?.flat().length,
    );
    [this.#asked, this.#answers] = [asked, carriedOver(this.#answers, before, asked)];
    this.#draw(this.#neededCounts(this.#counts));
    if (gone[0]) this.say(`“${gone[0].name}” is no longer asked, so nothing new is saved in it.`);
    if (!focused) return;
    const field = successorOf(focused.field.name, before, asked);
    const { box } = this.#slots.find((slot) => slot.field === field && slot.repeat === focused.repeat) ?? {};
    if (box) box.focus();
    else refuge.focus({ preventScroll: true });
    if (active instanceof HTMLInputElement && box?.control instanceof HTMLInputElement) {
      box.control.setSelectionRange(active.selectionStart, active.selectionEnd);
    }
  }

  get answers(): Answers {
    return this.#answers;
  }

  show(answers: Answers, proposals: Proposals): void {
    [this.#answers, this.#proposals] = [answers, proposals];
    proposals.giveWayTo(answers);
    const counts = this.#neededCounts(new Map());
    if ([...counts].some(([word, count]) => count !== this.#counts.get(word))) this.#draw(counts);
    else this.#fill();
  }

  acceptAll(): void {
    for (const slot of this.#slots) this.#accept(slot);
  }

  /** Marks the boxes that hold something else than is `stored`, and says whether anything differs. */
  markUnlike(stored: Answers): boolean {
    for (const { field, repeat, box } of this.#slots) {
      const own = this.#answers.get(field.name)?.[repeat];
      box.control.toggleAttribute("data-unsaved", !areAlike(own, stored.get(field.name)?.[repeat]));
    }
    return differ(this.#answers, stored, this.#asked);
  }

  /** Marks the boxes that a refusal is about, and scrolls to the first. */
  pointOut(subjects: Subject[]): void {
    const refused = this.#slots.filter((slot) =>
      subjects.some(([name, repeat]) => name === slot.field.name && repeat === slot.repeat),
    );
    for (const slot of this.#slots) slot.box.control.toggleAttribute("data-refused", refused.includes(slot));
    if (refused[0]) this.#reveal(refused[0].box);
  }

  focus(): void {
    const [first] = this.#slots;
    if (first) this.#enter(first.box);
  }

  /** Puts what is selected in the note, or else the keyword's sentence, into `chosen`, the first empty quote or the last. */
  quote(chosen?: Box): void {
    const quotes = this.#slots.filter(({ field }) => field.kind === "quote").map(({ box }) => box);
    const box = chosen ?? quotes.find(({ entry }) => !entry.length) ?? quotes.at(-1);
    const passage = passageIn(this.page);
    if (box && passage) {
      box.entry = [passage.replace(/\s+/g, " ").trim()];
      box.control.dispatchEvent(new Event("input", { bubbles: true }));
      this.#reveal(box);
    }
    if (!box) this.say("This review has no field for a quote.");
    else this.say(passage ? "Quoted." : "To quote, first select a passage of the note, or step to a keyword with N.");
  }

  /** Enough of each thing for the answers, and no fewer than `least`. */
  #neededCounts(least: Map<string, number>): Map<string, number> {
    const counts = new Map<string, number>();
    for (const { name, repeats } of this.#asked) {
      const filled = Math.max(this.#answers.get(name)?.length ?? 0, this.#proposals.repeats(name));
      if (repeats) counts.set(repeats, Math.max(1, filled, counts.get(repeats) ?? 0, least.get(repeats) ?? 0));
    }
    return counts;
  }

  /** Fields that repeat together stand where the first of them does. */
  #draw(counts: Map<string, number>): void {
    const [shown, { scrollTop }] = [this.#asked.filter(({ retired }) => !retired), this.element];
    [this.#counts, this.#slots] = [counts, []];
    const parts = shown.flatMap((field) => {
      if (!field.repeats) return [this.#slot(field, 0)];
      const together = shown.filter(({ repeats }) => repeats === field.repeats);
      return field === together[0] ? this.#repeats(field.repeats, together) : [];
    });
    this.keyboard.leave(this.element);
    this.element.replaceChildren(...parts);
    this.element.hidden = !shown.length;
    this.#fill();
    this.element.scrollTop = scrollTop;
  }

  #fill(): void {
    for (const { field, repeat, box } of this.#slots) {
      box.entry = this.#proposals.open(field.name, repeat) ?? this.#answers.get(field.name)?.[repeat] ?? [];
      box.control.removeAttribute("data-refused");
    }
    this.#markProposed();
  }

  #markProposed(): void {
    const proposed = this.#slots.filter(({ field, repeat }) => this.#proposals.open(field.name, repeat));
    for (const slot of this.#slots) {
      const [{ box, accept }, isOpen] = [slot, proposed.includes(slot)];
      box.control.ariaDescription = isOpen ? "The model's value, not accepted yet" : null;
      const element = box.control.closest(".sw-slot");
      if (!isOpen) accept.remove();
      else if (!accept.parentElement) element?.append(accept);
      element?.toggleAttribute("data-proposed", isOpen);
    }
    this.proposed.set(proposed.map(({ field }) => field));
  }

  #accept({ field, repeat, box }: Slot): void {
    if (!this.#proposals.open(field.name, repeat)) return;
    this.#proposals.accept(field.name, repeat);
    box.control.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #repeats(word: string, fields: Asked): HTMLElement[] {
    const count = this.#counts.get(word) ?? 1;
    const rows = Array.from({ length: count }, (_, repeat) => {
      const title = `${word} ${repeat + 1}`;
      const remove = button("×", null, () => this.#remove(word, repeat));
      remove.title = `Remove ${title}`;
      remove.setAttribute("aria-label", remove.title);
      // Tab reaches the button after the boxes, wherever it is drawn.
      const slots = fields.map((field) => this.#slot(field, repeat));
      return h("div", { class: "sw-repeat" }, h("strong", {}, title), ...slots, remove);
    });
    const add = button(`+ ${word}`, null, () => this.#add(word));
    add.className = "sw-add-repeat";
    add.setAttribute("aria-label", `Add ${word}`);
    add.hidden = count >= (fields[0]?.most_repeats ?? 0);
    return [...rows, add];
  }

  #slot(field: AskedField, repeat: number): HTMLElement {
    const name = field.repeats ? `${field.name} (${field.repeats} ${repeat + 1})` : field.name;
    const box = boxFor(field, name);
    box.control.addEventListener("input", () => {
      box.control.removeAttribute("data-refused");
      const entries = [...(this.#answers.get(field.name) ?? [])];
      entries[repeat] = this.#proposals.edited(field.name, repeat, box.entry);
      this.#set(
        field.name,
        Array.from(entries, (entry) => entry ?? []),
      );
      this.#markProposed();
    });
    const rules = [field.required ? "Needed for a positive label." : "", field.range && `Range: ${field.range}.`];
    if (rules.some(Boolean)) box.control.title = rules.join(" ").trim();
    const caption = h("small", {}, field.name);
    if (field.required) caption.append(h("b", { title: rules[0] ?? "" }, "*"));
    if (field.range) caption.append(" ", h("i", {}, field.range));
    const quote = field.kind === "quote" ? [button("Quote", "Q", () => this.quote(box))] : [];
    const captioned = h(field.several ? "div" : "label", { class: "sw-slot-box" }, caption, box.control);
    const attributes = { class: "sw-slot", "data-kind": field.several ? "several" : field.kind };
    const accept = button("✓", null, (event) => {
      // The button is about to go. Somebody who came to it by the Tab key stays where they are.
      if ((event as MouseEvent).detail) this.keyboard.leave(accept);
      else box.focus();
      this.#accept(slot);
    });
    accept.className = "sw-accept";
    accept.title = `Accept the model's ${name}`;
    accept.setAttribute("aria-label", accept.title);
    const slot = { field, repeat, box, accept };
    this.#slots.push(slot);
    return h("div", attributes, captioned, ...box.buttons, ...quote);
  }

  #set(name: string, entries: Entry[]): void {
    this.#answers = new Map([...this.#answers, [name, entries]]);
  }

  #add(word: string): void {
    const count = this.#counts.get(word) ?? 1;
    this.#draw(new Map([...this.#counts, [word, count + 1]]));
    this.#changed();
    const added = this.#slots.filter(({ field, repeat }) => field.repeats === word && repeat === count);
    for (const { box } of added.reverse()) this.#enter(box);
  }

  /** The only one is emptied instead. */
  #remove(word: string, repeat: number): void {
    const hadFocus = this.element.contains(document.activeElement);
    for (const { name } of this.#asked.filter(({ repeats }) => repeats === word)) {
      this.#proposals.remove(name, repeat);
      this.#set(
        name,
        (this.#answers.get(name) ?? []).filter((_, at) => at !== repeat),
      );
    }
    const count = Math.max(1, (this.#counts.get(word) ?? 1) - 1);
    this.#draw(new Map([...this.#counts, [word, count]]));
    this.#changed();
    const next = this.#slots.find((slot) => slot.field.repeats === word && slot.repeat === Math.min(repeat, count - 1));
    if (hadFocus && next) this.#enter(next.box);
  }

  #changed(): void {
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #enter(box: Box): void {
    box.focus();
    this.#reveal(box);
  }

  /** Scrolls the fields, and never the notebook. */
  #reveal({ control }: Box): void {
    const [inner, outer] = [
      (control.closest(".sw-slot") ?? control).getBoundingClientRect(),
      this.element.getBoundingClientRect(),
    ];
    this.element.scrollTop += Math.min(inner.top - outer.top - 4, Math.max(0, inner.bottom - outer.bottom + 6));
  }
}
