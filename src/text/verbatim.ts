/** A range of a text: prose, or verbatim content (code or a formula) that no prose rule may rewrite. */
export interface Segment {
  kind: "prose" | "codeSpan" | "codeBlock" | "inlineMath" | "displayMath";
  index: number;
  /** The range with its delimiters. */
  raw: string;
  content: string;
  language?: string;
}

// Lengths are bounded, so that unmatched delimiters cannot make the scan quadratic.
const VERBATIM = new RegExp(
  [
    /(?<![^\n])(?<indent>[ \t]{0,16})(?<fence>`{3,99}(?=[^`\n]{0,80}\n)|~{3,99}(?!~))(?<info>[^\n]{0,80})\n(?<block>(?:[^\n]*\n){0,2000}?)[ \t]*\k<fence>[`~]*(?=[ \t]*(?:$|\n|\[\d[\d\s,[\]]{0,40}\]\.?[ \t]*(?:$|\n)))/,
    /(?<!`)(?<ticks>`{1,99})(?!`)(?<span>[^\n]{1,2000}?)(?<!`)\k<ticks>(?!`)/,
    /\\\((?<parenthesized>(?:[^\\`]|\\[^()`]){1,1000})\\\)/,
    /\\\[(?<bracketed>(?:[^\\`]|\\[^[\]`]){1,2000})\\\]/,
    /\$\$(?<doubleDollar>(?:[^\\`$]|\\[^`]){1,2000})\$\$/,
    /(?<![\w$])\$(?![\s,.;:)/])(?<dollar>(?:[^\\`$\n]|\\[^`\n]){1,500})(?<![\s(/])\$(?![\w$])/,
    // An escaped delimiter starts no segment.
    /\\[\\`$]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const MATH_SYNTAX = /\\[a-zA-Z]|[=^{<>+]|(?<!\\)_/;
const PROSE_WORD = /\p{L}{4}|[\u3040-\u9fff]/u;

/** Markdown escapes brackets with the same backslashes, and prices use the same dollar signs. */
function isFormula(content: string, delimiter: string): boolean {
  if (/:\/\/|\n\s*\n|^\s*$/.test(content)) return false;
  if (delimiter === "\\[") return MATH_SYNTAX.test(content) && !/^\^\d+$/.test(content);
  if (delimiter === "$" && /^\d[\d.,]*(?:[kmb]?[-–+]?$| \p{L}{2})/iu.test(content)) return /[\\=^]/.test(content);
  return MATH_SYNTAX.test(content) || !PROSE_WORD.test(content);
}

function parseMatch({ 0: raw, index, groups = {} }: RegExpExecArray): Segment | undefined {
  const { indent = "", info = "", block, span, parenthesized, bracketed, doubleDollar, dollar } = groups;
  if (block !== undefined) {
    const content = block.replace(new RegExp(`^[ \\t]{0,${indent.length}}`, "gm"), "").replace(/\n$/, "");
    return { kind: "codeBlock", index, raw, content, language: /^\s*([\w+#-]{1,20})(?!\S)/.exec(info)?.[1] };
  }
  if (span !== undefined) return { kind: "codeSpan", index, raw, content: span.trim() };
  const content = parenthesized ?? bracketed ?? doubleDollar ?? dollar;
  if (content === undefined || !isFormula(content, dollar ? "$" : raw.slice(0, 2))) return undefined;
  return { kind: bracketed || doubleDollar ? "displayMath" : "inlineMath", index, raw, content: content.trim() };
}

/** Yields the code and formulas of `text`, in order. */
export function* findVerbatim(text: string): Generator<Segment, undefined> {
  // Most text has no delimiter, and this test is much faster than `VERBATIM`.
  if (!/[`~$\\]/.test(text)) return;
  for (let offset = 0; ; ) {
    VERBATIM.lastIndex = offset;
    const match = VERBATIM.exec(text);
    if (!match) return;
    const segment = parseMatch(match);
    offset = match.index + (segment?.raw.length ?? 2);
    if (segment) yield segment;
  }
}

export const containsVerbatim = (text: string): boolean => !findVerbatim(text).next().done;

/** The `raw` fields of the result concatenate to `text`. */
export function splitSegments(text: string): Segment[] {
  const segments: Segment[] = [];
  let index = 0;
  const addProse = (end: number): void => {
    const raw = text.slice(index, end);
    if (raw) segments.push({ kind: "prose", index, raw, content: raw });
  };
  for (const segment of findVerbatim(text)) {
    addProse(segment.index);
    segments.push(segment);
    index = segment.index + segment.raw.length;
  }
  addProse(text.length);
  return segments;
}

export const replaceVerbatim = (text: string, replace: (segment: Segment) => string): string =>
  splitSegments(text)
    .map((segment) => (segment.kind === "prose" ? segment.raw : replace(segment)))
    .join("");

export const isMath = ({ kind }: Segment): boolean => kind === "inlineMath" || kind === "displayMath";

export const stripCodeDelimiters = (text: string): string =>
  replaceVerbatim(text, (segment) => (isMath(segment) ? segment.raw : segment.content));

/** The code block or display formula that is the whole of `text`, if there is one. */
export function parseBlock(text: string): Segment | undefined {
  const segment = findVerbatim(text).next().value;
  return segment?.raw === text && (segment.kind === "codeBlock" || segment.kind === "displayMath")
    ? segment
    : undefined;
}

/** A backtick run longer than any in `code`, which therefore cannot close it. */
const createFence = (code: string, minLength: number): string =>
  "`".repeat([...code.matchAll(/`+/g)].reduce((length, [run]) => Math.max(length, run.length + 1), minLength));

export function formatCodeSpan(code: string): string {
  const [fence, padding] = [createFence(code, 1), /^`|`$/.test(code) ? " " : ""];
  return code.trim() ? fence + padding + code + padding + fence : "";
}

export function formatCodeBlock(code: string, language = ""): string {
  const fence = createFence(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** The segment with canonical delimiters for code, and on one line for a formula. */
export function formatSegment({ kind, raw, content, language }: Segment): string {
  if (kind === "codeBlock") return formatCodeBlock(content, language);
  return kind === "codeSpan" ? formatCodeSpan(content) : raw.replace(/\s+/g, " ");
}

/** Placeholders are code points of the supplementary private use area A. */
export const PLACEHOLDER = /[\u{f0000}-\u{ffffd}]/gu;
const FIRST_PLACEHOLDER = 0xf0000;

/** Substitutes one character for each segment, so that prose rules can run on the remaining text. */
export class VerbatimMask {
  private readonly segments: Segment[] = [];

  /** Call once per instance: placeholder characters already in `text` are deleted. */
  maskText(text: string, shouldMask: (segment: Segment) => boolean = () => true): string {
    return replaceVerbatim(text.replace(PLACEHOLDER, ""), (segment) => {
      if (!shouldMask(segment)) return segment.raw;
      const placeholder = String.fromCodePoint(FIRST_PLACEHOLDER + this.segments.push(segment) - 1);
      // The indentation assigns a code block to its list item.
      return (/^[ \t]*/.exec(segment.raw)?.[0] ?? "") + placeholder;
    });
  }

  getSegment(placeholder: string): Segment | undefined {
    return this.segments[(placeholder.codePointAt(0) ?? 0) - FIRST_PLACEHOLDER];
  }

  restoreText(text: string, format: (segment: Segment) => string = formatSegment): string {
    return text.replace(PLACEHOLDER, (placeholder) => {
      const segment = this.getSegment(placeholder);
      return segment ? format(segment) : "";
    });
  }
}
