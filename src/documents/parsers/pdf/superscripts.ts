import { mergeWords } from "../../../language/registry.ts";
import type { Span } from "./geometry.ts";

const ORDINAL_SUFFIXES = new Set(mergeWords("ordinalSuffixes"));
const NOTE_MARK = /^\(?(\d{1,3}(\s?[,–-]\s?\d{1,3})*|[a-z])\)?$/;
const LENGTH_UNIT = /(^|[\d\s/(])([kcdmµμn]?m|ft|yd|mi|R|r)$|(\d ?in|\/s)$/;
const VARIABLE = /(^|[^\p{L}\p{N}'’.])[a-zRα-ω\u{1d400}-\u{1d7cb}]$|\d[a-z]$|=\s?\p{L}{1,2}$/u;

export type ScriptPosition = "normal" | "superscript" | "subscript";

export interface TextRun {
  text: string;
  position: ScriptPosition;
}

export function getScriptPosition(span: Span, base: Pick<Span, "baseline" | "fontSize">): ScriptPosition {
  const rise = (base.baseline - span.baseline) / base.fontSize;
  const isSmaller = span.fontSize < 0.9 * base.fontSize;
  if (rise > (isSmaller ? 0.15 : 0.25)) return "superscript";
  return rise < (isSmaller ? -0.08 : -0.2) ? "subscript" : "normal";
}

const followsWord = (precedingText: string): boolean =>
  /(\p{L}{3}|[.,;:!?”"%。])$/u.test(precedingText) && !LENGTH_UNIT.test(precedingText);

/** Returns the marks that start a line of the page, as footnotes do, and that no word already refers to. */
export function findOpenFootnotes(lines: TextRun[][], isSmallPrint: (lineIndex: number) => boolean): Set<string> {
  const marks = new Set<string>();
  for (const [lineIndex, [first]] of lines.entries()) {
    if (first?.position === "superscript") marks.add(first.text.trim());
    else if (first && isSmallPrint(lineIndex)) marks.add(/^\d{1,3}(?=[.)]?\s*\p{L}|$)/u.exec(first.text)?.[0] ?? "");
  }
  for (const runs of lines)
    for (let index = 1; index < runs.length; index++)
      if (runs[index]?.position === "superscript" && followsWord(runs[index - 1]?.text ?? ""))
        marks.delete(runs[index]?.text.trim() ?? "");
  return marks;
}

function isExponent(before: string, text: string, after: string, footnotes: Set<string>): boolean {
  if (/^[-−–+]/.test(text) || /[×x·*⋅]\s?10$/.test(before) || !NOTE_MARK.test(text)) return true;
  if ((/^[23]$/.test(text) && LENGTH_UNIT.test(before)) || VARIABLE.test(before)) return true;
  if (footnotes.has(text) || text.includes(",")) return false;
  // Without a footnote on the page the mark may refer to an endnote, so only a typical base has an exponent.
  if (/(^|[^\d.,])(10|\d)$/.test(before)) return true;
  return /[\d)]$/.test(before) && (/^\s?[=+×÷−/]/.test(after) || /\([^()]*[+−=][^()]*\)$/.test(before));
}

function formatSuperscript(before: string, text: string, after: string, footnotes: Set<string>): string {
  if (ORDINAL_SUFFIXES.has(text) && /\d$/.test(before)) return text;
  if (!/[\p{L}\p{N}]/u.test(text) || /^(\p{L}{2,}|\[.*\]|\d*[+−-])$/u.test(text)) return text;
  if (before && isExponent(before.slice(-40), text, after, footnotes)) {
    if (/^[23]$/.test(text) && LENGTH_UNIT.test(before)) return text === "2" ? "²" : "³";
    return /^[-−–+]?[\p{L}\d.]+$/u.test(text) ? `^${text}` : `^(${text})`;
  }
  const mark = `[${text.replace(/[()]/g, "")}]`;
  return before ? ` ${mark}` : `${mark}${after.startsWith(" ") ? "" : " "}`;
}

/** Writes an exponent as `10^7`, a footnote mark as `85 [3]`, and a subscript as `H2O`, or `101_2` after a digit. */
export function formatRuns(runs: TextRun[], footnotes: Set<string>): string {
  let result = "";
  for (const [index, { text, position }] of runs.entries()) {
    if (position === "normal") result += text;
    else if (position === "subscript") result += /\d$/.test(result) && /^\d/.test(text) ? `_${text}` : text;
    else {
      result = result.trimEnd();
      result += formatSuperscript(result, text.trim(), runs[index + 1]?.text ?? "", footnotes);
    }
  }
  return result;
}
