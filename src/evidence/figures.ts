import { joinAlternatives, mergePatterns, PROFILES } from "../language/registry.ts";
import { FOOTNOTE } from "../text/sanitize.ts";
import { hasDifferentMeasure, type Measure } from "./units.ts";

export interface Figure extends Measure {
  text: string;
  index: number;
  /** All interpretations, the most likely first: "1.500" is 1.5 or 1500. */
  values: number[];
  isYear: boolean;
  /** True for number words, which often denote no quantity ("one of"). */
  isSpelled: boolean;
}

/** In descending order, so that a compound such as 千万 matches before its prefix. */
const SCALES = [
  ...Map.groupBy(
    PROFILES.flatMap(({ scaleWords }) => scaleWords),
    ([factor]) => factor,
  ),
]
  .map(([factor, entries]) => [joinAlternatives(entries.map(([, words]) => words)), factor] as const)
  .sort(([, first], [, second]) => second - first);
const SCALE = new RegExp(`^[\\s-]?(?:${SCALES.map(([words]) => `(${words})`).join("|")})(?![a-z])`, "i");

const NUMBER_WORDS = new Map(PROFILES.flatMap(({ numberWords }) => Object.entries(numberWords)));
const NUMBER_WORD = [...NUMBER_WORDS.keys()].sort((a, b) => b.length - a.length).join("|");
const HAN_DIGITS = "零一二三四五六七八九";
const HAN_SCALES: Record<string, number> = { 十: 10, 百: 100, 千: 1000, 万: 1e4, 萬: 1e4, 亿: 1e8, 億: 1e8 };

const DIGITS = String.raw`\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+){0,6}|(?<![\p{L}\d.])\.\d+|(?<=\d⁻?)[⁰¹²³⁴-⁹]+`;
const NUMBER = new RegExp(
  String.raw`(${DIGITS})|\b((?:${NUMBER_WORD})(?:[- ](?:hundred(?: and)?|${NUMBER_WORD})){0,3}|a(?= (?:hundred|thousand|million|billion)))\b|([〇一二两三四五六七八九十][〇零一二两三四五六七八九十百千万萬亿億]{0,15})`,
  "giu",
);

function parseDigits(digits: string): number[] {
  const ungroupedDigits = digits.replace(/[ \u00a0\u202f'’]/g, "");
  const candidates = [
    /^\d*(\.\d+)?$|^[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?$/.test(ungroupedDigits) &&
      ungroupedDigits.replaceAll(",", ""),
    /^\d+,\d+$|^[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/.test(ungroupedDigits) &&
      ungroupedDigits.replaceAll(".", "").replace(",", "."),
  ].flatMap((candidate) => (candidate ? [Number(candidate)] : []));
  // A date or version such as 1.2.2020, or two separate numbers with a space between them.
  const parts = digits.split(/[., ]/).map(Number).filter(Number.isFinite);
  return candidates.length === 0 ? parts : [...candidates, ...(digits.includes(" ") ? parts.filter(Boolean) : [])];
}

const parseNumberWords = (words: string): number =>
  words
    .toLowerCase()
    .split(/[- ]/)
    .reduce(
      (sum, word) => (word === "hundred" ? sum * 100 : sum + (word === "a" ? 1 : (NUMBER_WORDS.get(word) ?? 0))),
      0,
    );

function parseHanNumerals(numerals: string): number {
  let [total, group, digit] = [0, 0, 0];
  for (const numeral of numerals.replaceAll("〇", "零").replaceAll("两", "二")) {
    const scale = HAN_SCALES[numeral];
    if (!scale) digit = digit * 10 + HAN_DIGITS.indexOf(numeral);
    else if (scale < 1e4) [group, digit] = [group + (digit || 1) * scale, 0];
    else
      [total, group, digit] = [total < scale ? (total + group + digit) * scale : total + (group + digit) * scale, 0, 0];
  }
  return total + group + digit;
}

/** Parses the scale word at the start of `followingText`. "m" is metres or millions, unless `sign` is a currency. */
function parseScale(followingText: string, sign: string): { factors: number[]; length: number } {
  const match = SCALE.exec(followingText);
  const factor = SCALES[match?.slice(1).findIndex(Boolean) ?? -1]?.[1];
  const isCurrency = sign !== "" && sign !== "-";
  if (match && factor)
    return { factors: /^\W?[bk]$/i.test(match[0]) && !isCurrency ? [factor, 1] : [factor], length: match[0].length };
  if (/^\s?m\b/i.test(followingText))
    return { factors: isCurrency ? [1e6] : followingText.startsWith(" ") ? [1] : [1, 1e6], length: 0 };
  return { factors: [1], length: 0 };
}

const parseSign = (precedingText: string): string =>
  /(?:(?<![\p{L}\d])[-−–]|⁻|minus )$/u.test(precedingText) ? "-" : (/([$€£¥])\s?$/.exec(precedingText)?.[1] ?? "");

const normalizePrecision = (value: number): number => Number(value.toPrecision(14));
const normalizeDigits = (text: string): string =>
  text.replace(/[０-９．％]/g, (character) => character.normalize("NFKC"));

/** The ends of a range share their scale ("75 to 200 million") or their century ("1346–53"). */
function joinRange(first: Figure, second: Figure, separator: string, factor: number): void {
  if (
    factor > 1 &&
    /^\s?(to|and|or|bis|[-–—~至到])\s?[$€£]?$/.test(separator) &&
    !first.isYear &&
    /\d$/.test(first.text)
  ) {
    first.values.unshift(...first.values.map((value) => normalizePrecision(value * factor)));
  }
  const [year = 0] = first.values;
  if (first.isYear && /^\s?[-–—/]\s?$/.test(separator) && /^\d\d$/.test(second.text))
    second.values.push(year - (year % 100) + Number(second.text));
  // 1億2500万
  if (separator === "" && /[亿億万萬兆]$/.test(first.text))
    for (const figure of [second, first]) figure.values.unshift(year + (second.values.at(-1) ?? 0));
}

export function extractFigures(raw: string): Figure[] {
  const text = normalizeDigits(raw).replace(FOOTNOTE, (marker) => " ".repeat(marker.length));
  const figures: Figure[] = [];
  for (const { 0: matchedText, 1: digits, 2: words, index } of text.matchAll(NUMBER)) {
    const previousFigure = figures.at(-1);
    const previousEnd = previousFigure ? previousFigure.index + previousFigure.text.length : 0;
    if (index < previousEnd) continue;
    const end = index + matchedText.length;
    const sign = parseSign(text.slice(Math.max(0, index - 6), index));
    const { factors, length } = parseScale(text.slice(end, end + 16), sign);
    const candidates = digits
      ? parseDigits(digits.replace(/[⁰¹²³⁴-⁹]/g, (digit) => digit.normalize("NFKC")))
      : [words ? parseNumberWords(words) : parseHanNumerals(matchedText)];
    const unit =
      /^[\s'’-]?(%|°\s?[cf]|\p{L}+)/iu.exec(text.slice(end + length, end + length + 16))?.[1]?.toLowerCase() ?? "";
    const figure: Figure = {
      text: text.slice(index, end + length),
      index,
      values: factors.flatMap((factor) => candidates.map((value) => normalizePrecision(value * factor))),
      isYear: /^(1\d|20)\d\d$/.test(matchedText) && length === 0,
      isSpelled: !digits,
      sign,
      unit,
    };
    if (previousFigure) joinRange(previousFigure, figure, text.slice(previousEnd, index), factors[0] ?? 1);
    figures.push(figure);
  }
  return figures;
}

const VERSION = /^\d{1,3}\.\d\d?(\.\d{1,3})+$/;
const HEDGE = new RegExp(String.raw`(?:${mergePatterns("hedges")}|~)\s?[$€£]?$`, "i");

/** Returns the place value of the last significant digit of `value`. */
function computePrecisionStep(value: number): number {
  const [mantissa = "", exponent] = value.toExponential().split("e");
  return 10 ** (Number(exponent) - (mantissa.split(".")[1]?.length ?? 0));
}

/** True if `claimed` equals `actual` or is a valid rounding of it. An unhedged year must match exactly. */
export function matchesFigure(claimed: Figure, actual: Figure, claim: string): boolean {
  const isHedged = HEDGE.test(claim.slice(Math.max(0, claimed.index - 16), claimed.index));
  const isDecade = claimed.isYear && claimed.unit === "s";
  if (hasDifferentMeasure(claimed, actual)) return false;
  // A single component does not support a version number.
  if (VERSION.test(claimed.text)) return `${actual.text}.`.startsWith(`${claimed.text}.`);
  return claimed.values.slice(0, /\d \d/.test(claimed.text) ? 1 : undefined).some((value, claimedIndex) =>
    actual.values.some((actualValue, actualIndex) => {
      if (value === actualValue) return true;
      if (isDecade)
        return actual.isYear && actualValue >= value && actualValue < value + (value % 100 === 0 ? 100 : 10);
      if (claimedIndex > 0 || actualIndex > 0 || (claimed.isYear && !isHedged) || actual.isYear) return false;
      const [difference, step] = [Math.abs(value - actualValue), computePrecisionStep(value)];
      // Without a hedge, a round number matches only a figure with the same unit.
      const hasDifferentUnit =
        /\d$/.test(claimed.text) && claimed.unit !== "" && actual.unit !== "" && claimed.unit[0] !== actual.unit[0];
      if (computePrecisionStep(actualValue) >= step || (hasDifferentUnit && !isHedged)) return false;
      return isHedged
        ? difference < step && difference <= actualValue * 0.12
        : difference <= step * 0.5001 && difference <= actualValue * (step > 1 && value < 100 ? 0 : 0.05);
    }),
  );
}
