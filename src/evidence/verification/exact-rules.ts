import { estimateLanguage, isSameLanguage } from "../../language/estimate-language.ts";
import { extractTerms, extractWords, foldText, stemWord } from "../../text/terms.ts";
import { extractUrls, getPageKey, URL_IN_TEXT } from "../../text/url.ts";
import { replaceVerbatim } from "../../text/verbatim.ts";
import type { Passage, Quote } from "../../types.ts";
import { extractDates, matchesDate } from "../dates.ts";
import { extractFigures, type Figure, matchesFigure } from "../figures.ts";
import { extractNames, hasVariant, isAdjective, isCommonWord, type Name, refersToOtherEntity } from "../names.ts";
import { mayBeDerived } from "./derived-figures.ts";
import { describeMismatch, findUnsupportedVerbatim } from "./verbatim-match.ts";

export interface EvidenceContext {
  /** The cited passages with their neighbours, titles, headings and dates. */
  text: string;
  question: string;
  /** The quoted sentences, whose figures are the operands of a derived figure. */
  quotedText: string;
  urls: string[];
  isTranslated: boolean;
  /** False for German, which capitalizes every noun. */
  capitalsMarkNames: boolean;
}

/** Returns the reason for each violation. */
type Rule = (claim: string, context: EvidenceContext) => string[];

const BARE_DOMAIN =
  /\b(?:[a-z\d-]{1,63}\.){1,5}(?:com|org|net|edu|gov|io|info|example|ai|app|dev|co|eu|uk|de|fr|es|nl|se|ch|ru|cn|jp|au|ca|(?!js)[a-z]{2,6}(?=\/[a-z]))\b(?:\/[^\s,;)]*[^\s,;.)])?|\bdoi:\s?\S+[^\s.]|\b(?:mailto|javascript|data):\S+/gi;

/** `port.example/map` is neither in `sport.example/map` nor in `port.example/maps`. */
const containsUrl = (text: string, url: string): boolean =>
  new RegExp(String.raw`(?<![\w-])${RegExp.escape(url)}(?![\w-]${url.includes("/") ? String.raw`|/\w` : ""})`).test(
    text,
  );

const checkUrls: Rule = (claim, { text, question, urls }) => {
  const knownKeys = new Set([...urls, ...extractUrls(`${text} ${question}`)].map(getPageKey));
  const evidence = `${text} ${question} ${urls.join(" ")}`.toLowerCase();
  return [
    ...extractUrls(claim).filter(
      (url) => !knownKeys.has(getPageKey(url.replace(/^www\./, "https://"))) && !knownKeys.has(url),
    ),
    ...(claim.replace(URL_IN_TEXT, " ").match(BARE_DOMAIN) ?? []).filter(
      (domain) => !containsUrl(evidence, domain.toLowerCase()),
    ),
  ].map(() => "it gives an address that was not retrieved");
};

/** "One of", "first" and "second" are seldom counts. */
export const extractQuantities = (claim: string): Figure[] =>
  extractFigures(claim).filter(
    ({ isSpelled, text }) => !isSpelled || !/^(one|first|second|twice|[一两十]|[一三四]一?|十分|万一)$/i.test(text),
  );

const MAX_SPELLED_COUNT = 12;

const checkFigures: Rule = (claim, { text, question, quotedText, isTranslated }) =>
  extractQuantities(claim).flatMap((figure) => {
    const [value = 0] = figure.values;
    const isStated = extractFigures(`${text}\n${question}`).some((other) => matchesFigure(figure, other, claim));
    const isMonth = figure.unit.startsWith("月") && extractDates(text).some(({ month }) => month === value);
    const hasSameUnit = ({ unit }: Figure): boolean =>
      stemWord(unit) !== "" && stemWord(unit) === stemWord(figure.unit);
    // A small count can be the length of a list, or be spelled in another language. The entailment model decides.
    const mayBeCounted =
      Number.isInteger(value) &&
      value <= MAX_SPELLED_COUNT &&
      (figure.isSpelled || isTranslated) &&
      !extractQuantities(quotedText).some(hasSameUnit);
    return isStated || isMonth || mayBeCounted || mayBeDerived(figure, extractFigures(quotedText))
      ? []
      : `the figure ${figure.text} is not in the source`;
  });

const checkDates: Rule = (claim, { text, question }) =>
  // 03/04/2020 has two readings, and one match is sufficient.
  [...Map.groupBy(extractDates(claim), (date) => date.text)].flatMap(([dateText, readings]) =>
    extractDates(`${text}\n${question}`).some((other) => readings.some((date) => matchesDate(date, other)))
      ? []
      : `the date "${dateText}" is not in the source`,
  );

const QUOTATION = /["“„«「]([^"“”„«»「」]{1,400})["”“»」]|(?<!\S)['‘](\p{L}[^'‘’]{1,400})['’](?!\p{L})/gu;
const MIN_QUOTATION_LENGTH = 8;
const normalizeWords = (text: string): string => extractWords(foldText(text)).join(" ");

const checkQuotations: Rule = (claim, { text, question }) =>
  [...claim.matchAll(QUOTATION)].flatMap(([, doubleQuoted, quotation = doubleQuoted ?? ""]) => {
    const evidence = normalizeWords(`${text} ${question}`);
    const isStated = quotation.split(/\.\.\.|…|\[.*?\]/).every((part) => evidence.includes(normalizeWords(part)));
    return isStated || quotation.length < MIN_QUOTATION_LENGTH
      ? []
      : `the quotation "${quotation}" is not in the source`;
  });

/** A name from the question must be in the source too, or a fact about another entity would pass. */
const checkNames: Rule = (claim, { text, urls, isTranslated, capitalsMarkNames }) => {
  const terms = new Set(extractTerms(`${text} ${urls.join(" ")}`));
  const joinedText = foldText(text).replace(/[^\p{L}\p{N}]+/gu, "");
  const isStated = (word: string): boolean =>
    terms.has(stemWord(word)) || (word.length > 5 && joinedText.includes(foldText(word)));
  const isInvented = (name: Name): boolean => {
    const [firstWord = ""] = name.words;
    const startsWithCommonWord = name.isSentenceStart && !isStated(firstWord) && isCommonWord(firstWord);
    const words = startsWithCommonWord ? name.words.slice(1) : name.words;
    const missingWords = words.filter((word) => !isStated(word));
    const mayBeCommonWord =
      words.length === 1 && ((name.isSentenceStart && !startsWithCommonWord) || !capitalsMarkNames);
    if (missingWords.length === 0 || mayBeCommonWord || isAdjective(name, claim)) return false;
    if (hasVariant({ ...name, words: missingWords }, text, terms)) return false;
    return missingWords.length > words.length / 2 || refersToOtherEntity({ ...name, words }, text, terms);
  };
  // "Xi'an" is one name, and sources often omit its apostrophe.
  const prose = claim.replace(/\p{Lu}\p{L}*['’]\p{L}{2,}/gu, (word) =>
    joinedText.includes(foldText(word).replace(/['’]/, "")) ? "" : word,
  );
  return (isTranslated ? [] : extractNames(prose))
    .filter(isInvented)
    .map((name) => `the name ${name.text} is not in the source`);
};

const LIST_NUMBER = /^\d\d?[.)](?= )|(?<=: )1\.$/g;

/** The code, formulas, URLs, figures, dates, quotations and names in `claim` that its evidence does not contain. */
export function listViolations(claim: string, context: EvidenceContext): string[] {
  // Code and formulas must match exactly, so the rules for prose skip them.
  const withoutVerbatim = replaceVerbatim(claim, () => " … ");
  const prose = withoutVerbatim.replace(URL_IN_TEXT, " ").replace(LIST_NUMBER, " ");
  return [
    ...findUnsupportedVerbatim(claim, context.text).map(describeMismatch),
    ...checkUrls(withoutVerbatim, context),
    ...[checkFigures, checkDates, checkQuotations, checkNames].flatMap((rule) => rule(prose, context)),
  ];
}

export const isTranslation = (claim: string, sourceText: string, language: string | undefined): boolean =>
  !isSameLanguage(estimateLanguage(claim, language) ?? language, estimateLanguage(sourceText, language));

export function findViolation(
  claim: string,
  premise: Quote[],
  { question, language, neighbours }: { question: string; language?: string; neighbours(passage: Passage): Passage[] },
): string | undefined {
  const passages = premise.map(({ passage }) => passage);
  const labels = passages.flatMap(({ source, heading }) => [source.title, heading, source.date ?? ""]);
  const context = passages.flatMap((passage) =>
    [passage, ...neighbours(passage)].toSorted((a, b) => a.position - b.position),
  );
  return listViolations(claim, {
    text: [...labels, ...context.map(({ text }) => text)].join("\n"),
    question,
    quotedText: premise.map(({ text }) => text).join(" "),
    urls: passages.map(({ source }) => source.url),
    isTranslated: isTranslation(claim, passages.map(({ text }) => text).join(" "), language),
    capitalsMarkNames: (estimateLanguage(claim, language) ?? language) !== "de",
  })[0];
}
