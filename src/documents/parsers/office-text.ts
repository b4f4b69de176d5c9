import { formatListNumber } from "./list-item.ts";
import { formatSubscript, formatSuperscript } from "./script-text.ts";

export type Script = "superscript" | "subscript";

export interface TextStyle {
  isBold?: boolean;
  /** The text is struck out or hidden, so the document does not state it. */
  isOmitted?: boolean;
  script?: Script;
}

export interface TextRun extends TextStyle {
  text: string;
}

export const parseScript = (alignment: string | undefined): Script | undefined =>
  alignment === "superscript" || alignment === "subscript" ? alignment : undefined;

export const getScriptOfOffset = (offset: number): Script | undefined =>
  offset > 0 ? "superscript" : offset < 0 ? "subscript" : undefined;

/** Concatenates the runs of a paragraph. Editors split runs anywhere, so runs of one script are joined first. */
export function joinRuns(runs: TextRun[]): string {
  const spans: TextRun[] = [];
  for (const { text, script, isOmitted } of runs) {
    if (isOmitted || !text) continue;
    const lastSpan = spans.at(-1);
    if (lastSpan && lastSpan.script === script) lastSpan.text += text;
    else spans.push({ text, script });
  }
  return spans
    .reduce((precedingText, { text, script }, index) => {
      if (!script) return precedingText + text;
      if (script === "subscript") return precedingText + formatSubscript(text, precedingText);
      return precedingText + formatSuperscript(text, { precedingText, followingText: spans[index + 1]?.text ?? "" });
    }, "")
    .trim();
}

export const isAllBold = (runs: TextRun[]): boolean => runs.every(({ text, isBold }) => isBold || !text.trim());

export const formatNoteMark = (mark: string | number): string => `[${mark}]`;
export const formatNote = (mark: string | number, text: string): string => `Note ${mark}: ${text}`;

/** `style` is "1", "01", "a", "A", "i" or "I". Letters continue as in word processors: y, z, aa, bb. */
export function formatCounter(value: number, style: string): string {
  if (style === "01") return String(value).padStart(2, "0");
  const formatValue = (number: number): string => formatListNumber(number, style).replace(/\. $/, "");
  const isRepeatedLetter = /^a$/i.test(style) && value > 26 && value < 1000;
  return isRepeatedLetter ? formatValue(((value - 1) % 26) + 1).repeat(Math.ceil(value / 26)) : formatValue(value);
}
