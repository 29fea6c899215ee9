import { describe, line, type Movable, put } from "../dials/lines";
import { button, count, h, setText } from "../dom";
import type { Review } from "../kernel/review";
import type { Algorithm } from "../kernel/sample";
import { Observable } from "../observable";
import { Chart } from "../plots/chart";

/** A cut-off to try out. Nothing is saved, since the sample and its report are about the one that was fixed. */
class Trial implements Movable {
  readonly setting = new Observable<{ value: number; steps: number[] }>();

  drag(distance: (step: number) => number): void {
    const steps = this.setting.value?.steps ?? [];
    const away = steps.map((step) => Math.abs(distance(step)));
    this.#goTo(away.indexOf(Math.min(...away)));
  }

  move(by: number): void {
    const { value = 0, steps = [] } = this.setting.value ?? {};
    this.#goTo(Math.min(steps.length - 1, Math.max(0, steps.indexOf(value) + by)));
  }

  #goTo(at: number): void {
    const steps = this.setting.value?.steps ?? [];
    const value = steps[at];
    if (value !== undefined) this.setting.set({ value, steps });
  }
}

/** The PPV and the sensitivity of a score, against a cut-off that can be dragged. */
export function cutoffPlot(review: Review, shown: Observable<Algorithm>): HTMLElement {
  const chart = new Chart(review, "cutoff", () => shown.value?.by_cutoff, "The PPV and the sensitivity by cut-off");
  const trial = new Trial();
  const upright = line(chart, trial, "Cut-off", "x");
  const [fixed, words] = [h("div", { class: "sw-stop" }), h("p", { class: "sw-at-cutoff" })];
  const overlay = h("div", { hidden: "" }, fixed, upright);
  chart.element.append(overlay);
  const back = button("", null, () => {
    upright.focus({ preventScroll: true });
    trial.drag((step) => step - (shown.value?.cutoff ?? 0));
  });
  const header = h("header", {}, h("strong", {}, "By cut-off"), back);
  const element = h("div", { class: "sw-sample-plot", hidden: "" }, header, chart.element, words);

  let name: string | undefined;
  shown.watch((algorithm) => {
    const steps = [...new Set(algorithm.by_cutoff.map(({ cutoff }) => cutoff))];
    element.hidden = steps.length < 2;
    const value = algorithm.name === name ? trial.setting.value?.value : algorithm.cutoff;
    name = algorithm.name;
    trial.setting.set({ value: value ?? 0, steps });
    chart.draw();
  });

  const place = () => {
    const [area, setting, algorithm] = [chart.area.value, trial.setting.value, shown.value];
    if (!area || !setting || !algorithm || algorithm.cutoff === null) return;
    const rows = algorithm.by_cutoff.filter(({ cutoff }) => cutoff === setting.value);
    const isFixed = setting.value === algorithm.cutoff;
    const said = [
      `${count(rows[0]?.flagged ?? 0)} flagged.`,
      ...rows.map((row) => `${row.name} ${row.words}`),
      ...(isFixed ? [] : ["Only for exploring: a cut-off that you pick here needs a new sample."]),
    ];
    overlay.hidden = false;
    put(upright, area.x(setting.value), undefined, area.y(1), area.y(0));
    put(fixed, area.x(algorithm.cutoff), undefined, area.y(1), area.y(0));
    upright.classList.toggle("sw-leftmost", area.x(setting.value) < area.left + area.width / 3);
    describe(upright, setting, `${setting.value}. ${said.join(" ")}`, `↔ ${setting.value}`);
    setText(words, said.join("\n"));
    setText(back, `Back to ${algorithm.cutoff}`);
    back.hidden = isFixed;
  };
  chart.area.watch(place);
  trial.setting.watch(place);
  return element;
}
