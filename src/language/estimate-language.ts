import { getLanguageProfile, PROFILES, splitWordList } from "./registry.ts";

const FUNCTION_WORDS = new Map(
  PROFILES.filter(({ functionWords }) => functionWords).map(({ code, functionWords }) => [
    code,
    new Set(splitWordList(functionWords)),
  ]),
);
const STOP_WORDS_BY_LANGUAGE = [...FUNCTION_WORDS].filter(([code]) => getLanguageProfile(code).hasStopWords);

/** True if the function words of `language` are counted only when it is the expected language. */
const isExpectedOnly = (language: string): boolean =>
  FUNCTION_WORDS.has(language) && !getLanguageProfile(language).hasStopWords;

export const findLanguagesWithWord = (word: string): string[] =>
  [...FUNCTION_WORDS].filter(([, words]) => words.has(word)).map(([language]) => language);

const SCRIPTS: [string, RegExp][] = [
  ["ja", /[\p{sc=Hiragana}\p{sc=Katakana}]/gu],
  ["ko", /\p{sc=Hangul}/gu],
  ["zh", /\p{sc=Han}/gu],
  ["cyrillic", /\p{sc=Cyrillic}+/gu],
  ["other", /[^\P{L}\p{sc=Latin}\p{sc=Common}]+/gu],
];

/** Returns a language code, a script name if only the script is known, or `undefined` if `text` is inconclusive. */
export function estimateLanguage(text: string, expectedLanguage = ""): string | undefined {
  const sample = text.slice(0, 1500);
  const words = sample.toLowerCase().match(/\p{sc=Latin}+/gu) ?? [];
  const script = SCRIPTS.find(([name, pattern]) => {
    const count = sample.match(pattern)?.length ?? 0;
    return count > words.length * (name === "ja" ? 0.5 : 1);
  });
  if (script) return script[0];
  const [best] = STOP_WORDS_BY_LANGUAGE.map(([language, functionWords]) => ({
    language,
    count: words.filter((word) => functionWords.has(word)).length,
  })).sort((a, b) => b.count - a.count);
  const expectedWords = isExpectedOnly(expectedLanguage) && FUNCTION_WORDS.get(expectedLanguage);
  const expectedCount = expectedWords ? words.filter((word) => expectedWords.has(word)).length : 0;
  if (expectedCount >= Math.max(1, best?.count ?? 0)) return expectedLanguage;
  // A single non-English function word can be part of a name, as in "Rio de Janeiro".
  return best && best.count >= (best.language === "en" ? 1 : 2) ? best.language : undefined;
}

/**
 * True if term overlap between texts in the two languages is meaningful. `undefined` matches any Latin-script
 * language.
 */
export function isSameLanguage(first: string | undefined, second: string | undefined): boolean {
  const usesLatinScript = (language: string | undefined): boolean => !language || FUNCTION_WORDS.has(language);
  return first && second ? first === second : usesLatinScript(first) && usesLatinScript(second);
}

/** True if `text` is detectably not in `language`. Japanese headings can consist of Han characters only. */
export function isOtherLanguage(language: string | undefined, text: string): boolean {
  if (language && isExpectedOnly(language)) return estimateLanguage(text, language) === "en";
  const isDetectable = language !== undefined && (FUNCTION_WORDS.has(language) || /^(ja|ko|zh)$/.test(language));
  const detectedLanguage = estimateLanguage(text);
  return (
    isDetectable &&
    /\p{L}/u.test(text) &&
    !isSameLanguage(language, detectedLanguage) &&
    !(language === "ja" && detectedLanguage === "zh")
  );
}

export const STOP_WORDS: ReadonlySet<string> = new Set(
  STOP_WORDS_BY_LANGUAGE.flatMap(([code, words]) => {
    const otherProfiles = PROFILES.filter((profile) => profile.code !== code);
    const homographs = otherProfiles.flatMap(({ contentHomographs }) => splitWordList(contentHomographs));
    return [...words.difference(new Set(homographs))];
  }),
);
