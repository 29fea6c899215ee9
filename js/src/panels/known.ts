import { button, h, setText } from "../dom";
import type { Review } from "../kernel/review";

/** Asks for the ids of known cases, in a dialog within `place`. */
export function askForKnownCases(review: Review, place: HTMLElement): void {
  const frame = place.closest<HTMLElement>(".sw");
  const ids = h("textarea", { rows: "7", spellcheck: "false", autocomplete: "off" });
  const fault = h("p", { role: "alert" });
  const use = async () => {
    try {
      await review.kernel.ask("known", { ids: ids.value });
      dialog.close();
    } catch (error) {
      setText(fault, (error as Error).message);
    }
  };
  const about =
    "These are positives that you know of from elsewhere, such as a registry. They have to be typical of all " +
    "positives, and the ranker must not have seen them. Give all that you have: they cannot be changed afterwards.";
  const dialog = h(
    "dialog",
    { class: "sw-dialog sw-card", "aria-label": "Known cases" },
    h("strong", {}, "Known cases"),
    h("p", {}, about),
    h("label", {}, h("small", {}, "Their ids, one to a line"), ids),
    fault,
    h(
      "div",
      {},
      button("Cancel", null, () => dialog.close()),
      button("Use these cases", null, use),
    ),
  );
  // Or a digit would label the note behind it.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.addEventListener("close", () => {
    dialog.remove();
    frame?.focus({ preventScroll: true });
  });
  frame?.append(dialog);
  dialog.showModal();
}
