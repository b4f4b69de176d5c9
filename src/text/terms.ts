import { stemmer } from "stemmer";
import { STOP_WORDS } from "../language/estimate-language.ts";
import { mergeWords } from "../language/registry.ts";
import { segmentUnspacedScripts } from "./segment-unspaced-scripts.ts";

export const foldText = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();

export const extractWords = (text: string): string[] =>
  segmentUnspacedScripts(text).match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];

/** Counts as a word processor does: space-separated words, and each Chinese or Japanese character. */
export const countWords = (text: string): number =>
  text
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")
    .split(/\s+/)
    .filter((word) => /[\p{L}\p{N}]/u.test(word)).length;

const IRREGULAR_FORMS = new Map(mergeWords("irregularForms").map((pair) => pair.split(":") as [string, string]));

const STEM_CACHE_SIZE = 100_000;
const stemCache = new Map<string, string>();

function computeStem(word: string): string {
  if (stemCache.size >= STEM_CACHE_SIZE) stemCache.clear();
  const lowercaseWord = word.toLowerCase();
  const isAcronym = word.length > 1 && word === word.toUpperCase();
  return STOP_WORDS.has(lowercaseWord) && !isAcronym
    ? ""
    : stemmer(IRREGULAR_FORMS.get(lowercaseWord) ?? foldText(word));
}

/** Returns the normalized term for `word`, or an empty string for a stop word. */
export const stemWord = (word: string): string => stemCache.getOrInsertComputed(word, computeStem);

export const extractTerms = (text: string): string[] => extractWords(text).map(stemWord).filter(Boolean);

const REQUEST_WORDS = new Set(mergeWords("requestWords").flatMap(extractTerms));

/** Returns the topic words of `question` in their original spelling, deduplicated by stem. */
export function extractKeywords(question: string): string[] {
  const seenTerms = new Set<string>();
  const contentWords = extractWords(question).filter((word) => {
    const term = stemWord(word);
    return term && !seenTerms.has(term) && seenTerms.add(term);
  });
  const topicWords = contentWords.filter((word) => !REQUEST_WORDS.has(stemWord(word)));
  return topicWords.length > 0 ? topicWords : contentWords;
}

export const countSharedTerms = (terms: Iterable<string>, otherTerms: ReadonlySet<string>): number =>
  [...terms].filter((term) => otherTerms.has(term)).length;

/** Returns the Jaccard similarity of two term sets. */
export function computeSimilarity(first: ReadonlySet<string>, second: ReadonlySet<string>): number {
  const sharedCount = countSharedTerms(first, second);
  return sharedCount / (first.size + second.size - sharedCount || 1);
}
