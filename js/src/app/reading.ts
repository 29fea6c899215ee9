import { section, tickBox } from "../codebook/inputs";
import { h } from "../dom";
import type { Column, Mode, Preview, Question, Reading, Role } from "../kernel/app";
import { OPTION_NAMES, OptionChoice } from "./options";
import { Choice, oneOf } from "./parts";

/** Each role's caption, and what stands for having no column. */
const ROLES: Record<Role, [caption: string, without: string]> = {
  id: ["Note id", "(row numbers)"],
  text: ["Note text", "(none)"],
  score: ["Score, if ranked", "(none)"],
  patient: ["Patient", "(none)"],
  date: ["Date", "(none)"],
  kind: ["Note type", "(none)"],
  group: ["Encounter or group", "(choose)"],
  line: ["Line number", "as the file shows"],
};
const MODES: [string, Mode, string][] = [
  ["Each note", "notes", "Every note gets a label of its own."],
  ["Each encounter or group", "groups", "One label covers all the notes of an encounter."],
  ["Each patient's whole chart", "charts", "You move through a patient's notes, and one label covers them all."],
  ["Find patients", "patients", "You label notes, and the first positive one settles its patient."],
];

/** The part of the form that says how the file is read, and what a label covers. It changes `reading` in place. */
export class ReadingEditor {
  readonly elements: HTMLElement[];
  readonly #onScores = h("small", {}, "Without a score, the review learns its order from your labels.");
  readonly #modes: HTMLElement;
  readonly #roles = new Map<Role, Choice<Column>>();
  readonly #options: OptionChoice[] = [];
  readonly #controls = new Map<Question["about"], HTMLElement>();
  readonly #moreText = h("div", { class: "sw-ticks", role: "group", "aria-label": "More columns of text" });
  readonly #keep = h("div", { class: "sw-ticks", role: "group", "aria-label": "Columns to keep" });

  constructor(
    private readonly reading: Reading,
    private readonly changed: () => void,
  ) {
    for (const role of Object.keys(ROLES) as Role[]) {
      const choice = new Choice<Column>(ROLES[role][0], (column) => this.#edit(() => (reading.columns[role] = column)));
      this.#roles.set(role, choice);
      this.#controls.set(role, choice.element);
    }
    for (const name of OPTION_NAMES) {
      const choice = new OptionChoice(name, (option) => this.#edit(() => Object.assign(reading.options, option)));
      this.#options.push(choice);
      this.#controls.set(name, choice.element);
    }
    this.#controls.set("keep", this.#keep);

    const grid = (...names: Question["about"][]) =>
      h("div", { class: "sw-app-grid" }, ...names.flatMap((name) => this.#controls.get(name) ?? []));
    const folded = (title: string, hint: string, content: HTMLElement) =>
      h("details", {}, h("summary", {}, title, " ", h("small", {}, hint)), content);
    this.#modes = oneOf("What you label", MODES, reading.mode, (mode) => this.#edit(() => (reading.mode = mode)));
    this.elements = [
      section(
        "Columns",
        this.#onScores,
        grid("sheet"),
        grid("id", "text", "score", "patient", "date", "kind"),
        folded("More columns of text", "to follow the note, each under its name", this.#moreText),
        folded("Columns to keep", "to show beside the note, and to download with the labels", this.#keep),
        folded(
          "How the file is read",
          "if the first note looks wrong",
          grid("header", "dayfirst", "decimal", "quotes", "encoding", "line"),
        ),
      ),
      section("What you label", this.#modes, grid("group")),
    ];
    this.show({ sheets: [], columns: [] });
  }

  show({ sheets, columns }: Pick<Preview, "sheets" | "columns">): void {
    const { reading } = this;
    const named = columns.map((name): [string, Column] => [name, name]);
    for (const [role, choice] of this.#roles) {
      const chosen = reading.columns[role] ?? null;
      const open: [string, Column][] =
        chosen === null && (role === "id" || role === "text") ? [["(choose)", null]] : [];
      choice.offer([...open, [ROLES[role][1], false], ...named], chosen);
      choice.element.querySelector("select")?.toggleAttribute("disabled", !columns.length);
      choice.element.hidden = role === "group" && reading.mode !== "groups";
    }
    for (const choice of this.#options) choice.show(reading.options, sheets);
    const taken = Object.entries(reading.columns).filter(([role]) => role !== "group" || reading.mode === "groups");
    const free = columns.filter((name) => !taken.some(([, column]) => column === name));
    this.#ticks(this.#moreText, "more_text", reading.columns.text ? free : []);
    this.#ticks(this.#keep, "keep", free);
  }

  /** A validation needs the truth about each patient that it draws, which takes the whole chart. */
  suit(validates: boolean): void {
    const card = (mode: Mode) => this.#modes.querySelectorAll("label")[MODES.findIndex(([, other]) => other === mode)];
    this.#onScores.hidden = validates;
    card("patients")?.toggleAttribute("hidden", validates);
    if (validates && this.reading.mode === "patients") card("charts")?.click();
  }

  /** Marks the control that a question is about, and unfolds it. */
  mark(question: Question | null): HTMLElement | null {
    for (const [name, control] of this.#controls) control.classList.toggle("sw-asked", name === question?.about);
    const control = question && this.#controls.get(question.about);
    control?.closest("details")?.setAttribute("open", "");
    return control?.querySelector<HTMLElement>("select, input") ?? null;
  }

  #ticks(group: HTMLElement, list: "more_text" | "keep", free: string[]): void {
    const names = [...free, ...this.reading[list].filter((name) => !free.includes(name))];
    const state = JSON.stringify(names);
    if (group.dataset.names === state) return;
    group.dataset.names = state;
    const tick = (name: string, isTicked: boolean) => {
      const others = this.reading[list].filter((other) => other !== name);
      this.reading[list] = isTicked ? [...others, name] : others;
    };
    const boxes = names.map((name) =>
      tickBox(name, this.reading[list].includes(name), (isTicked) => this.#edit(() => tick(name, isTicked))),
    );
    group.replaceChildren(...(boxes.length ? boxes : [h("small", {}, "There is no further column.")]));
  }

  #edit(change: () => unknown): void {
    change();
    this.changed();
  }
}
