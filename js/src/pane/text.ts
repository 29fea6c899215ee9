import { count, h } from "../dom";
import type { Layout, Span } from "../kernel/protocol";
import { type Layer, layered } from "../layers";

/**
 * A note's text, with its folds, headings, keywords, a model's `quote` and the `phrases` of "why". Its `textContent` is
 * the note's own, so that offsets hold: all that is added is drawn by CSS.
 */
export function noteText(
  text: string,
  { marks, headings, folds }: Layout,
  quote: Span | null,
  phrases: Span[],
): HTMLElement {
  const layers: Layer[] = [
    { spans: folds, wrap: (pieces, at) => fold(h("span", { class: "sw-copied" }, ...pieces), folds[at]?.[2] ?? "") },
    {
      spans: headings,
      wrap: (pieces, at) => [h("strong", { class: headings[at]?.[2] ? "sw-buried" : "" }, ...pieces)],
    },
    {
      spans: marks,
      wrap: (pieces, at) => {
        const [start, , against] = marks[at] ?? [];
        const mark = h("mark", { "data-start": `${start}`, "data-side": against ? "against" : "for" }, ...pieces);
        if (against) mark.title = "a keyword against";
        return [mark];
      },
    },
    {
      spans: quote ? [quote] : [],
      wrap: (pieces) => [h("span", { class: "sw-quoted", title: "The model quoted this" }, ...pieces)],
    },
    { spans: phrases, wrap: (pieces) => [h("u", {}, ...pieces)] },
  ];
  return h("div", { class: "sw-text", dir: "auto" }, ...layered(text, layers));
}

function fold(copied: HTMLElement, source: string): HTMLElement[] {
  const words = copied.textContent?.split(/\s+/).length ?? 0;
  const about = `${count(words)} words as in ${source}`;
  const opener = h("button", { type: "button", class: "sw-fold", "aria-label": about, tabindex: "-1" });
  copied.title = `The same as in ${source}`;
  opener.addEventListener("click", () => setFolded(copied, false));
  return [opener, copied];
}

export function setFolded(copied: HTMLElement, folded: boolean): void {
  copied.hidden = folded;
  (copied.previousElementSibling as HTMLElement).hidden = !folded;
}
