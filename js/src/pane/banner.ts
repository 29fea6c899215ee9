import { button, count, h, setText } from "../dom";
import type { Review } from "../kernel/review";
import type { Labeller, Shown } from "./labeller";

interface Exit {
  canLeave(): boolean;
  leave(): void;
  refocus(): void;
}

/** Says so when the note is anything but the plain next one. */
export function banner(review: Review, labeller: Labeller, exit: Exit): HTMLElement {
  const words = h("span");
  const back = button("Back to the queue", "Esc", exit.leave);
  const element = h("p", { class: "sw-banner", hidden: "" }, words, back);
  const draw = () => {
    const shown = labeller.shown.value;
    if (!shown) return;
    if (document.activeElement === back && !exit.canLeave()) exit.refocus();
    setText(words, standing(shown, Boolean(review.queue.value?.adjudicating)));
    back.hidden = !exit.canLeave();
    element.hidden = !words.textContent && back.hidden;
  };
  labeller.shown.watch(draw);
  review.queue.watch(draw);
  return element;
}

function standing({ note, visiting }: Shown, adjudicating: boolean): string {
  if (!note) return "";
  const rank = note.rank ? `Rank ${count(note.rank)}` : "This note";
  if (note.disputed) return adjudicating ? "In dispute. Your label will stand." : `${rank} is in dispute.`;
  const by = note.reviewer === null ? "" : ` by ${note.reviewer}`;
  if (note.label !== null) return `${rank} is labelled ${note.label}${by}. Label it again to correct that.`;
  if (note.deferred) return `${rank} was deferred${by}. It counts as a missed positive until labelled.`;
  return visiting ? `${rank} is out of turn: its label counts, but proves nothing about the rest.` : "";
}
