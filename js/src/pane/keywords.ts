import { h } from "../dom";

const MOST_MARKS = 2000;
// Scripts that are written without spaces have no word boundary to respect.
const WORD = String.raw`[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{N}]`;
const STARTS_IN_WORD = new RegExp(`^${WORD}`, "u");
const ENDS_IN_WORD = new RegExp(`${WORD}$`, "u");

/** A pattern for these very words, however they are spaced. */
export const literal = (words: string): string => words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");

/**
 * A keyword matches the start of a word, in any case, so that "seiz" finds "Seizures". One of three
 * characters or fewer must be the whole word, so that "SE" does not find "seen".
 */
export function keywordPattern(keywords: string[]): RegExp | null {
  if (!keywords.length) return null;
  // Keywords with the same boundaries share them: a Unicode class for each would be slow to compile.
  const shapes = new Map<string, { before: string; after: string; literals: string[] }>();
  for (const keyword of [...keywords].sort((one, other) => other.length - one.length)) {
    const before = STARTS_IN_WORD.test(keyword) ? `(?<!${WORD})` : "";
    const after = !ENDS_IN_WORD.test(keyword) ? "" : keyword.length <= 3 ? `(?!${WORD})` : `${WORD}*`;
    const shape = shapes.get(before + after) ?? { before, after, literals: [] };
    shape.literals.push(literal(keyword));
    shapes.set(before + after, shape);
  }
  const parts = [...shapes.values()].map(({ before, after, literals }) => `${before}(?:${literals.join("|")})${after}`);
  return new RegExp(parts.join("|"), "giu");
}

/** The text with its keywords marked, and the phrases between each start and end underlined. */
export function explained(text: string, pattern: RegExp | null, phrases: [number, number][]): (Node | string)[] {
  const pieces = phrases.flatMap(([start, end], at) => [
    ...highlighted(text.slice(phrases[at - 1]?.[1] ?? 0, start), pattern),
    h("u", {}, ...highlighted(text.slice(start, end), pattern)),
  ]);
  return [...pieces, ...highlighted(text.slice(phrases.at(-1)?.[1] ?? 0), pattern)];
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
