import { h, percent, setText } from "../dom";
import type { Chart } from "../plots/chart";
import { STEP, spoken, type Threshold } from "./threshold";

const STEPS: Record<string, number> = {
  ArrowUp: 1,
  ArrowRight: 1,
  ArrowDown: -1,
  ArrowLeft: -1,
  PageUp: 5,
  PageDown: -5,
};

/** Lays the threshold over the saturation plot as a line to drag. Dragging it redraws nothing in Vega. */
export function addLine(chart: Chart, threshold: Threshold): void {
  const grip = h("span");
  const line = h(
    "div",
    {
      class: "sw-line",
      role: "slider",
      tabindex: "0",
      "aria-label": "Threshold line",
      "aria-orientation": "vertical",
      hidden: "",
    },
    grip,
  );
  const marker = h("div", { class: "sw-stop", hidden: "" });
  chart.element.append(marker, line);

  const place = () => {
    const area = chart.area.value;
    const setting = threshold.setting.value;
    if (!area || !setting) return;
    const top = area.y(setting.threshold);
    line.hidden = false;
    Object.assign(line.style, { left: `${area.left}px`, width: `${area.width}px`, top: `${top}px` });
    line.setAttribute("aria-valuemin", `${setting.low}`);
    line.setAttribute("aria-valuemax", `${setting.high}`);
    line.setAttribute("aria-valuenow", `${setting.threshold}`);
    line.setAttribute("aria-valuetext", spoken(setting.threshold));
    setText(grip, `↕ ${percent(setting.threshold)}`);
    marker.hidden = !setting.stop;
    const left = area.x(setting.stop?.rank ?? 1);
    Object.assign(marker.style, { left: `${left}px`, top: `${top}px`, height: `${area.y(0) - top}px` });
  };
  chart.area.watch(place);
  threshold.setting.watch(place);

  let grabbed = { y: 0, threshold: 0 };
  line.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    line.setPointerCapture(event.pointerId);
    grabbed = { y: event.clientY, threshold: threshold.setting.value?.threshold ?? 0 };
  });
  line.addEventListener("pointermove", (event) => {
    const area = chart.area.value;
    if (!area || !line.hasPointerCapture(event.pointerId)) return;
    threshold.drag(grabbed.threshold + (event.clientY - grabbed.y) / (area.y(1) - area.y(0)));
  });
  line.addEventListener("pointerup", () => threshold.save());
  line.addEventListener("pointercancel", () => threshold.cancel());
  line.addEventListener("keydown", (event) => {
    const steps = STEPS[event.key];
    if (!steps) return;
    event.preventDefault();
    threshold.drag((threshold.setting.value?.threshold ?? 0) + steps * STEP);
    threshold.save();
  });
}
