import type { View } from "vega";
import { button, count, h, percentDown, table } from "../dom";
import type { RuleResult } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { makeView } from "../plots/load";
import { panel, whenShown } from "./panel";

/** The labels so far, replayed under each stopping rule. */
export function backtest(review: Review): HTMLElement {
  const result = h("div", { class: "sw-result" });
  let view: View | undefined;
  const ask = async () => {
    result.replaceChildren(h("p", {}, "Replaying the labels…"));
    view?.finalize();
    try {
      const { caption, rules, chart } = await review.kernel.ask("backtest", {});
      const picture = h("div", { class: "sw-figure", role: "img", "aria-label": "Back-test plot" });
      result.replaceChildren(h("p", {}, caption), picture, ruleTable(rules));
      const size = {
        width: result.clientWidth,
        padding: { right: 16 },
        autosize: { type: "fit-x", contains: "padding" },
      };
      view = await makeView(review.kernel, { ...chart, ...size }, picture);
      await view.runAsync();
    } catch (error) {
      result.replaceChildren(h("p", {}, (error as Error).message));
    }
  };
  const element = panel("Back-test", result, h("div", { class: "sw-choices" }, button("Replay again", null, ask)));
  whenShown(review, element, ask);
  return element;
}

function ruleTable(rules: RuleResult[]): HTMLElement {
  return table(
    ["Rule", "Read", "Found", "Recall"],
    rules.map(({ rule, records, found, recall_among_read: recall }) =>
      records === null
        ? [rule, "no stop", "", ""]
        : [rule, count(records), count(found ?? 0), percentDown(recall ?? 0)],
    ),
  );
}
