import { RIGHT_TO_LEFT, sortGlyphs, toLogicalOrder } from "./bidi.ts";
import {
  type Fragment,
  findDominantValue,
  getExtent,
  getMidline,
  hasVerticalRule,
  type Rules,
  type Span,
} from "./geometry.ts";
import { findOpenFootnotes, formatRuns, getScriptPosition, type TextRun } from "./superscripts.ts";

/** Gaps are in font sizes. */
const MIN_WORD_GAP = 0.17;
const MAX_SCRIPT_GAP = 0.75;

/** The smallest gap between two cells. A justified line stretches its spaces, so a gap with a space may be wider. */
export const CELL_GAPS = {
  spaceCharacters: { withSpace: 1.3, withoutSpace: 0.42 },
  /** TeX, for one, positions its words without space characters. */
  positionedWords: { withSpace: 1.3, withoutSpace: 0.75 },
  ocr: { withSpace: 0.9, withoutSpace: 0.9 },
};
type CellGaps = typeof CELL_GAPS.ocr;

const isRightToLeft = ({ text }: Span): boolean => RIGHT_TO_LEFT.test(text);

/** Groups consecutive spans whose baselines differ by no more than a superscript's or a subscript's. */
function groupConsecutiveSpans(spans: Span[]): Span[][] {
  const hasRightToLeft = spans.some(isRightToLeft);
  const lines: Span[][] = [];
  let base: Span | undefined;
  for (const span of spans) {
    const line = lines.at(-1) ?? [];
    const previous = line.at(-1) ?? span;
    const fontSize = Math.max(span.fontSize, base?.fontSize ?? 0);
    const offset = Math.abs(span.baseline - (base?.baseline ?? Infinity)) / fontSize;
    const gap = (span.left - previous.right) / fontSize;
    // An offset after a wide gap is another cell, not a superscript.
    const isSameLine = offset < 0.1 || (offset < 0.62 && (Math.abs(gap) < MAX_SCRIPT_GAP || hasRightToLeft));
    if (base && isSameLine && (hasRightToLeft || span.left > previous.left - fontSize)) {
      line.push(span);
      if (span.fontSize > 1.1 * base.fontSize) base = span;
    } else {
      lines.push([span]);
      base = span;
    }
  }
  return hasRightToLeft ? lines.map(sortGlyphs) : lines;
}

function splitAtGaps(line: Span[], rules: Rules, cellGaps: CellGaps): Span[][] {
  const groups: Span[][] = [];
  // The glyph boxes of cursive scripts are unreliable, so the space characters decide where a line has any.
  const minWordGap = line.some(isRightToLeft) && line.some(({ text }) => text === " ") ? Infinity : MIN_WORD_GAP;
  let [right, hasSpace] = [-Infinity, false];
  for (const span of line) {
    if (/^\s+$/.test(span.text)) {
      hasSpace = true;
      continue;
    }
    const group = groups.at(-1) ?? [];
    const gap = (span.left - right) / Math.max(span.fontSize, group.at(-1)?.fontSize ?? 0);
    hasSpace ||= span.hasSpaceBefore;
    const isCellStart =
      gap > (hasSpace || minWordGap > 1 ? cellGaps.withSpace : cellGaps.withoutSpace) ||
      (gap > MIN_WORD_GAP && hasVerticalRule(rules, right, span.left, getMidline(span)));
    // Accounting formats align the currency symbol apart from its amount.
    const isAmount = group.length === 1 && /^\p{Sc}$/u.test(group[0]?.text ?? "") && /^[-(]?\d/.test(span.text);
    if (isCellStart && !isAmount) groups.push([span]);
    else group.push({ ...span, hasSpaceBefore: !isAmount && (hasSpace || gap > minWordGap) });
    [right, hasSpace] = [Math.max(right, span.right), false];
  }
  return line.some(isRightToLeft) ? groups.reverse() : groups;
}

/** Returns the span that sets the baseline: the longest one among those of about the largest font size. */
function findBaseSpan(spans: Span[]): Span {
  const fontSize = spans.reduce((maximum, span) => Math.max(maximum, span.fontSize), 0);
  const candidates = spans.filter((span) => span.fontSize >= 0.9 * fontSize);
  const baseline = findDominantValue(candidates, (span) => Math.round(span.baseline));
  return candidates.find((span) => Math.round(span.baseline) === baseline) ?? (spans[0] as Span);
}

function createRuns(spans: Span[], base: Span): TextRun[] {
  if (spans.some(isRightToLeft)) {
    const glyphs = spans.flatMap((span, index) => {
      const isMark = getScriptPosition(span, base) === "superscript" && /^\d+$/.test(span.text);
      const text = isMark ? `\ue000${span.text}\ue001` : span.text;
      return index > 0 && span.hasSpaceBefore ? [" ", text] : [text];
    });
    const text = toLogicalOrder(glyphs).replaceAll("\ue001\ue000", "");
    return text
      .split(/[\ue000\ue001]/)
      .map((part, index) => ({ text: part, position: index % 2 ? "superscript" : "normal" }));
  }
  const runs: TextRun[] = [];
  for (const span of spans) {
    const position = getScriptPosition(span, base);
    const run = runs.at(-1);
    const text = run && span.hasSpaceBefore && !run.text.endsWith(" ") ? ` ${span.text}` : span.text;
    if (run?.position === position) run.text += text;
    else runs.push({ text, position });
  }
  return runs;
}

/** Replaces ligatures and Arabic presentation forms with their letters, radicals with their ideographs, and shortens dot leaders. */
const normalizeGlyphs = (text: string): string =>
  text
    .replace(/[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc\u{1d400}-\u{1d7ff}]/gu, (glyph) => glyph.normalize("NFKC"))
    .replace(/(\. ?){6,}/g, "… ");

/** Joins `spans` into fragments, in the same order. */
export function buildFragments(spans: Span[], rules: Rules, cellGaps = CELL_GAPS.positionedWords): Fragment[] {
  const groups = groupConsecutiveSpans(spans).flatMap((line) => splitAtGaps(line, rules, cellGaps));
  const bases = groups.map((group) => (group.length === 1 ? (group[0] as Span) : findBaseSpan(group)));
  const lines = groups.map((group, index) => createRuns(group, bases[index] as Span));
  const footnotes = new Set<string>();
  const superscriptBases = bases.filter((_, index) => lines[index]?.slice(1).some((run) => run.position !== "normal"));
  const [firstReference] = superscriptBases;
  if (firstReference) {
    const isSmallPrint = (index: number): boolean =>
      (bases[index] as Span).fontSize < 0.95 * firstReference.fontSize &&
      (bases[index] as Span).baseline > firstReference.baseline;
    for (const mark of findOpenFootnotes(lines, isSmallPrint)) footnotes.add(mark);
  }
  return groups.flatMap((group, index) => {
    const { baseline, fontSize } = bases[index] as Span;
    const { left, right } = getExtent(group);
    const isBold = group.every(
      (span) => span.isBold || span.fontSize < 0.9 * fontSize || !/[\p{L}\d]/u.test(span.text),
    );
    const text = normalizeGlyphs(formatRuns(lines[index] ?? [], footnotes)).trim();
    if (!text) return [];
    return { text, order: index, left, right, baseline, fontSize, isBold: isBold && group.some((span) => span.isBold) };
  });
}
