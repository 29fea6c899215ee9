import type { Item, View } from "vega";
import type { TopLevelSpec } from "vega-lite";
import { h } from "../dom";
import type { Connection } from "../kernel/connection";

type Vega = typeof import("./vega");

// Every widget gets its own copy of this module, so what they share has to hang on the page.
const page = globalThis as { satwidgetVega6?: Promise<Vega> };

const text = { labelColor: "currentColor", titleColor: "currentColor", labelFontSize: 11, titleFontSize: 11 };
const THEME = {
  background: "transparent",
  view: { stroke: null },
  axis: {
    ...text,
    titleFontWeight: 400 as const,
    domainColor: "#8888",
    tickColor: "#8888",
    gridColor: "#8883",
  },
  legend: { ...text, labelLimit: 240, columnPadding: 18 },
  header: { ...text, labelFontSize: 13 },
};

/** Draws a Vega-Lite specification into `into`, with the page's colours. The caller runs the view. */
export async function makeView(kernel: Connection, spec: object, into: HTMLElement): Promise<View> {
  const { compile, logger, parse, View } = await loadVega(kernel);
  // Vega measures its labels, so it needs the font by name.
  const config = { ...THEME, font: getComputedStyle(into).fontFamily || "sans-serif" };
  // Left to itself, Vega logs a failure to the console and leaves the plot blank.
  const loud = Object.assign(logger(), {
    error: (error: unknown) => {
      throw error;
    },
  });
  const view = new View(parse(compile(spec as TopLevelSpec, { config }).spec), {
    renderer: "svg",
    logger: loud,
  });
  const canvas = h("div", { class: "sw-canvas" });
  const tip = h("div", { class: "sw-tooltip", hidden: "" });
  into.replaceChildren(canvas, tip);
  kernel.signal.addEventListener("abort", () => view.finalize());
  return view
    .initialize(canvas)
    .tooltip((_handler, event, _item: Item, fields) => showTip(tip, into, event as MouseEvent, fields));
}

function loadVega(kernel: Connection): Promise<Vega> {
  const load = async (): Promise<Vega> => {
    const url = URL.createObjectURL(new Blob([await kernel.ask("vega", {})], { type: "text/javascript" }));
    return import(url).finally(() => URL.revokeObjectURL(url));
  };
  // The widget that asked first may have lost its kernel since.
  page.satwidgetVega6 = page.satwidgetVega6?.catch(load) ?? load();
  return page.satwidgetVega6;
}

function showTip(tip: HTMLElement, within: HTMLElement, event: MouseEvent, fields: object | null): void {
  tip.hidden = !fields;
  if (!fields) return;
  tip.replaceChildren(
    ...Object.entries(fields).flatMap(([name, value]) => [h("small", {}, name), h("span", {}, `${value}`)]),
  );
  const box = within.getBoundingClientRect();
  const [x, y] = [event.clientX - box.left, event.clientY - box.top];
  tip.style.left = `${Math.max(0, x > box.width / 2 ? x - tip.offsetWidth - 12 : x + 12)}px`;
  tip.style.top = `${Math.max(0, Math.min(y + 12, box.height - tip.offsetHeight))}px`;
}
