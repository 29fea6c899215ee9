import { h } from "../dom";
import type { Span } from "../kernel/protocol";

/** The text with its keywords marked and its phrases underlined. The kernel says where both are, in order. */
export function highlighted(text: string, marks: Span[], phrases: Span[] = []): (Node | string)[] {
  const pieces = phrases.flatMap(([start, end], at) => [
    ...marked(text, marks, phrases[at - 1]?.[1] ?? 0, start),
    h("u", {}, ...marked(text, marks, start, end)),
  ]);
  return [...pieces, ...marked(text, marks, phrases.at(-1)?.[1] ?? 0, text.length)];
}

/** The text between two places, with as much of each mark as lies there. */
function marked(text: string, marks: Span[], from: number, to: number): (Node | string)[] {
  const pieces: (Node | string)[] = [];
  let done = from;
  for (const mark of marks) {
    const [start, end] = [Math.max(mark[0], from), Math.min(mark[1], to)];
    if (start >= end) continue;
    pieces.push(text.slice(done, start), h("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...pieces, text.slice(done, to)];
}
