import { joinAlternatives, mergePatterns, mergeWords } from "../language/registry.ts";
import { findVerbatim } from "./verbatim.ts";

const ABBREVIATIONS_BEFORE_NAME = new Set(mergeWords("abbreviationsBeforeName"));
const ABBREVIATIONS_BEFORE_NUMBER = new Set(mergeWords("abbreviationsBeforeNumber"));
const FINAL_ABBREVIATIONS = new Set(mergeWords("finalAbbreviations"));

const SENTENCE_OPENER = new RegExp(String.raw`^${joinAlternatives(mergeWords("sentenceOpeners"))}\s`);
const ORDINAL_NOUN = new RegExp(String.raw`^${mergePatterns("ordinalNouns")}(?!\p{L})`, "u");
const CITATION_MARKERS = String.raw`(?:\s?\[\d[\d,\s–-]{0,20}\]){0,12}`;
const SENTENCE_TERMINATOR = new RegExp(
  String.raw`[.!?]["'”’)»]{0,3}${CITATION_MARKERS}(?:\s+|$)|[。！？।][”’」』）]{0,3}${CITATION_MARKERS}\s*`,
  "g",
);

function isSentenceBoundary(precedingText: string, followingText: string): boolean {
  if (/^[\p{Ll},;:]/u.test(followingText) && !/^\p{Ll}\p{Lu}/u.test(followingText)) return false;
  const word = /[\p{L}\p{N}.]*$/u.exec(precedingText)?.[0] ?? "";
  const lowercaseWord = word.toLowerCase();
  if (ABBREVIATIONS_BEFORE_NAME.has(lowercaseWord)) return false;
  // Initials take precedence: the C. of "Joseph C. Phillips" is not "circa".
  if (FINAL_ABBREVIATIONS.has(lowercaseWord) || /^(\p{L}\.)*\p{Lu}$/u.test(word))
    return SENTENCE_OPENER.test(followingText);
  if (ABBREVIATIONS_BEFORE_NUMBER.has(lowercaseWord)) return !/^\d/.test(followingText);
  return !(/^\d\d?$/.test(word) && ORDINAL_NOUN.test(followingText));
}

/** Returns substrings of `text`, each with its trailing citation markers. Never splits inside code or a formula. */
export function splitSentences(text: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  const segments = findVerbatim(text);
  let segment = segments.next().value;
  for (const { 0: terminator, index } of text.matchAll(SENTENCE_TERMINATOR)) {
    while (segment && segment.index + segment.raw.length <= index) segment = segments.next().value;
    if (segment && segment.index <= index) continue;
    const end = index + terminator.length;
    const mayBeAbbreviation = /^[.!?]["'”’)»]*\s+$/.test(terminator);
    const precedingText = terminator.startsWith(".") ? text.slice(Math.max(start, index - 12), index) : "";
    if (mayBeAbbreviation && !isSentenceBoundary(precedingText, text.slice(end, end + 16))) continue;
    sentences.push(text.slice(start, end).trim());
    start = end;
  }
  return [...sentences, text.slice(start).trim()].filter(Boolean);
}

export const isCompleteSentence = (sentence: string): boolean =>
  /[.!?。！？।|]["'”’)»」』）*]*(\s?\[[\d,\s–-]+\])*\s*$/.test(sentence);
