import { h, percent, setText } from "../dom";
import type { Chart } from "../plots/chart";
import type { Dials } from "./dial";
import { shortDepth, spokenDepth, spokenThreshold, stopAt } from "./words";

const MOVES: Record<string, number> = {
  ArrowUp: 1,
  ArrowRight: 1,
  ArrowDown: -1,
  ArrowLeft: -1,
  PageUp: 5,
  PageDown: -5,
  End: Number.POSITIVE_INFINITY,
  Home: Number.NEGATIVE_INFINITY,
};

interface Position {
  value: number;
  steps: number[];
}

/** What a line stands for. See `Dial`. */
export interface Movable {
  setting: { value: Position | undefined };
  drag(distance: (step: number) => number): void;
  move(count: number): void;
  save?(): void;
  cancel?(): void;
}

/** Lays the threshold and the depth over the saturation plot as lines to drag. That redraws nothing in Vega. */
export function addLines(chart: Chart, { threshold, depth }: Dials): void {
  const [proven, unclaimed] = [h("div", { class: "sw-proven" }), h("div", { class: "sw-unclaimed" })];
  const marker = h("div", { class: "sw-stop" });
  const [across, upright] = [line(chart, threshold, "Threshold line", "y"), line(chart, depth, "Depth line", "x")];
  const overlay = h("div", { hidden: "" }, proven, unclaimed, marker, across, upright);
  chart.element.append(overlay);

  const place = () => {
    const [area, left, deep] = [chart.area.value, threshold.setting.value, depth.setting.value];
    if (!area || !left || !deep) return;
    overlay.hidden = false;
    const [top, floor, level, end] = [area.y(1), area.y(0), area.y(left.value), area.left + area.width];
    const { confirmed_depth: confirmed, total } = deep.overview;
    const stop = stopAt(left);

    put(across, area.left, end, level);
    describe(across, left, spokenThreshold(left), `↕ ${percent(left.value)}`);
    put(upright, area.x(deep.value), undefined, top, floor);
    describe(upright, deep, spokenDepth(deep), `↔ ${shortDepth(deep)}`);
    upright.classList.toggle("sw-leftmost", area.x(deep.value) < area.left + area.width / 3);
    marker.hidden = !stop;
    put(marker, area.x(stop?.rank ?? 1), undefined, level, floor);
    proven.hidden = confirmed < 2;
    put(proven, area.left, area.x(Math.max(confirmed, 1)), top, floor);
    unclaimed.hidden = deep.value >= total;
    put(unclaimed, area.x(deep.value), end, top, floor);
    setText(unclaimed, end - area.x(deep.value) > 52 ? "nothing proven" : "");
  };
  chart.area.watch(place);
  threshold.setting.watch(place);
  depth.setting.watch(place);
}

/** A line that moves along one axis of the plot. */
export function line(chart: Chart, dial: Movable, name: string, axis: "x" | "y"): HTMLElement {
  const orientation = axis === "y" ? "vertical" : "horizontal";
  const attributes = { role: "slider", tabindex: "0", "aria-label": name, "aria-orientation": orientation };
  const element = h("div", { class: `sw-line sw-along-${axis}`, ...attributes }, h("span"));
  const pointer = (event: PointerEvent) => (axis === "x" ? event.clientX : event.clientY);

  let offset = 0;
  element.addEventListener("pointerdown", (event) => {
    const [area, setting] = [chart.area.value, dial.setting.value];
    if (event.button !== 0 || !area || !setting) return;
    element.setPointerCapture(event.pointerId);
    offset = pointer(event) - area[axis](setting.value);
  });
  element.addEventListener("pointermove", (event) => {
    const area = chart.area.value;
    if (!area || !element.hasPointerCapture(event.pointerId)) return;
    dial.drag((step) => area[axis](step) - (pointer(event) - offset));
  });
  element.addEventListener("pointerup", () => dial.save?.());
  element.addEventListener("pointercancel", () => dial.cancel?.());
  element.addEventListener("keydown", (event) => {
    const moves = MOVES[event.key];
    if (!moves) return;
    event.preventDefault();
    dial.move(moves);
    dial.save?.();
  });
  return element;
}

export function describe(element: HTMLElement, { value, steps }: Position, spoken: string, grip: string): void {
  element.setAttribute("aria-valuemin", `${steps[0]}`);
  element.setAttribute("aria-valuemax", `${steps.at(-1)}`);
  element.setAttribute("aria-valuenow", `${value}`);
  element.setAttribute("aria-valuetext", spoken);
  if (element.firstElementChild) setText(element.firstElementChild, grip);
}

/** Without a right or a bottom edge, the style sheet gives the width or the height. */
export function put(element: HTMLElement, left: number, right: number | undefined, top: number, bottom?: number): void {
  Object.assign(element.style, {
    left: `${left}px`,
    top: `${top}px`,
    width: right === undefined ? "" : `${right - left}px`,
    height: bottom === undefined ? "" : `${bottom - top}px`,
  });
}
