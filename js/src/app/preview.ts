import { h } from "../dom";
import type { FirstNote, Preview, Question } from "../kernel/app";
import { lines } from "./parts";

/** The first note as it will be read, or the question that comes before that. */
export function previewOf({ note, question, first_row }: Preview): HTMLElement[] {
  if (note) return noteOf(note);
  const cells = first_row.map((cell) => h("span", {}, cell));
  const row = cells.length ? [h("div", { class: "sw-first-row" }, h("small", {}, "Its cells are"), ...cells)] : [];
  return question ? [questionOf(question), ...row] : [];
}

export function questionOf({ problem, cure }: Question): HTMLElement {
  return h("div", { class: "sw-question", role: "status" }, h("strong", {}, problem), h("p", {}, cure));
}

function noteOf({ text, details, receipt, is_cut }: FirstNote): HTMLElement[] {
  const pairs = details.map(([title, value]) => h("span", { "data-detail": title }, h("small", {}, title), " ", value));
  const blank = h("small", {}, "This note has no text. A reviewer sees what stands above.");
  const scope = is_cut ? "In the top of the file. Start reads the rest." : "In the whole file";
  return [
    h("div", { class: "sw-preview-details" }, ...pairs),
    h("div", { class: "sw-preview-text", role: "group", "aria-label": "Its words", tabindex: "0" }, text || blank),
    h("footer", {}, h("small", {}, scope), lines(receipt)),
  ];
}
