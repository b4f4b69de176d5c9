import { mergeWords } from "../language/registry.ts";

const ORDINAL_SUFFIXES = new Set(mergeWords("ordinalSuffixes"));

/** Returns "^" if dropping the markup would change the value, as for 10^6, 2^n and s^-1, and "" otherwise. */
export function getSuperscriptPrefix(precedingText: string, superscript: string): string {
  const [base, exponent] = [precedingText.slice(-4), superscript.trim()];
  const isPowerOfNumber = /\d$|\b10\s$/.test(base) && /^[-−–+]?\s?[\p{L}\d]/u.test(exponent);
  const isNegativePower = /[\p{L})]$/u.test(base) && /^[-−–]\s?\d/.test(exponent);
  return (isPowerOfNumber && !ORDINAL_SUFFIXES.has(exponent)) || isNegativePower ? "^" : "";
}
