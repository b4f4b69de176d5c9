import type { LanguageProfile, Patterns, PhraseLists, WordLists } from "./language-profile.ts";
import { ARABIC } from "./profiles/ar.ts";
import { CZECH } from "./profiles/cs.ts";
import { DANISH } from "./profiles/da.ts";
import { GERMAN } from "./profiles/de.ts";
import { ENGLISH } from "./profiles/en.ts";
import { SPANISH } from "./profiles/es.ts";
import { FINNISH } from "./profiles/fi.ts";
import { FRENCH } from "./profiles/fr.ts";
import { HUNGARIAN } from "./profiles/hu.ts";
import { ITALIAN } from "./profiles/it.ts";
import { JAPANESE } from "./profiles/ja.ts";
import { KOREAN } from "./profiles/ko.ts";
import { NEUTRAL_PROFILE } from "./profiles/neutral.ts";
import { DUTCH } from "./profiles/nl.ts";
import { NORWEGIAN } from "./profiles/no.ts";
import { POLISH } from "./profiles/pl.ts";
import { PORTUGUESE } from "./profiles/pt.ts";
import { ROMANIAN } from "./profiles/ro.ts";
import { RUSSIAN } from "./profiles/ru.ts";
import { SWEDISH } from "./profiles/sv.ts";
import { TURKISH } from "./profiles/tr.ts";
import { UKRAINIAN } from "./profiles/uk.ts";
import { CHINESE } from "./profiles/zh.ts";

/** To add a language, create its file in profiles/ and append it here. On a tie, the earlier profile takes precedence. */
export const PROFILES: readonly LanguageProfile[] = [
  ENGLISH,
  GERMAN,
  FRENCH,
  SPANISH,
  ITALIAN,
  PORTUGUESE,
  DUTCH,
  POLISH,
  SWEDISH,
  DANISH,
  NORWEGIAN,
  FINNISH,
  CZECH,
  TURKISH,
  HUNGARIAN,
  ROMANIAN,
  RUSSIAN,
  UKRAINIAN,
  CHINESE,
  JAPANESE,
  KOREAN,
  ARABIC,
];

const PROFILES_BY_CODE = new Map(PROFILES.map((profile) => [profile.code, profile]));

export const getLanguageProfile = (code = ""): LanguageProfile => PROFILES_BY_CODE.get(code) ?? NEUTRAL_PROFILE;

export const splitWordList = (list: string): string[] => (list ? list.split(/\s+/) : []);

export const splitPhraseList = (list: string): string[] => (list ? list.split(/,\s*/) : []);

/** Removes each line break in `source` with the indentation after it. */
export const joinPatternLines = (source: string): string => source.replace(/\n\s*/g, "");

/** Returns a non-capturing group of the distinct, non-empty `sources`. */
export const joinAlternatives = (sources: Iterable<string>): string =>
  `(?:${joinPatternLines([...new Set(sources)].filter(Boolean).join("|"))})`;

// A text can mix languages, so most rules apply the union of a field over all profiles.

export const mergeWords = (field: keyof WordLists): string[] =>
  PROFILES.flatMap((profile) => splitWordList(profile[field]));

export const mergePhrases = (field: keyof PhraseLists): string[] =>
  PROFILES.flatMap((profile) => splitPhraseList(profile[field]));

export const mergePatterns = (field: keyof Patterns): string =>
  joinAlternatives(PROFILES.map((profile) => profile[field]));
