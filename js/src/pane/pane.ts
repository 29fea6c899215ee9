import { button, h, setText } from "../dom";
import type { Review } from "../kernel/review";
import { trouble } from "../status/trouble";
import { banner } from "./banner";
import { Controls } from "./controls";
import { History } from "./history";
import { type Actions, handleKey, keyHelp } from "./keys";
import { Labeller } from "./labeller";
import { Problems } from "./problems";
import { Reader } from "./reader";
import { votes } from "./votes";

/** The pane takes the keys pressed anywhere in `frame`, so that they still work after a drag on a plot.
 * One that is not `leavable` stays with the disputes. */
export function pane(review: Review, frame: HTMLElement, leavable = true): HTMLElement {
  const element = h("section", {
    class: "sw-pane sw-card",
    role: "region",
    "aria-label": "Note review",
    tabindex: "0",
  });
  const refocus = () => element.focus({ preventScroll: true });
  const labeller = new Labeller(review);
  const reader = new Reader(review);
  const controls = new Controls(review, labeller, reader.page, refocus);
  const history = new History(review, labeller, refocus);
  const problems = new Problems(review, labeller, reader.page, refocus);
  const help = keyHelp();
  labeller.shown.watch(({ note }) => reader.show(note));

  const helpButton = button("Help", "?", () => actions.help());
  controls.others.append(helpButton);
  const drawers = new Map([
    [problems.element, button("Problems", "L", () => actions.problems())],
    [history.element, button("History", "H", () => actions.history())],
    [help, helpButton],
  ]);
  const toggle = (chosen: HTMLElement | null) => {
    for (const [drawer, opener] of drawers) {
      if (drawer.contains(document.activeElement)) refocus();
      drawer.hidden = drawer !== chosen || !drawer.hidden;
      opener.setAttribute("aria-pressed", `${!drawer.hidden}`);
    }
    history.refresh();
    problems.refresh();
  };
  const canLeave = () => Boolean(labeller.shown.value?.visiting || (leavable && review.queue.value?.adjudicating));
  const leave = () => (labeller.shown.value?.visiting ? labeller.resume() : review.ask(false));
  const actions: Actions = {
    label: (position, event) => controls.labelAt(position, event),
    defer: (event) => controls.decide(null, event),
    undo: () => labeller.undo(),
    comment: () => controls.comment.focus({ preventScroll: true }),
    fields: () => controls.fields.focus(),
    quote: () => controls.fields.quote(),
    nextKeyword: () => reader.jump(1),
    previousKeyword: () => reader.jump(-1),
    group: () => reader.toggleGroup(),
    score: () => reader.toggleScore(),
    why: () => reader.toggleWhy(),
    history: () => toggle(history.element),
    problems: () => review.setup.value?.cards || toggle(problems.element),
    help: () => toggle(help),
    back: () => (canLeave() ? leave() : toggle(null)),
  };
  frame.addEventListener("keydown", (event) => handleKey(event, actions, reader.page));

  const criteria = h("p", { class: "sw-criteria", tabindex: "0", hidden: "" });
  review.setup.watch((setup) => {
    drawers.get(problems.element)?.toggleAttribute("hidden", setup.cards);
    criteria.hidden = !setup.criteria;
    criteria.replaceChildren(h("strong", {}, "Criteria "), setup.criteria);
  });

  const notice = banner(review, labeller, { canLeave, leave, refocus });
  const sheet = h("div", { class: "sw-sheet" }, reader.details, notice, votes(labeller), reader.page, trouble(review));
  element.append(
    criteria,
    h("div", { class: "sw-tools" }, ...reader.tools, ...[...drawers.values()].slice(0, -1)),
    h("div", { class: "sw-body" }, sheet, ...drawers.keys()),
    feedback(labeller),
    controls.element,
  );
  return element;
}

function feedback(labeller: Labeller): HTMLElement {
  const words = h("span", { "aria-live": "polite" });
  const element = h(
    "p",
    { class: "sw-feedback" },
    words,
    h("span", { class: "sw-hint" }, "Click here to use the keys"),
  );
  labeller.feedback.watch(({ tone, text }) => {
    // A wait is over in milliseconds, unless there is trouble, and that has an alert of its own.
    words.setAttribute("aria-busy", `${tone === "waiting"}`);
    element.dataset.tone = tone;
    element.title = text;
    setText(words, text);
  });
  return element;
}
