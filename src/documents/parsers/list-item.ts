import type { Block } from "../../types.ts";
import { PATH_SEPARATOR } from "./heading-stack.ts";

const MAX_LABEL_CHARS = 60;
const ROMAN_DIGITS = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function formatRomanNumeral(value: number): string {
  const [digit = "", digitValue = 0] = ROMAN_DIGITS.find(([, candidate]) => candidate <= value) ?? [];
  return digit && digit + formatRomanNumeral(value - digitValue);
}

const formatLetters = (value: number): string =>
  value < 1 ? "" : formatLetters(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26));

/** `type` is the attribute of an HTML ordered list: "1", "a", "A", "i" or "I". */
export function formatListNumber(value: number, type = "1"): string {
  if (!/^[ai]$/i.test(type) || value < 1 || value > 3999) return `${value}. `;
  const label = /a/i.test(type) ? formatLetters(value) : formatRomanNumeral(value);
  return `${/[AI]/.test(type) ? label.toUpperCase() : label}. `;
}

export const formatCheckbox = (isChecked: boolean): string => (isChecked ? "[x] " : "[ ] ");

/** Returns the prefix of the items nested in `text`. A short label names their subject, but a sentence does not. */
export function createNestedPrefix(text: string): string {
  const label = text.replace(/\s+/g, " ").trim();
  const isLabel = label !== "" && label.length <= MAX_LABEL_CHARS && !/[.!?。]$/.test(label);
  return isLabel ? label.replace(/\s*:$/, "") + PATH_SEPARATOR : "";
}

/** `prefix` is not in the page's text, so `text` is recorded as a cell for links to the quotation. */
export const createListItem = (prefix: string, text: string): Pick<Block, "kind" | "text" | "cells"> => ({
  kind: "listItem",
  text: prefix + text,
  ...(prefix && { cells: [{ value: text }] }),
});
