import { Chart } from "../chart/chart";
import { Guard } from "../chart/guard";
import { ChartList } from "../chart/list";
import { Stepper } from "../chart/stepper";
import { timeline } from "../chart/timeline";
import { h } from "../dom";
import type { Review } from "../kernel/review";
import { Keyboard } from "../keyboard";
import { Search } from "../search/search";
import { trouble } from "../status/trouble";
import type { Stage } from "../workbench/stage";
import { banner } from "./banner";
import { Controls } from "./controls";
import { CopyNotice } from "./copies";
import { Drawers } from "./drawers";
import { feedback } from "./feedback";
import { Form } from "./form";
import { help } from "./help";
import { History } from "./history";
import { Labeller } from "./labeller";
import { arrange } from "./layout";
import { Problems } from "./problems";
import { Reader } from "./reader";
import { Suggestion } from "./suggestion";
import { votes } from "./votes";

const DIGITS = [..."123456789"];

export interface Pane {
  element: HTMLElement;
  keyboard: Keyboard;
}

/** It takes the keys pressed anywhere on the `stage`, so that they still work after a drag on a plot.
 * One that is not `leavable` stays with the disputes. */
export function pane(review: Review, stage: Stage, leavable = true): Pane {
  const attributes = { class: "sw-pane sw-reviewing sw-card", role: "region", "aria-label": "Note review" };
  const element = h("section", { ...attributes, tabindex: "0" });
  const [labeller, reader] = [new Labeller(review), new Reader(review)];
  labeller.shown.watch(({ note }) => reader.show(note));
  const keyboard = new Keyboard(stage.frame, element, reader.page);
  const { refocus } = keyboard;

  const chart = new Chart(review, labeller, reader);
  const stepper = new Stepper(review, labeller, reader, chart);
  const form = new Form(review, labeller, keyboard, reader.page);
  const controls = new Controls(review, labeller, keyboard, form, new Guard(review, labeller, chart, stepper));
  const copies = new CopyNotice(review, labeller, keyboard, form);
  const suggestion = new Suggestion(review, labeller, reader, form, keyboard);

  const drawers = new Drawers(keyboard);
  const list = new ChartList(chart, labeller, stepper, refocus);
  const search = new Search(review, labeller, reader, refocus);
  const problems = new Problems(review, labeller, reader, refocus);
  const [history, keys] = [new History(review, labeller, refocus), help(review, keyboard)];
  const openSearch = () => {
    drawers.open(search);
    search.focus();
  };
  const toggleSearch = () => (drawers.current.value === search ? drawers.close() : openSearch());
  const openers = {
    chart: drawers.add(list, "Chart", "G", () => drawers.toggleResting(list)),
    search: drawers.add(search, "Search", "/", toggleSearch),
    problems: drawers.add(problems, "Problems", "L"),
    history: drawers.add(history, "History", "H"),
  };
  controls.others.append(drawers.add(keys, "Help", "?"));

  const isElsewhere = () => labeller.shown.value?.note?.id !== review.queue.value?.next?.id;
  const canLeave = () => isElsewhere() || Boolean(leavable && review.queue.value?.adjudicating);
  const leave = () => (isElsewhere() ? labeller.resume() : review.ask(false));
  const back = () => (canLeave() ? leave() : drawers.close() || stage.setWhole(false));
  const shows = (tool: HTMLElement) => () => !tool.hidden;
  const [hasCharts, hasFields] = [shows(openers.chart), shows(form.fields.element)];
  const isPreread = shows(suggestion.element);
  // On a slider the arrow keys are its own.
  const turnsByArrow = () => hasCharts() && !document.activeElement?.matches("input, [role=slider]");

  keyboard.bind(
    {
      keys: DIGITS,
      shown: "1-9",
      help: "Label this note",
      act: (event, key) => controls.labelAt(DIGITS.indexOf(key), event),
    },
    { keys: ["U", "Ctrl+Z"], help: "Undo your last label (also Ctrl+Z)", act: () => controls.undo() },
    { keys: ["D"], help: "Defer this note, or skip a dispute", act: (event) => controls.decide(null, event) },
    { keys: ["A"], help: "Label all exact copies of this text", act: (event) => copies.labelAll(event) },
    { keys: ["C"], help: "Write a comment, then Enter", act: () => form.comment.focus({ preventScroll: true }) },
    { keys: ["F"], help: "Fill in the fields, then Enter", act: () => form.fields.focus(), applies: hasFields },
    {
      keys: ["Q"],
      help: "Quote the selection, or the hit's sentence",
      act: () => stepper.inTurn(() => form.fields.quote()),
    },
    { keys: ["N"], help: "Next hit, through the whole chart", act: () => stepper.step(1) },
    { keys: ["P"], help: "Previous hit", act: () => stepper.step(-1) },
    { keys: ["G"], help: "The chart: its notes and passages", act: () => openers.chart.click(), applies: hasCharts },
    { keys: ["["], shown: "← [", help: "The note before", act: () => chart.turn(-1), applies: hasCharts },
    { keys: ["]"], shown: "→ ]", help: "The note after", act: () => chart.turn(1), applies: hasCharts },
    { keys: ["ArrowLeft"], act: () => chart.turn(-1), applies: turnsByArrow },
    { keys: ["ArrowRight"], act: () => chart.turn(1), applies: turnsByArrow },
    {
      keys: ["O"],
      help: "Open or fold text that is copied forward",
      act: () => reader.toggleFolds() || labeller.say("Nothing in this note is copied from an earlier one."),
      applies: hasCharts,
    },
    { keys: ["/"], help: "Search, or go to an id", act: openSearch },
    {
      keys: ["M"],
      help: "More notes like this one",
      act: () => {
        drawers.open(search);
        search.findAlike();
      },
    },
    { keys: ["S"], help: "Show or hide the score", act: () => reader.toggleScore(), applies: shows(reader.score) },
    { keys: ["W"], help: "Why: the phrases that raised it", act: () => reader.toggleWhy(), applies: shows(reader.why) },
    { keys: ["E"], help: "Go to the model's quote", act: () => suggestion.showQuote(), applies: isPreread },
    { keys: ["Y"], help: "Accept the model's values", act: () => suggestion.accept(), applies: isPreread },
    {
      keys: ["R"],
      help: "Reveal the model's verdict (this is logged)",
      act: () => suggestion.showVerdict(),
      applies: isPreread,
    },
    { keys: ["L"], help: "The note's problems", act: () => drawers.toggle(problems), applies: shows(openers.problems) },
    { keys: ["H"], help: "History, to revisit and correct", act: () => drawers.toggle(history) },
    { keys: ["?"], help: "This help", act: () => drawers.toggle(keys) },
    { keys: ["Escape"], shown: "Esc", help: "Back to the note on offer", act: back },
    { keys: ["Z"], help: "Fill the whole window", act: () => stage.setWhole(!stage.isWhole) },
  );

  const criteria = h("p", { class: "sw-criteria", tabindex: "0", hidden: "" });
  review.setup.watch((setup) => {
    openers.problems.hidden = setup.cards;
    openers.chart.hidden = !setup.has_charts;
    criteria.hidden = !setup.criteria;
    criteria.replaceChildren(h("strong", {}, "Criteria "), setup.criteria);
  });

  const gap = h("span", { class: "sw-gap sw-keyword-status" }, stepper.status);
  const tools = [openers.chart, stepper.button, gap, openers.search, reader.score, reader.why];
  const notices = [
    banner(review, labeller, { canLeave, leave, refocus }),
    copies.element,
    votes(labeller),
    suggestion.element,
  ];
  const sheet = [timeline(chart, labeller), reader.header, ...notices, reader.page, trouble(review)];
  element.append(
    criteria,
    h("div", { class: "sw-tools" }, ...tools, openers.problems, openers.history),
    ...drawers.elements,
    h("div", { class: "sw-sheet" }, ...sheet),
    form.fields.element,
    feedback(labeller, form.unsaved, keyboard.hint()),
    controls.element,
  );
  arrange(element, review, drawers, list);
  return { element, keyboard };
}
