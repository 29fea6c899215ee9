import type { View } from "vega";
import { count, h, percentDown, table } from "../dom";
import type { RuleResult } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { makeView } from "../plots/load";
import { keepFresh, panel } from "./panel";

/** The labels so far, replayed under each stopping rule. */
export function backtest(review: Review): HTMLElement {
  const result = h("div", { class: "sw-result" }, h("p", {}, "Replaying the labels…"));
  let view: View | undefined;
  const ask = async () => {
    const earlier = view;
    try {
      const { caption, rules, chart } = await review.kernel.ask("backtest", {});
      const picture = h("div", { class: "sw-figure", role: "img", "aria-label": "Back-test plot" });
      const size = {
        width: result.clientWidth,
        padding: { right: 16 },
        autosize: { type: "fit-x", contains: "padding" },
      };
      // It is drawn before it replaces the last one, so that the panel does not jump.
      view = await makeView(review.kernel, { ...chart, ...size }, picture);
      await view.runAsync();
      result.replaceChildren(picture, ruleTable(rules), h("p", {}, caption));
    } catch (error) {
      result.replaceChildren(h("p", {}, (error as Error).message));
    }
    earlier?.finalize();
  };
  const element = panel("Back-test", result);
  keepFresh(review, element, ask);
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
