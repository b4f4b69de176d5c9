import { stripFootnotes, toSingleLine } from "../../text/sanitize.ts";
import { splitSentences } from "../../text/sentences.ts";
import { extractTerms } from "../../text/terms.ts";
import type { Passage, Quote } from "../../types.ts";
import { extractFigures } from "../figures.ts";
import { extractNames } from "../names.ts";

const PREFIX_LENGTH = 5;
const MAX_PASSAGE_COUNT = 3;
/** How many shared keys a citation by the writer is worth. */
const CITATION_BONUS = 1.5;

/** Words by their prefix, so that "economy" matches "economic", and figures by their value. */
export const extractKeys = (text: string): Set<string> =>
  new Set([
    ...extractTerms(text).flatMap((term) => (/^\d/.test(term) ? [] : term.slice(0, PREFIX_LENGTH))),
    ...extractFigures(text).map(({ values }) => `#${values[0]}`),
  ]);

export const extractNameKeys = (text: string): Set<string> =>
  extractKeys(
    extractNames(text)
      .flatMap(({ words }) => words)
      .join(" "),
  );

export const getLabel = ({ source, heading }: Passage): string => `${source.title}\n${heading}`;

export const quotePassage = (passage: Passage): Quote => ({ passage, text: passage.text });

export const splitIntoQuotes = (passage: Passage): Quote[] =>
  passage.text
    .split("\n")
    .flatMap(splitSentences)
    .map((text) => ({ passage, text }));

const extractQuoteKeys = ({ text, passage }: Quote): Set<string> => extractKeys(`${getLabel(passage)}\n${text}`);

/** The share of the keys of `text` that `quotes` and their titles contain. */
export function computeCoverage(text: string, quotes: Quote[]): number {
  const keys = extractKeys(text);
  return keys.intersection(new Set(quotes.flatMap((quote) => [...extractQuoteKeys(quote)]))).size / (keys.size || 1);
}

/** `quotes` that contain any of `keys`, the one with the most first. */
function sortByOverlap(quotes: Quote[], keys: Set<string>, cited: Passage[] = []): Quote[] {
  const scored = quotes.map((quote) => {
    const bonus = cited.some(({ id }) => id === quote.passage.id) ? CITATION_BONUS : 0;
    // The title counts half, so that the text decides between passages of one page.
    const overlap = keys.intersection(extractQuoteKeys(quote)).size + keys.intersection(extractKeys(quote.text)).size;
    return { quote, score: overlap / 2 + bonus };
  });
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ quote }) => quote);
}

export const findClosestSentence = (text: string, passages: Passage[]): Quote | undefined =>
  sortByOverlap(passages.flatMap(splitIntoQuotes), extractKeys(text))[0];

/**
 * Whether `quote` adds only names to `other`, which is from another source whose subject `claim` does not name.
 * Entailment models accept such a pair, which attributes a fact about one entity to another.
 */
function addsOnlyNames(claim: string, quote: Quote, other: Quote): boolean {
  const nameKeys = extractNameKeys(claim);
  const addedKeys = extractKeys(claim).intersection(extractQuoteKeys(quote)).difference(extractQuoteKeys(other));
  return (
    quote.passage.source.id !== other.passage.source.id &&
    addedKeys.isSubsetOf(nameKeys) &&
    nameKeys.isDisjointFrom(extractKeys(other.passage.source.title))
  );
}

export interface PremiseSources {
  cited: Passage[];
  /** Passages that can be cited instead. */
  alternatives: Passage[];
  /** Passages that can complete another one. */
  complements: Passage[];
}

/**
 * The evidence to test `claim` against, narrowest first: for each likely passage its closest sentence and its whole
 * text, then the likeliest passage with the one that contains most of the remaining keys.
 */
export function listPremises(claim: string, { cited, alternatives, complements }: PremiseSources): Quote[][] {
  const keys = extractKeys(claim);
  const candidates = [...new Map([...alternatives, ...cited].map((passage) => [passage.id, passage])).values()];
  const passageQuotes = sortByOverlap(candidates.map(quotePassage), keys, cited).slice(0, MAX_PASSAGE_COUNT);
  const premises = passageQuotes.flatMap((quote) => {
    const sentence = findClosestSentence(claim, [quote.passage]);
    return sentence && sentence.text !== quote.text ? [[sentence], [quote]] : [[quote]];
  });
  const [best] = passageQuotes;
  if (!best) return [];
  // Distant passages of one page can describe different things, which the entailment model would join.
  const others = complements.filter(
    ({ source, position }) => source.id !== best.passage.source.id || Math.abs(position - best.passage.position) === 1,
  );
  const [complement] = sortByOverlap(others.map(quotePassage), keys.difference(extractQuoteKeys(best)));
  if (!complement || addsOnlyNames(claim, complement, best) || addsOnlyNames(claim, best, complement)) return premises;
  const isInReadingOrder =
    complement.passage.source.id !== best.passage.source.id || complement.passage.position < best.passage.position;
  return [...premises, isInReadingOrder ? [complement, best] : [best, complement]];
}

export const formatQuotation = ({ text }: Quote): string => `“${toSingleLine(stripFootnotes(text))}”`;
