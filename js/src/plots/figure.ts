import { h, setText } from "../dom";
import type { Connection } from "../kernel/connection";
import { TROUBLE } from "../kernel/health";
import { makeView } from "./load";

export function figure(kernel: Connection): HTMLElement {
  const element = h("div", { class: "sw-figure" });
  const notice = h("p", { class: "sw-trouble", role: "alert" });
  let drawn = false;
  const say = (text: string) => setText(notice, drawn ? "" : text);
  kernel.health.watch((health) => say(TROUBLE[health]));
  kernel.whenConnected(async () => {
    try {
      const view = await makeView(kernel, await kernel.ask("figure", {}), element);
      await view.runAsync();
      drawn = true;
      say("");
    } catch (error) {
      say((error as Error).message);
    }
  });
  return h("div", {}, element, notice);
}
