type Child = Node | string;

/** An element. Strings become text nodes: nothing in this front end is ever parsed as HTML. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function button(text: string, key: string | null, act: (event: Event) => void): HTMLButtonElement {
  const element = h("button", { type: "button" }, h("span", {}, text));
  if (key) {
    element.prepend(h("kbd", { "aria-hidden": "true" }, key));
    element.setAttribute("aria-keyshortcuts", key);
  }
  element.addEventListener("click", act);
  return element;
}

/** Leaves equal text alone, so that a screen reader does not announce it again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export const count = (value: number): string => value.toLocaleString("en-US");

/** Rounded down, so that 79.6% never reads as a target of 80% met. */
export const percentDown = (share: number): string => `${Math.floor(100 * share + 1e-9)}%`;

export function duration(hours: number): string {
  if (hours < 1) return `${Math.max(1, Math.round(60 * hours))} min`;
  return `${hours < 10 ? Number(hours.toFixed(1)) : count(Math.round(hours))} h`;
}

/** A table whose first cell in each row names that row. */
export function table(header: Child[], rows: Child[][]): HTMLTableElement {
  const head = h("tr", {}, ...header.map((name) => h("th", { scope: "col" }, name)));
  const body = rows.map(([name = "", ...cells]) =>
    h("tr", {}, h("th", { scope: "row" }, name), ...cells.map((cell) => h("td", {}, cell))),
  );
  return h("table", {}, h("thead", {}, head), h("tbody", {}, ...body));
}

export const percent = (share: number): string => `${Number((100 * share).toFixed(4))}%`;

/** As in "1 note" and "2,000 notes". */
export const plural = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`;

/** Runs `act` whenever `element` changes its size, and so also when it comes to show. */
export function onResize(element: Element, signal: AbortSignal, act: () => void): void {
  const resizes = new ResizeObserver(act);
  resizes.observe(element);
  signal.addEventListener("abort", () => resizes.disconnect());
}

/** For what should never hold up the drawing of a note. */
export function afterPaint(act: () => void): void {
  requestAnimationFrame(() => setTimeout(act));
}
