import { mergePatterns } from "../../language/registry.ts";
import { countSharedTerms, extractTerms } from "../../text/terms.ts";
import { URL_IN_TEXT } from "../../text/url.ts";
import type { Passage, Quote } from "../../types.ts";
import { coversPeriod, extractYears } from "../period.ts";
import { extractTitleTerms } from "../ranking/links.ts";
import { isSubjectMissing } from "../ranking/relevance.ts";
import {
  type AnswerCandidate,
  type AnswerSource,
  containsAnswer,
  listAnswerSources,
  MIN_RELEVANCE,
  restatesQuestion,
} from "./answer-sources.ts";
import {
  computeCoverage,
  extractKeys,
  formatQuotation,
  listPremises,
  quotePassage,
  splitIntoQuotes,
} from "./premises.ts";
import { findSupport, listShortenedTexts, type VerificationScope } from "./verify-claim.ts";

export interface VerifiedAnswer {
  text: string;
  /** The answer alone, if both `text` and `quotes` contain its words. */
  value?: string;
  quotes: Quote[];
}

const CHOICE_QUESTION = new RegExp(mergePatterns("choiceQuestions"), "i");

/** Keys match by prefix, so this compares whole terms: "Austria" is not the answer in a quote that says "Australia". */
function confirmSpan(span: string | undefined, quotes: Pick<Quote, "text">[]): string | undefined {
  const quotedTerms = new Set(quotes.flatMap(({ text }) => extractTerms(text)));
  return span && extractTerms(span).every((term) => quotedTerms.has(term)) ? span : undefined;
}

/** Quotes a sentence with the whole answer that covers the question's period or, without one, is clearly relevant. */
function quoteAnswer(candidate: AnswerCandidate, sources: AnswerSource[]): VerifiedAnswer | undefined {
  const { question, sentence, span } = candidate;
  const period = extractYears(question);
  const hasOwnKeys = extractKeys(span ?? sentence).difference(extractKeys(question)).size > 0;
  const options = sources.flatMap(({ passage, bridge, relevance = Infinity }) =>
    splitIntoQuotes(passage)
      .filter(({ text }) => hasOwnKeys && containsAnswer(text, candidate, 1))
      .filter(({ text }) =>
        period.length > 0 && !bridge
          ? coversPeriod(text, period) && relevance >= MIN_RELEVANCE.entailed
          : relevance >= MIN_RELEVANCE.quoted,
      )
      .map((quote) => (bridge && isSubjectMissing(question, [passage]) ? [bridge, quote] : [quote])),
  );
  const [quotes] = options.sort((a, b) => computeCoverage(sentence, b) - computeCoverage(sentence, a));
  if (!quotes) return undefined;
  const value = confirmSpan(span, quotes);
  return { text: [...(value ? [`${value}:`] : []), ...quotes.map(formatQuotation)].join(" "), value, quotes };
}

/**
 * The entailment model cannot compare dates or amounts, and accepts either order. So for a choice between two subjects,
 * the conclusion is omitted and a sentence with a figure is quoted for each.
 */
function quoteAlternatives({ question, sentence }: AnswerCandidate, pool: Passage[]): VerifiedAnswer | undefined {
  const questionTerms = new Set(extractTerms(question));
  const isAlternative = (passage: Passage): boolean => {
    const titleTerms = extractTitleTerms(passage);
    return countSharedTerms(titleTerms, questionTerms) > titleTerms.length / 2;
  };
  const quotes = [...Map.groupBy(pool.filter(isAlternative), ({ source }) => source.id).values()].flatMap((passages) =>
    passages
      .flatMap(splitIntoQuotes)
      .filter(({ text }) => /\d/.test(text))
      .sort((a, b) => computeCoverage(`${question} ${sentence}`, [b]) - computeCoverage(`${question} ${sentence}`, [a]))
      .slice(0, 1),
  );
  const text = quotes.map((quote) => `${quote.passage.source.title}: ${formatQuotation(quote)}`).join(" ");
  return quotes.length === 2 ? { text, quotes } : undefined;
}

/**
 * An answer needs its span in a passage that is relevant to the question and about its subject. The model's sentence is
 * kept if that passage entails it. Otherwise the source's sentence is quoted, if the passage is clearly relevant.
 */
export async function verifyAnswer(
  input: AnswerCandidate,
  scope: VerificationScope,
): Promise<VerifiedAnswer | { reason: string }> {
  // A URL in the question names a source, so no passage has to contain its words.
  const candidate = { ...input, question: input.question.replace(URL_IN_TEXT, " ").trim() };
  const { sentence, cited } = candidate;
  if (CHOICE_QUESTION.test(candidate.question))
    return quoteAlternatives(candidate, scope.pool) ?? { reason: "the sources do not give both values to compare" };
  const sources = await listAnswerSources(candidate, scope);
  if (sources.length === 0) return { reason: "no passage on the question contains this answer" };
  const passages = sources.map(({ passage }) => passage);
  const listAnswerPremises = (text: string): Quote[][] => [
    ...listPremises(text, {
      cited: passages.filter(({ id }) => cited.some((other) => other.id === id)),
      alternatives: passages,
      complements: [...scope.pool, ...passages.flatMap(scope.neighbours)],
    }),
    ...sources.flatMap(({ passage, bridge }) => (bridge ? [[bridge, quotePassage(passage)]] : [])).slice(0, 2),
  ];
  let text = sentence;
  let support = await findSupport({ text }, listAnswerPremises(text), scope);
  // An added detail that fails must not cost the answer.
  const shortenedText = listShortenedTexts(sentence).findLast((shortened) =>
    candidate.span
      ? confirmSpan(candidate.span, [{ text: shortened }])
      : restatesQuestion({ ...candidate, sentence: shortened }),
  );
  if (!("quotes" in support) && shortenedText) {
    text = shortenedText;
    support = await findSupport({ text }, listAnswerPremises(text), scope);
  }
  if (!("quotes" in support)) return quoteAnswer(candidate, sources) ?? support;
  // The reader needs the first hop too, if the supporting passage does not name the question's subject.
  const supportingPassages = support.quotes.map(({ passage }) => passage);
  const { bridge } = sources.find(({ passage }) => supportingPassages.includes(passage)) ?? {};
  const needsBridge = bridge && isSubjectMissing(candidate.question, supportingPassages);
  const value = confirmSpan(confirmSpan(candidate.span, [{ text }]), support.quotes);
  return { text, value, quotes: needsBridge ? [bridge, ...support.quotes] : support.quotes };
}
