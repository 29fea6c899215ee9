import { count, duration, h, percent, table } from "../dom";
import type { Cost } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { keepFresh, panel } from "./panel";

/** The arguments of `Review.plan`, each with its caption, and what holds while it is blank. */
const FIELDS = [
  ["percent_positive", "Prevalence, %", ""],
  ["auc", "Ranker AUC", "0.95"],
  ["known", "Known cases", ""],
  ["seconds_per_note", "Seconds/note", "60"],
  ["cost_per_note", "Cost/note", ""],
  ["cost_per_miss", "Cost/miss", ""],
  ["hours", "Max. hours", ""],
  ["money", "Max. money", ""],
] as const;

const PROOFS = { none: "To reach", audit: "By audit", "known cases": "By known cases" };

const NO_PROOF = "This needs more known cases than there are, or the audit has begun to draw.";

/** What each target will cost by each proof. */
export function plan(review: Review): HTMLElement {
  const form = h("form", { class: "sw-fields" });
  const inputs = FIELDS.map(([name, caption, placeholder]) => {
    const input = h("input", { type: "number", name, placeholder, min: "0", step: "any" });
    form.append(h("label", {}, h("small", {}, caption), input));
    return input;
  });
  review.overview.watch(({ seconds_per_record: pace }) => {
    const seconds = inputs.find((input) => input.name === "seconds_per_note");
    if (seconds && pace) seconds.placeholder = `${Number(pace.toPrecision(2))}`;
  });

  const result = h("div", { class: "sw-result" });
  let latest = 0;
  const ask = async () => {
    // Answers may cross.
    const own = ++latest;
    const given = inputs.filter((input) => input.value !== "").map(({ name, valueAsNumber }) => [name, valueAsNumber]);
    try {
      const { advice, costs } = await review.kernel.ask("plan", Object.fromEntries(given));
      if (own !== latest) return;
      const unit = review.setup.value?.unit ?? "records";
      const remark = h(
        "p",
        {},
        h("small", {}, "Each figure is what will have been read in all, to reach the target or to confirm it."),
      );
      result.replaceChildren(...advice.map((sentence) => h("p", {}, sentence)), costTable(costs, unit), remark);
    } catch (error) {
      if (own === latest) result.replaceChildren(h("p", { role: "alert" }, (error as Error).message));
    }
  };
  form.addEventListener("change", ask);
  form.addEventListener("submit", (event) => event.preventDefault());
  const element = panel("Plan", form, result);
  keepFresh(review, element, ask);
  return element;
}

function costTable(costs: Cost[], unit: string): HTMLElement {
  const targets = [...new Set(costs.map(({ target }) => target))];
  const rows = targets.map((target) => [percent(target), ...costs.filter((cost) => cost.target === target).map(cell)]);
  const proofs = Object.values(PROOFS).map((proof) => h("span", {}, proof, h("small", {}, `\n(${unit})`)));
  return table(["Target", ...proofs], rows);
}

function cell({ notes, hours, money, known_cases: known, fits }: Cost): HTMLElement {
  if (notes === null || hours === null) return h("small", { title: NO_PROOF }, "not possible");
  const lines = [duration(hours), money && `costs ${count(Math.round(money))}`, known && `with ${count(known)} cases`];
  const details = lines.flatMap((line) => (line ? [h("small", {}, line)] : []));
  const element = h("div", { class: "sw-cost" }, `${fits ? "✓ " : ""}${count(notes)}`, ...details);
  if (fits !== null) element.title = fits ? "Fits the budget" : "Over the budget";
  element.classList.toggle("sw-fits", fits === true);
  return element;
}
