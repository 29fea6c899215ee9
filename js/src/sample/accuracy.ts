import { button, count, h, plural, setText, table } from "../dom";
import type { Review } from "../kernel/review";
import type { Algorithm, Sample } from "../kernel/sample";
import { Observable } from "../observable";
import { panel } from "../panels/panel";
import { Chart } from "../plots/chart";
import { cutoffPlot } from "./cutoff";
import { Intervals } from "./intervals";

const IN_TENS = "The latest labels are held back and come in ten at a time, so that none gives a flag away.";

/** The estimates of one algorithm at a time, with its table and its plots. */
export function accuracy(review: Review): HTMLElement {
  const shown = new Observable<Algorithm>();
  const [measures, basis, weighted] = [new Intervals(), h("p", { class: "sw-basis" }), h("div")];
  const choices = h("div", { class: "sw-choices sw-algorithms", role: "group", "aria-label": "Algorithm" });
  const differences = h("div", { class: "sw-result" });
  const compared = new Map<string, Intervals>();
  let [chosen, drawn] = [0, ""];

  function show(sample: Sample): void {
    const algorithm = sample.algorithms[chosen];
    if (!algorithm) return;
    [...choices.children].forEach((choice, at) => {
      choice.setAttribute("aria-pressed", `${at === chosen}`);
    });
    measures.show(algorithm.measures);
    weighted.replaceChildren(weightedTable(algorithm));
    for (const { title, measures } of sample.differences) {
      const intervals = compared.get(title) ?? new Intervals(true);
      if (!compared.has(title)) {
        differences.append(h("div", {}, h("strong", {}, title), h("small", {}, ", in points"), intervals.element));
      }
      compared.set(title, intervals);
      intervals.show(measures);
    }
    shown.set(algorithm);
  }

  review.overview.watch(({ sample, state }) => {
    if (!sample) return;
    const from = sample.read
      ? `From ${plural(sample.read, "labelled record")}, with ${sample.confidence} intervals.`
      : "";
    setText(basis, state === "confirmed" ? from : `${from} ${IN_TENS}`);
    if (drawn === JSON.stringify(sample)) return;
    drawn = JSON.stringify(sample);
    if (sample.algorithms.length > 1 && !choices.children.length) {
      const choose = (at: number) => {
        chosen = at;
        show(review.overview.value?.sample ?? sample);
      };
      choices.append(...sample.algorithms.map(({ name }, at) => button(name, null, () => choose(at))));
    }
    show(sample);
  });

  const description = "The intervals of the PPV and the sensitivity, by the number of records read";
  const narrowing = new Chart(review, "narrowing", () => shown.value?.narrowing, description);
  shown.watch(() => narrowing.draw());
  const plot = h("div", { class: "sw-sample-plot" }, h("strong", {}, "As you read"), narrowing.element);
  const parts = [choices, measures.element, basis, weighted, cutoffPlot(review, shown), differences, plot];
  return panel("Accuracy", ...parts);
}

function weightedTable({ table: cells }: Algorithm): HTMLElement {
  const rows = ["Flagged", "Not flagged"].map((side, at) => [
    side,
    ...(cells[at] ?? []).map((cell) => (cell === null ? "–" : count(Math.round(cell)))),
  ]);
  return table(["Weighted to the cohort", "Positive", "Negative"], rows);
}
