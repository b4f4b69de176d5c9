import { distance } from "fastest-levenshtein";
import { STOP_WORDS } from "../language/estimate-language.ts";
import { mergePatterns, mergePhrases, mergeWords } from "../language/registry.ts";
import { extractTerms, foldText, stemWord } from "../text/terms.ts";
import { isMonthName } from "./dates.ts";

export interface Name {
  text: string;
  words: string[];
  /** True if the first word starts a sentence, so its capitalization is inconclusive. */
  isSentenceStart: boolean;
}

const WORD = String.raw`\p{Lu}[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}]*`;
const NAME = new RegExp(
  String.raw`(?<![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d])${WORD}(?:(?:[ -]|(?<=\b\p{Lu})\. ?| (?:de|van|von|da|del|bin|al) )${WORD}){0,8}`,
  "gu",
);
const NON_NAME = new RegExp(`^${mergePatterns("nonNames")}$`, "i");

export function extractNames(text: string): Name[] {
  return [...text.matchAll(NAME)].flatMap(({ 0: matchedText, index }) => {
    const capitalizedWords = matchedText.match(new RegExp(WORD, "gu")) ?? [];
    const isName = (word: string): boolean =>
      word.length > 1 &&
      !NON_NAME.test(word) &&
      !isMonthName(word) &&
      (!STOP_WORDS.has(word.toLowerCase()) || word === word.toUpperCase());
    const words = capitalizedWords.filter(isName);
    const isSentenceStart =
      words[0] === capitalizedWords[0] &&
      /(^|[.!?:|\n]\s*|\s["“'‘(])["“'‘(]?$/.test(text.slice(Math.max(0, index - 4), index).replace(/^(?=.{4})/s, "x"));
    return words.length > 0 ? [{ text: matchedText, words, isSentenceStart }] : [];
  });
}

/** Like `extractNames`, but excludes single words at the start of a sentence. */
export const extractProperNames = (text: string): Name[] =>
  extractNames(text).filter(({ isSentenceStart, words }) => !isSentenceStart || words.length > 1);

export const extractNameTerms = (text: string): string[] =>
  extractProperNames(text).flatMap(({ words }) => words.map(stemWord));

const COMMON_OPENERS = new Set(mergeWords("commonOpeners").flatMap(extractTerms));
const COMMON_WORD_SUFFIX = new RegExp(String.raw`\p{Ll}{2}${mergePatterns("commonWordSuffixes")}$`, "u");
const DEMONYM_SUFFIX = new RegExp(`${mergePatterns("demonymSuffixes")}$`);

/** True if `word`, capitalized at the start of a sentence, is probably not a name. */
export const isCommonWord = (word: string): boolean =>
  word !== word.toUpperCase() && (COMMON_OPENERS.has(stemWord(word)) || COMMON_WORD_SUFFIX.test(word));

/** True for a demonym such as "European", which can refer to any location in the source. */
export const isAdjective = ({ words }: Name, claim: string): boolean =>
  words.length === 1 &&
  DEMONYM_SUFFIX.test(words[0] ?? "") &&
  new RegExp(`${words[0]} (?!(and|was|is|in|who)\\b)\\p{Ll}`, "u").test(claim);

const COUNTRY_ALIASES = mergePhrases("countryAliases").map((names) => extractTerms(names.toUpperCase()));

const getInitials = (words: string[]): string =>
  words
    .map((word) => word[0])
    .join("")
    .toLowerCase();

/** True if `evidence` may contain the name as an acronym, an expansion, a demonym or a spelling variant. */
export function hasVariant({ words }: Name, evidence: string, terms: ReadonlySet<string>): boolean {
  if (words.length > 1 && terms.has(getInitials(words))) return true;
  const capitalizedWords = [...new Set(evidence.match(new RegExp(WORD, "gu")))].map(foldText);
  return words.some((word) => {
    const foldedWord = foldText(word);
    if (
      COUNTRY_ALIASES.some(
        (names) => names.includes(stemWord(word)) && (names.some((name) => terms.has(name)) || evidence.includes("U.")),
      )
    )
      return true;
    if (/^\p{Lu}{2,6}s?$/u.test(word)) {
      const expansionPattern = [...word.replace(/s$/, "")].join(
        String.raw`(?:\p{L}*[ .-]{1,2}(?:(?:of|and|for|the|on) ){0,2})`,
      );
      return new RegExp(String.raw`\b${expansionPattern}`, "iu").test(evidence);
    }
    const stem = foldedWord.slice(0, Math.max(4, foldedWord.length - 3));
    return (
      foldedWord.length > 3 &&
      capitalizedWords.some((other) => other.startsWith(stem) || (other.length > 4 && distance(other, foldedWord) <= 1))
    );
  });
}

/** True if `evidence` has only a name that differs in one word, such as "John Smith" for "Jane Smith". */
export function refersToOtherEntity({ words }: Name, evidence: string, terms: ReadonlySet<string>): boolean {
  const missingIndex = words.findIndex((word) => !terms.has(stemWord(word)));
  if (words.length < 2 || missingIndex < 0) return false;
  const sharedTerms = words.toSpliced(missingIndex, 1).map(stemWord);
  const mentions = extractNames(evidence).filter(
    (name) => name.words.length > 1 && new Set(name.words.map(stemWord)).isSupersetOf(new Set(sharedTerms)),
  );
  const isOtherEntity = (other: Name): boolean =>
    other.words.length === words.length &&
    other.words.toSpliced(missingIndex, 1).map(stemWord).join() === sharedTerms.join() &&
    other.words[missingIndex]?.slice(0, 2) !== words[missingIndex]?.slice(0, 2);
  return mentions.length > 0 && mentions.every(isOtherEntity);
}
