import type { View } from "vega";
import { h, onResize } from "../dom";
import type { ChartName, Overview, Point } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { Observable } from "../observable";
import { Presses } from "../pressing";
import { makeView } from "./load";

const PADDING = 6;

/** The plotting area, in pixels from the chart's corner. */
export interface Area {
  left: number;
  width: number;
  x(value: number): number;
  y(value: number): number;
}

/** A live plot that fills its element. A click opens the note under the pointer. */
export class Chart {
  readonly area = new Observable<Area>();
  readonly element: HTMLElement;
  readonly #picture: HTMLElement;
  readonly #presses: Presses;
  #drawn: { name: ChartName; view: View } | undefined;
  #drawing = false;
  #stale = false;

  constructor(
    private readonly review: Review,
    private name: ChartName,
    private readonly rows: (overview: Overview) => object[] | undefined,
    description: string,
  ) {
    this.#picture = h("div", { class: "sw-picture", role: "img", "aria-label": description });
    this.#presses = new Presses(this.#picture);
    this.element = h("div", { class: "sw-chart" }, this.#picture);
    review.overview.watch(() => this.draw());
    onResize(this.element, review.kernel.signal, () => this.draw());
  }

  switchTo(name: ChartName): void {
    this.name = name;
    this.draw();
  }

  /** Whatever changes during one drawing is drawn once, after it. */
  async draw(): Promise<void> {
    this.#stale = true;
    if (this.#drawing) return;
    this.#drawing = true;
    while (this.#stale) {
      await new Promise<void>((go) => this.#presses.after(go));
      this.#stale = false;
      await this.#drawLatest().catch(this.review.fail);
    }
    this.#drawing = false;
  }

  async #drawLatest(): Promise<void> {
    const rows = this.review.overview.value && this.rows(this.review.overview.value);
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!rows || !width) return;
    const view = this.#drawn?.name === this.name ? this.#drawn.view : await this.#makeView(this.name);
    await view.data("rows", structuredClone(rows)).width(width).height(height).resize().runAsync();

    const [left, top] = view.origin().map((offset) => offset + PADDING) as [number, number];
    const [x, y] = [view.scale("x"), view.scale("y")];
    this.area.set({ left, width: x.range()[1], x: (value) => left + x(value), y: (value) => top + y(value) });
  }

  async #makeView(name: ChartName): Promise<View> {
    const { kernel } = this.review;
    const size = {
      width: 300,
      height: 150,
      padding: PADDING,
      autosize: { type: "fit", contains: "padding" },
    };
    const spec = { ...(await kernel.ask("charts", {}))[name], ...size };
    this.#drawn?.view.finalize();
    const view = await makeView(kernel, spec, this.#picture);
    view.addEventListener("click", (_event, item) => {
      // The cells that find the nearest row wrap it in a datum of their own.
      const point: Partial<Point> | undefined = item?.datum?.datum ?? item?.datum;
      if (point?.rank) this.review.tell("open", point.rank);
    });
    this.#drawn = { name, view };
    return view;
  }
}
