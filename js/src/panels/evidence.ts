import { button, count, h, percentDown, setText, table } from "../dom";
import type { LabelRecall } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { askForKnownCases } from "./known";
import { panel } from "./panel";

const MODES = [
  ["auto", "Automatic"],
  [0.1, "1 in 10"],
  [0.5, "Half"],
  [1, "All"],
  [0, "Off"],
] as const;

/** What the audit, the known cases and the reference say, and the recall of each positive label. */
export function evidence(review: Review): HTMLElement {
  const findings = h("div", { class: "sw-findings" });
  const byLabel = h("div");
  const texts = new Map<string, HTMLElement>();
  review.overview.watch((overview) => {
    for (const { topic, tone, text } of overview.findings) {
      const words = texts.get(topic) ?? h("p");
      if (!texts.has(topic)) {
        texts.set(topic, words);
        findings.append(h("div", {}, h("strong", {}, topic), words));
        if (topic === "Random audit") words.after(auditChoices(review));
        if (topic === "Known cases") words.after(knownCases(review));
      }
      words.parentElement?.setAttribute("data-tone", tone);
      setText(words, text);
    }
    byLabel.replaceChildren(...(overview.by_label.length ? [recallTable(overview.by_label)] : []));
  });
  return panel("Evidence", byLabel, findings);
}

function auditChoices(review: Review): HTMLElement {
  const choices = MODES.map(([mode, text]) => {
    const choice = button(text, null, () => review.kernel.ask("audit", { mode }).catch(review.fail));
    review.overview.watch(({ audit }) => choice.setAttribute("aria-pressed", `${audit === mode}`));
    return choice;
  });
  return h("div", { class: "sw-choices", role: "group", "aria-label": "Records drawn at random" }, ...choices);
}

function knownCases(review: Review): HTMLElement {
  const element: HTMLElement = h(
    "div",
    { class: "sw-choices" },
    button("Give known cases…", null, () => askForKnownCases(review, element)),
  );
  review.overview.watch((overview) => {
    element.hidden = !overview.takes_known_cases;
  });
  return element;
}

function recallTable(rows: LabelRecall[]): HTMLElement {
  return table(
    ["Label", "Found", "Recall", "Proven"],
    rows.map((row) => {
      const range = `${percentDown(row.recall_low).slice(0, -1)}–${percentDown(row.recall_high)}`;
      const forecast = row.found ? `${percentDown(row.recall_estimate)} (${range})` : "–";
      return [row.label, count(row.found), forecast, percentDown(row.recall_bound)];
    }),
  );
}
