import { getSuperscriptPrefix } from "../../text/superscript.ts";

export interface SuperscriptContext {
  precedingText: string;
  followingText: string;
  /** The markup declares a note reference, such as a link. */
  isReference?: boolean;
  /** Returns true if the document has a note that starts with `mark`. */
  hasNote?(mark: string): boolean;
}

const SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const NOTE_NUMBERS = /^\d{1,3}(\s*[,–-]\s*\d{1,3})*$/;
const UNIT_OR_VARIABLE = /(?<!\p{L})([kcdmµμn]?m|ft|in|mi|yd|mc|sin|cos|tan|\p{Script=Latin}|\p{Script=Greek})$/u;
/** A year, an amount of money or a number with digit groups is not the base of a power. */
const QUANTITY = /(?<![\d.])(1[5-9]|20)\d\d$|\p{Sc}\s?[\d.,]+$|\d,\d{3}$/u;

const toSuperscriptDigits = (digits: string): string =>
  digits.replace(/\d/g, (digit) => SUPERSCRIPT_DIGITS.charAt(Number(digit)));

const formatExponent = (exponent: string): string =>
  /^[-−–+]?\s?[\p{L}\d.,]+[-−+]?$/u.test(exponent) ? `^${exponent}` : `^(${exponent})`;

/** Returns `10^7` for an exponent, `m²` for a unit, `[3]` for a footnote mark and `th` for an ordinal suffix. */
export function formatSuperscript(rawText: string, context: SuperscriptContext): string {
  const { followingText, isReference, hasNote } = context;
  const [text, base] = [rawText.trim(), context.precedingText.slice(-24)];
  const padding = /\s$/.test(rawText) ? " " : "";
  const mark = `[${text.replace(/^[[(]|[\])]$/g, "")}]${padding}`;
  if (!/[\p{L}\d]/u.test(text)) return /\p{L}$/u.test(base) && /^[-−+]$/.test(text) ? rawText : text + padding;
  if (isReference || /^\[.*\]$|^\(?\d{1,2}\)$/.test(text)) return mark;
  if (/^\d+$/.test(text)) {
    if (/^[⁄/]/.test(followingText)) return ` ${text}`;
    if (/\p{Sc}\d+[.,]?$/u.test(base) && text.length === 2 && !hasNote?.(text))
      return (/\d$/.test(base) ? "." : "") + rawText;
    const isIsotope = /(^|[\s(])$/.test(base) && /^(?![AI] )[A-Z][a-z]?(?![a-z])/.test(followingText) && !padding;
    if (isIsotope || (/^[23]$/.test(text) && UNIT_OR_VARIABLE.test(base))) return toSuperscriptDigits(rawText);
  }
  const isMarkLike = NOTE_NUMBERS.test(text) || /^[a-z]$/.test(text);
  if (getSuperscriptPrefix(base, text)) {
    if (/^(e|er|re|ème|o|a|º|ª)$/.test(text) && !hasNote?.(text)) return rawText;
    const isPowerOfTen = /(?<![\d.,])10\s?$/.test(base);
    const isMark = isMarkLike && !isPowerOfTen && (QUANTITY.test(base) || /,/.test(text) || hasNote?.(text));
    return isMark ? mark : formatExponent(text) + padding;
  }
  const isFormula = UNIT_OR_VARIABLE.test(base) || /[-+−×/=][^()]*\)$/.test(base);
  if (/^\d[-−+]$/.test(text) || (isFormula && !/^(TM|SM|r|e|o|os)$/.test(text))) return formatExponent(text) + padding;
  return NOTE_NUMBERS.test(text) || (isMarkLike && hasNote?.(text)) ? mark : rawText;
}

/** A subscript after a digit needs a separator, or the base of 101₂ would be read as a digit. */
export const formatSubscript = (text: string, precedingText: string): string =>
  /\d/.test(precedingText.slice(-1)) && /^\d/.test(text) ? `_${text}` : text;
