import { getCenter, type Span } from "./geometry.ts";

export const RIGHT_TO_LEFT = /[\p{L}&&[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]]/v;
const RIGHT_TO_LEFT_LETTERS = new RegExp(RIGHT_TO_LEFT, "gv");
const MIRRORED_PAIRS = ["()", "[]", "{}", "«»"];

/** PDFium reverses right-to-left text by character, which also reverses the letters of one glyph. */
export function restoreLigature(text: string): string {
  // PDFium itself decomposes these presentation forms, in the correct order.
  if (!RIGHT_TO_LEFT.test(text) || /^(ل[اأإآ]|الله)$/.test(text)) return text;
  return [...text].reverse().join("");
}

export function isMostlyRightToLeft(text: string): boolean {
  const count = text.match(RIGHT_TO_LEFT_LETTERS)?.length ?? 0;
  return count > 0 && 3 * count >= (text.match(/\p{L}/gu)?.length ?? 0);
}

/** Appends each combining mark to the nearest glyph, and sorts the glyphs from left to right. */
export function sortGlyphs(glyphs: Span[]): Span[] {
  const { marks = [], bases = [] } = Object.groupBy(glyphs, ({ text }) => (/^\p{M}+$/u.test(text) ? "marks" : "bases"));
  const result = bases.map((glyph) => ({ ...glyph })).sort((a, b) => a.left - b.left);
  for (const mark of marks) {
    const getDistance = (glyph: Span): number => Math.abs(getCenter(glyph) - getCenter(mark));
    const [nearest] = result.filter(({ text }) => text !== " ").sort((a, b) => getDistance(a) - getDistance(b));
    if (nearest) nearest.text += mark.text;
  }
  return result;
}

/** Producers disagree on whether a mirrored glyph maps to its shape or its meaning, so the nesting decides. */
function balanceBrackets(text: string): string {
  return MIRRORED_PAIRS.reduce((result, [open = "", close = ""]) => {
    const brackets = result.split("").filter((character) => character === open || character === close);
    if (brackets.length !== 2 && (brackets.length % 2 === 1 || brackets[0] === open)) return result;
    let count = 0;
    return result.replace(new RegExp(`[\\${open}\\${close}]`, "g"), () => (count++ % 2 ? close : open));
  }, text);
}

/** Converts the glyphs of a line from display order, left to right, to reading order. */
export function toLogicalOrder(glyphs: string[]): string {
  const isRightToLeft = isMostlyRightToLeft(glyphs.join(""));
  const classes = glyphs
    .map((glyph) => {
      if (RIGHT_TO_LEFT.test(glyph)) return "R";
      if (/\p{L}/u.test(glyph)) return "L";
      return /\p{Nd}/u.test(glyph)
        ? "N"
        : /^[.,:/٫٬-]$/.test(glyph)
          ? "S"
          : /^\p{Sc}$/u.test(glyph)
            ? "C"
            : glyph === "%"
              ? "%"
              : " ";
    })
    .join("");
  const result = [...glyphs];
  const reverseRange = (start: number, end: number): void =>
    void result.splice(start, end - start, ...result.slice(start, end).reverse());
  // A number, and a phrase in a left-to-right script, is displayed in reading order, so it is reversed twice.
  const reverseRun = (start: number, run: string): void => {
    for (const { index, 0: match } of run.matchAll(/[NS]*L(?:[^R]*[LN])?[%C]?|C?N+(?:SN+)*[%C]?/g)) {
      const offset = match.search(/[^S]/);
      reverseRange(start + index + offset, start + index + match.length);
    }
    reverseRange(start, start + run.length);
  };
  if (isRightToLeft) reverseRun(0, classes);
  else for (const { index, 0: run } of classes.matchAll(/R(?:[^L]*R)?/g)) reverseRun(index, run);
  return balanceBrackets(result.join(""));
}
