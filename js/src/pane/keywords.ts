import { h } from "../dom";

const MOST_MARKS = 2000;
// Scripts that are written without spaces have no word boundary to respect.
const WORD = String.raw`[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{N}]`;

/**
 * A keyword matches the start of a word, in any case, so that "seiz" finds "Seizures". One of three
 * characters or fewer must be the whole word, so that "SE" does not find "seen".
 */
export function keywordPattern(keywords: string[]): RegExp | null {
  if (!keywords.length) return null;
  const alternatives = [...keywords]
    .sort((one, other) => other.length - one.length)
    .map((keyword) => {
      const literal = keyword.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
      const before = new RegExp(`^${WORD}`, "u").test(keyword) ? `(?<!${WORD})` : "";
      const endsInWord = new RegExp(`${WORD}$`, "u").test(keyword);
      const after = !endsInWord ? "" : keyword.length <= 3 ? `(?!${WORD})` : `${WORD}*`;
      return { literal, before, after };
    });
  // Keywords with the same boundaries share them: a Unicode class for each would be slow to compile.
  const shapes = new Map<string, typeof alternatives>();
  for (const one of alternatives) {
    const shape = `${one.before} ${one.after}`;
    shapes.set(shape, [...(shapes.get(shape) ?? []), one]);
  }
  const parts = [...shapes].map(([shape, same]) => {
    const [before, after] = shape.split(" ");
    return `${before}(?:${same.map((one) => one.literal).join("|")})${after}`;
  });
  return new RegExp(parts.join("|"), "giu");
}

export function highlighted(text: string, pattern: RegExp | null): (Node | string)[] {
  const pieces: (Node | string)[] = [];
  let end = 0;
  for (const match of pattern ? text.matchAll(pattern) : []) {
    if (pieces.length >= 2 * MOST_MARKS) break;
    pieces.push(text.slice(end, match.index), h("mark", {}, match[0]));
    end = match.index + match[0].length;
  }
  return [...pieces, text.slice(end)];
}
