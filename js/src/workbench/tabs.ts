import { button, h } from "../dom";

const STEPS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };

/** Shows one of the named panels at a time, starting with the first. */
export function tabs(panels: Record<string, HTMLElement>): HTMLElement {
  const pairs = Object.entries(panels).map(([name, panel], at) => {
    const tab = button(name, null, () => choose(at));
    tab.setAttribute("role", "tab");
    tab.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      choose((at + step + pairs.length) % pairs.length)?.focus();
    });
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-label", name);
    return { tab, panel };
  });

  function choose(chosen: number): HTMLElement | undefined {
    pairs.forEach(({ tab, panel }, at) => {
      tab.setAttribute("aria-selected", `${at === chosen}`);
      tab.tabIndex = at === chosen ? 0 : -1;
      panel.hidden = at !== chosen;
    });
    return pairs[chosen]?.tab;
  }

  choose(0);
  const list = h("div", { role: "tablist" }, ...pairs.map(({ tab }) => tab));
  return h("div", { class: "sw-tabs" }, list, ...pairs.map(({ panel }) => panel));
}
