import { button, count, duration, h, setText, table } from "../dom";
import type { Review } from "../kernel/review";
import type { GoalDraft, SamplePlan } from "../kernel/sample";
import { keepFresh, panel } from "../panels/panel";
import { goalBoxes } from "./goal";

const REMARK =
  "The arrow marks this sample. The widths start from a PPV and a sensitivity of 80%, and follow the labels. Of " +
  "several algorithms, the widest is shown. The time is at your pace, or at first a minute each.";

/** What samples of several sizes cost and give, and the way to enlarge this one. */
export function samplePlan(review: Review): HTMLElement {
  const [costs, form, refusal] = [h("div"), h("form"), h("p", { class: "sw-trouble", role: "alert" })];
  let draft: GoalDraft | undefined;
  let stored = "";
  const resize = async () => {
    if (!draft) return;
    setText(refusal, "");
    await review.kernel.ask("resize", draft).catch(({ message }: Error) => setText(refusal, message));
  };
  const apply = button("Change the sample", null, resize);
  form.addEventListener("keydown", ({ key }) => key === "Enter" && resize());
  form.addEventListener("submit", (event) => event.preventDefault());
  const element = panel("Plan", costs, h("p", { class: "sw-basis" }, REMARK), form, apply, refusal);
  keepFresh(review, element, async () => {
    const plan = await review.kernel.ask("sample_plan", {}).catch(review.fail);
    if (!plan) return;
    costs.replaceChildren(costTable(plan));
    // What is being typed stays, unless the goal itself has changed.
    if (stored === JSON.stringify(plan.goal)) return;
    [stored, draft] = [JSON.stringify(plan.goal), plan.goal];
    if (form.contains(document.activeElement)) apply.focus({ preventScroll: true });
    form.replaceChildren(goalBoxes(draft));
  });
  return element;
}

function costTable({ rows, size }: SamplePlan): HTMLElement {
  const points = (width: number) => (100 * width).toFixed(width < 0.0995 ? 1 : 0);
  const element = table(
    ["To read", "Time", "PPV", "Sensitivity", "Prevalence"],
    rows.map(({ charts, hours, ppv, sensitivity, prevalence }) => [
      `${count(charts)}${charts === size ? " ◀" : ""}`,
      duration(hours),
      ...[ppv, sensitivity, prevalence].map(points),
    ]),
  );
  const above = h("th", { scope: "colgroup", colspan: "3" }, "Interval's width, in points");
  element.tHead?.prepend(h("tr", { class: "sw-above" }, h("td", { colspan: "2" }), above));
  element.tBodies[0]?.rows[rows.findIndex(({ charts }) => charts === size)]?.classList.add("sw-planned");
  return element;
}
