// Parses the user's text. All functions are pure and synchronous.
import type { ReportLength } from "../../src/config/budgets.ts";
import type { RunOptions } from "../../src/config/options.ts";
import { extractProperNames } from "../../src/evidence/names.ts";
import { detectLanguage } from "../../src/language/detect-language.ts";
import {
  ADJACENT_MARKERS,
  LANGUAGE_HINT,
  LANGUAGE_PATTERNS,
  LENGTH_HINT,
  LENGTH_PATTERNS,
  NUMBER_WORDS,
  REQUEST_SENTENCE,
} from "../../src/language/instruction-patterns.ts";
import { findLanguageByName } from "../../src/language/language-names.ts";
import { joinAlternatives, mergePatterns, mergePhrases } from "../../src/language/registry.ts";
import { toSingleLine } from "../../src/text/sanitize.ts";
import { splitSentences } from "../../src/text/sentences.ts";
import { extractKeywords, foldText } from "../../src/text/terms.ts";
import { truncateMiddle } from "../../src/text/tokens.ts";
import { extractUrls, URL_IN_TEXT } from "../../src/text/url.ts";

export interface Instructions {
  language?: string;
  length?: ReportLength;
}

export interface ParsedRequest extends Instructions {
  /** The input without its language and length instructions. */
  text: string;
  /** The input to searches and ranking: `text`, or its question and URLs if it has a long background. */
  subject: string;
  isSmallTalk: boolean;
}

const LENGTH_TOLERANCE = 0.2;
const [MIN_WORD_COUNT, MAX_WORD_COUNT] = [5, 10_000];

export const createTargetLength = (wordCount: number): ReportLength => ({
  minWords: Math.ceil(wordCount * (1 - LENGTH_TOLERANCE)),
  targetWords: wordCount,
  maxWords: Math.floor(wordCount * (1 + LENGTH_TOLERANCE)),
});

const parseNumber = (text: string): number =>
  NUMBER_WORDS.get(text.toLowerCase().replace(/^\w+ /, "")) ?? Number(text.replace(/\D/g, ""));

type Groups = Record<string, string | undefined>;

function parseLength({ from, count = "", atMost, orLess, atLeast, orMore }: Groups): ReportLength | undefined {
  const wordCount = Math.min(parseNumber(count), MAX_WORD_COUNT);
  if (wordCount < MIN_WORD_COUNT) return undefined;
  if (from && parseNumber(from) < wordCount) {
    const minWords = parseNumber(from);
    return { minWords, targetWords: Math.round((minWords + wordCount) / 2), maxWords: wordCount };
  }
  if (atMost || orLess) return { minWords: 0, targetWords: wordCount, maxWords: wordCount };
  const length = createTargetLength(wordCount);
  return atLeast || orMore ? { ...length, minWords: wordCount, targetWords: Math.round(wordCount * 1.1) } : length;
}

const isInsideQuotes = (prefix: string): boolean => (prefix.match(/["“”«»`]/g)?.length ?? 0) % 2 === 1;

/** Replaces each match that `parse` accepts with NUL, which validated input never contains. */
function extractValue<Value>(
  input: string,
  patterns: RegExp[],
  parse: (groups: Groups) => Value | undefined,
): [text: string, value: Value | undefined] {
  let [text, result] = [input, undefined as Value | undefined];
  for (const pattern of patterns) {
    for (const { 0: match, index, groups = {} } of [...text.matchAll(pattern)].reverse()) {
      const value = isInsideQuotes(text.slice(0, index)) ? undefined : parse(groups);
      if (value === undefined) continue;
      result ??= value;
      text = `${text.slice(0, index)}\0${text.slice(index + match.length)}`;
    }
  }
  return [text, result];
}

/** Removes the NUL markers and the punctuation that belonged to the instructions. */
const removeMarkers = (text: string): string =>
  text
    .replace(ADJACENT_MARKERS, "\0")
    .replace(/\(\0\.?\)/g, "\0")
    .replace(/(?<=^|[.!?\n。？！]) {0,2}\0(?:[.!?,;:。，]| and(?= ))?/g, "")
    .replace(/(?:[,;:，]| [–—-])? {0,2}\0/g, "")
    .trim();

function compilePhrases(phrases: string[]): RegExp {
  const longestFirst = phrases.map(foldText).sort((first, second) => second.length - first.length);
  return new RegExp(`(?<= )${joinAlternatives(longestFirst)}(?= )`, "gu");
}

const ASSENTS = [...mergePhrases("confirmationPhrases"), ...mergePhrases("courtesyPhrases")];
const ASSENT_PHRASES = compilePhrases(ASSENTS);
const SMALL_TALK_PHRASES = compilePhrases([...ASSENTS, ...mergePhrases("greetingPhrases")]);

/** Quotation marks are kept as tokens, so that a quoted title such as "Hello" is a subject. */
const consistsOfPhrases = (text: string, phrases: RegExp): boolean =>
  ` ${
    foldText(text)
      .match(/[\p{L}\p{M}\p{N}]+|["“«]/gu)
      ?.join(" ") ?? ""
  } `
    .replace(phrases, "")
    .trim() === "";

/** True if `text` only agrees, as in "yes, go ahead". Also true for an empty string. */
export const isAssent = (text: string): boolean => consistsOfPhrases(text, ASSENT_PHRASES);

/** "yes, the ship" becomes "the ship", and "yes, go ahead" becomes an empty string. */
export function removeAssent(text: string): string {
  if (isAssent(text)) return "";
  const [prefix = ""] = /^[^,，]+[,，]\s*/.exec(text) ?? [];
  return isAssent(prefix) ? text.slice(prefix.length) : text;
}

const QUESTION_LABEL = new RegExp(mergePatterns("questionLabels"), "i");
const BACK_REFERENCE = new RegExp(mergePatterns("backReferences"), "i");
const MAX_SENTENCE_LENGTH = 400;

/** Separates the sentences that state the request, at any position in `text`, from the background. */
export function splitRequest(text: string): { question: string; background: string } {
  const sentences = text.split("\n").flatMap(splitSentences);
  const isSubstantive = (sentence: string): boolean => !consistsOfPhrases(sentence, SMALL_TALK_PHRASES);
  const indexes = [...sentences.keys()].filter((index) => isSubstantive(sentences[index] ?? ""));
  const findMatches = (pattern: RegExp): number[] => indexes.filter((index) => pattern.test(sentences[index] ?? ""));
  const [labelledIndexes, requestIndexes] = [findMatches(QUESTION_LABEL), findMatches(REQUEST_SENTENCE)];
  // Consecutive request sentences form a group. Groups inside the background may be rhetorical questions.
  const groups = [...Map.groupBy(requestIndexes, (index, rank) => index - rank).values()];
  const labelledGroup = groups.findLast((group) => group.some((index) => labelledIndexes.includes(index)));
  const endsWithQuestion = /[?？؟]$/.test(sentences[indexes.at(-1) ?? 0] ?? "");
  const outerGroups = groups.filter((group) => group[0] === indexes[0] || group === groups.at(-1));
  const candidates = labelledGroup ?? (endsWithQuestion ? outerGroups.flat() : requestIndexes);
  const fallback = labelledIndexes.length > 0 ? labelledIndexes : [...indexes.slice(0, 1), ...indexes.slice(-1)];
  const selectedIndexes = new Set(candidates.length > 0 ? candidates : fallback);
  const joinSelectedSentences = (): string =>
    sentences
      .filter((_, index) => selectedIndexes.has(index))
      .map((sentence) => sentence.slice(Math.max(0, sentence.search(QUESTION_LABEL))))
      .map((sentence) => truncateMiddle(sentence.replace(QUESTION_LABEL, ""), MAX_SENTENCE_LENGTH))
      .join(" ");
  const hasName = (sentence = ""): boolean =>
    extractProperNames(sentence).some(({ isSentenceStart, words }) => !isSentenceStart || words.length > 1);
  const draft = joinSelectedSentences();
  if (!hasName(draft) && (BACK_REFERENCE.test(draft) || extractKeywords(draft).length < 2)) {
    // "How tall is it?" needs the sentence that names its subject.
    const precedingIndexes = indexes.filter((index) => index < Math.min(...selectedIndexes));
    selectedIndexes.add(
      precedingIndexes.findLast((index) => hasName(sentences[index])) ?? precedingIndexes.at(-1) ?? indexes[1] ?? 0,
    );
  }
  const isBackground = (sentence: string, index: number): boolean =>
    !selectedIndexes.has(index) || sentence.length > MAX_SENTENCE_LENGTH;
  return {
    question: joinSelectedSentences() || toSingleLine(text),
    background: sentences.filter(isBackground).join(" "),
  };
}

/** Up to this length, every sentence is treated as part of the question. */
const MAX_SUBJECT_LENGTH = 400;

export function extractSubject(text: string): string {
  if (text.replace(URL_IN_TEXT, "").length <= MAX_SUBJECT_LENGTH) return text;
  const { question } = splitRequest(text);
  return [question, ...new Set(extractUrls(text).filter((url) => !question.includes(url)))].join("\n");
}

export function createTitle(text: string, maxLength: number): string {
  const line = toSingleLine(text);
  return line.length <= maxLength ? line : truncateMiddle(toSingleLine(splitRequest(text).question), maxLength);
}

function extractInstructions(input: string): [text: string, instructions: Instructions] {
  const [withoutLength, length] = extractValue(input, LENGTH_HINT.test(input) ? LENGTH_PATTERNS : [], parseLength);
  const [markedText, language] = extractValue(
    withoutLength,
    LANGUAGE_HINT.test(input) ? LANGUAGE_PATTERNS : [],
    ({ name = "" }) => findLanguageByName(name),
  );
  return [
    length || language ? removeMarkers(markedText) : input,
    { ...(language && { language }), ...(length && { length }) },
  ];
}

export const parseInstructions = (input: string): Instructions => extractInstructions(input)[1];

export function parseRequest(input: string): ParsedRequest {
  const [text, instructions] = extractInstructions(input);
  return {
    ...instructions,
    text,
    subject: extractSubject(text),
    isSmallTalk: consistsOfPhrases(text, SMALL_TALK_PHRASES),
  };
}

/** Parses `input` and settles its language and length. `options` override `instructions`, which override `input`. */
export async function resolveRequest(
  input: string,
  options: RunOptions,
  instructions: Instructions = {},
): Promise<ParsedRequest> {
  const request = { ...parseRequest(input), ...instructions };
  return {
    ...request,
    length: options.words ? createTargetLength(options.words) : request.length,
    language: options.language ?? request.language ?? (await detectLanguage(request.subject.replace(URL_IN_TEXT, " "))),
  };
}
