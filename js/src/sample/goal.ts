import { Choice } from "../app/parts";
import { captioned, textBox } from "../codebook/inputs";
import { h } from "../dom";
import type { GoalDraft } from "../kernel/sample";

const MEASURES: [string, string][] = [
  ["the PPV", "ppv"],
  ["the sensitivity", "sensitivity"],
  ["the specificity", "specificity"],
  ["the NPV", "npv"],
  ["the F1", "f1"],
  ["the prevalence", "prevalence"],
  ["every measure", ""],
];

/** The boxes that say where a sample ends. They change `draft` in place. */
export function goalBoxes(draft: GoalDraft): HTMLElement {
  const box = (name: string, part: "size" | "width") =>
    captioned(
      name,
      textBox(name, draft[part], (value) => {
        draft[part] = value;
      }),
    );
  const measure = new Choice<string>("For the interval of", (value) => {
    draft.measure = value;
  }).offer(MEASURES, draft.measure);
  const boxes = [box("How many to read", "size"), box("Or until a width of", "width"), measure.element];
  const about =
    "From 75% to 85% is a width of 10. With a number in both boxes, the sample ends at whichever comes first.";
  return h("div", { class: "sw-goal" }, ...boxes, h("small", {}, about));
}
