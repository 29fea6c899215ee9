import { button, count, h, setText } from "../dom";
import type { Review } from "../kernel/review";
import { trouble } from "../status/trouble";
import { Controls } from "./controls";
import { Desk, type Shown } from "./desk";
import { History } from "./history";
import { type Actions, handleKey, keyHelp } from "./keys";
import { Reader } from "./reader";

/** The pane takes the keys pressed anywhere in `frame`, so that they still work after a drag on a plot. */
export function pane(review: Review, frame: HTMLElement): HTMLElement {
  const element = h("section", {
    class: "sw-pane sw-card",
    role: "region",
    "aria-label": "Note review",
    tabindex: "0",
  });
  const refocus = () => element.focus({ preventScroll: true });
  const desk = new Desk(review);
  const reader = new Reader(review);
  const controls = new Controls(review, desk, refocus);
  const history = new History(review, desk, refocus);
  const help = keyHelp();
  desk.shown.watch(({ note }) => reader.show(note));

  const drawers = new Map([
    [history.element, button("History", "H", () => actions.history())],
    [help, button("Help", "?", () => actions.help())],
  ]);
  const toggle = (chosen: HTMLElement | null) => {
    for (const [drawer, opener] of drawers) {
      if (drawer.contains(document.activeElement)) refocus();
      drawer.hidden = drawer !== chosen || !drawer.hidden;
      opener.setAttribute("aria-pressed", `${!drawer.hidden}`);
    }
    history.refresh();
  };
  const actions: Actions = {
    label: (position, event) => controls.labelAt(position, event),
    defer: (event) => controls.decide(null, event),
    undo: () => desk.undo(),
    comment: () => controls.comment.focus({ preventScroll: true }),
    nextKeyword: () => reader.jump(1),
    previousKeyword: () => reader.jump(-1),
    group: () => reader.toggleGroup(),
    score: () => reader.toggleScore(),
    why: () => reader.toggleWhy(),
    history: () => toggle(history.element),
    help: () => toggle(help),
    back: () => (desk.shown.value?.visiting ? desk.resume() : toggle(null)),
  };
  frame.addEventListener("keydown", (event) => handleKey(event, actions, reader.page));

  const criteria = h("p", { class: "sw-criteria", tabindex: "0", hidden: "" });
  review.setup.watch((setup) => {
    criteria.hidden = !setup.criteria;
    criteria.replaceChildren(h("strong", {}, "Criteria "), setup.criteria);
  });

  const sheet = h("div", { class: "sw-sheet" }, reader.details, banner(desk, refocus), reader.page, trouble(review));
  element.append(
    criteria,
    h("div", { class: "sw-tools" }, ...reader.tools, ...drawers.values()),
    h("div", { class: "sw-body" }, sheet, ...drawers.keys()),
    receipt(desk),
    controls.element,
  );
  return element;
}

/** Says so when the note is anything but the plain next one. */
function banner(desk: Desk, refocus: () => void): HTMLElement {
  const words = h("span");
  const back = button("Back to the queue", "Esc", () => desk.resume());
  const element = h("p", { class: "sw-banner", hidden: "" }, words, back);
  desk.shown.watch((shown) => {
    if (document.activeElement === back) refocus();
    setText(words, standing(shown));
    element.hidden = !words.textContent;
    back.hidden = !shown.visiting;
  });
  return element;
}

function standing({ note, visiting }: Shown): string {
  if (!note) return "";
  const rank = note.rank ? `Rank ${count(note.rank)}` : "This note";
  if (note.label !== null) return `${rank} is labelled ${note.label}. Label it again to correct that.`;
  if (note.deferred) return `${rank} was deferred. It counts as a missed positive until labelled.`;
  return visiting ? `${rank} is out of turn: its label counts, but proves nothing about the rest.` : "";
}

function receipt(desk: Desk): HTMLElement {
  const words = h("span", { "aria-live": "polite" });
  const element = h("p", { class: "sw-receipt" }, words, h("span", { class: "sw-hint" }, "Click here to use the keys"));
  desk.receipt.watch(({ tone, text }) => {
    // A wait is over in milliseconds, unless there is trouble, and that has an alert of its own.
    words.setAttribute("aria-busy", `${tone === "waiting"}`);
    element.dataset.tone = tone;
    element.title = text;
    setText(words, text);
  });
  return element;
}
