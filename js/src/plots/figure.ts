import { h } from "../dom";
import type { Connection } from "../kernel/connection";
import { TROUBLE } from "../kernel/health";
import { makeView } from "./load";

export function figure(kernel: Connection): HTMLElement {
  const element = h("div", { class: "sw-figure" });
  let drawn = false;
  const say = (text: string) => drawn || element.replaceChildren(h("p", { class: "sw-trouble" }, text));
  kernel.health.watch((health) => say(TROUBLE[health]));
  kernel.whenConnected(async () => {
    try {
      const view = await makeView(kernel, await kernel.ask("figure", {}), element);
      drawn = true;
      await view.runAsync();
    } catch (error) {
      say((error as Error).message);
    }
  });
  return element;
}
