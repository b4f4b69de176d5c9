import { joinAlternatives, mergeWords, PROFILES, splitPhraseList, splitWordList } from "../language/registry.ts";
import { foldText } from "../text/terms.ts";

export interface CalendarDate {
  text: string;
  month: number;
  day?: number;
}

const MONTHS = new Map(
  PROFILES.flatMap(({ monthNames }) =>
    splitPhraseList(foldText(monthNames)).flatMap((names, index) =>
      splitWordList(names).map((name) => [name, index + 1] as const),
    ),
  ),
);

export const isMonthName = (word: string): boolean => MONTHS.has(foldText(word));

const NAMED_MONTH_DATE = new RegExp(
  String.raw`(?:\b(\d\d?)(?:st|nd|rd|th|er|\.)?\s(?:of |de )?)?\b(${[...MONTHS.keys()].join("|")})\b\.?(?:\s(\d\d?)(?:st|nd|rd|th)?\b(?![.,]\d))?(,?\s(?:de )?\d{4})?`,
  "g",
);
const NUMERIC_DATE =
  /\b\d{4}-(\d\d)(?:-(\d\d))?|(\d\d?)\s?月(?:\s?(\d\d?)\s?[日号])?|\b(\d\d?)[./](\d\d?)[./]\d{2,4}\b/g;
const MAY_AS_VERB = /\bmay(?= \p{Ll})/gu;
const AMBIGUOUS_MONTH_NAMES = new Set(mergeWords("ambiguousMonthNames").map(foldText));
const DATE_PREPOSITION = new RegExp(String.raw`\b${joinAlternatives(mergeWords("datePrepositions"))} $`);

export function extractDates(text: string): CalendarDate[] {
  const dates: CalendarDate[] = [];
  const addDate = (matchedText: string, month: unknown, day: unknown): void => {
    if (Number(month) <= 12)
      dates.push({ text: matchedText.trim(), month: Number(month), day: day ? Number(day) : undefined });
  };
  // Extraction can concatenate a byline and its date: "By StaffMay 1".
  const foldedText = foldText(text.replace(MAY_AS_VERB, "might").replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "));
  for (const { 0: matchedText, 1: dayBefore, 2: name = "", 3: dayAfter, 4: year, index } of foldedText.matchAll(
    NAMED_MONTH_DATE,
  )) {
    const isDate =
      dayBefore ||
      dayAfter ||
      year ||
      !AMBIGUOUS_MONTH_NAMES.has(name) ||
      DATE_PREPOSITION.test(foldedText.slice(Math.max(0, index - 7), index));
    if (isDate) addDate(matchedText, MONTHS.get(name), dayAfter ?? dayBefore);
    if (dayAfter && dayBefore) addDate(matchedText, MONTHS.get(name), dayBefore);
  }
  for (const [matchedText, isoMonth, isoDay, hanMonth, hanDay, first, second] of foldedText.matchAll(NUMERIC_DATE)) {
    addDate(matchedText, isoMonth ?? hanMonth ?? second, isoDay ?? hanDay ?? first);
    if (first) addDate(matchedText, first, second);
  }
  return dates;
}

export const matchesDate = (claimedDate: CalendarDate, actualDate: CalendarDate): boolean =>
  claimedDate.month === actualDate.month && (claimedDate.day === undefined || claimedDate.day === actualDate.day);
