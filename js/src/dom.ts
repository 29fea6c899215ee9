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

export const percent = (share: number): string => `${Number((100 * share).toFixed(4))}%`;
