import { computeSimilarity } from "../../text/terms.ts";
import { isLocalFile } from "../../text/url.ts";
import type { Passage, Quote } from "../../types.ts";
import { isNegated } from "../duplicates.ts";
import { type Figure, matchesFigure } from "../figures.ts";
import { extractNameTerms } from "../names.ts";
import { extractSubjectNames, mentionsName } from "../ranking/relevance.ts";
import { extractQuantities } from "./exact-rules.ts";
import { extractKeys, splitIntoQuotes } from "./premises.ts";

interface Statement extends Quote {
  words: Set<string>;
  figures: Figure[];
  names: string;
}

const MIN_SIMILARITY = { figure: 0.7, negation: 0.85 };

const createStatement = (quote: Quote): Statement => ({
  ...quote,
  words: new Set([...extractKeys(quote.text)].filter((key) => !key.startsWith("#"))),
  figures: extractQuantities(quote.text),
  names: [...new Set(extractNameTerms(quote.text))].sort().join(),
});

/** Documents from one template, such as contracts, share their wording but describe different entities. */
function hasSameSubject(first: Statement, second: Statement, question: string): boolean {
  if (first.names !== second.names) return false;
  const [firstSource, secondSource] = [first.passage.source, second.passage.source];
  if (isLocalFile(firstSource.url) && isLocalFile(secondSource.url)) {
    const names = extractSubjectNames(question);
    return (
      names.length > 0 && names.every((name) => mentionsName(first.passage, name) && mentionsName(second.passage, name))
    );
  }
  const hasRelatedTitles = !extractKeys(firstSource.title).isDisjointFrom(extractKeys(secondSource.title));
  return first.names !== "" || hasRelatedTitles || !/^(it|he|she|they|the|this|as|there)\b/i.test(first.text);
}

const listUnmatchedFigures = (statement: Statement, other: Statement): Figure[] =>
  statement.figures.filter(
    (figure) =>
      !other.figures.some(
        (otherFigure) =>
          matchesFigure(figure, otherFigure, statement.text) || matchesFigure(otherFigure, figure, other.text),
      ),
  );

function isConflict(first: Statement, second: Statement): boolean {
  const similarity = computeSimilarity(first.words, second.words);
  if (
    first.passage.source.id === second.passage.source.id ||
    first.words.size < 3 ||
    similarity < MIN_SIMILARITY.figure
  )
    return false;
  const [firstFigures, secondFigures] = [listUnmatchedFigures(first, second), listUnmatchedFigures(second, first)];
  if (firstFigures.length + secondFigures.length === 0)
    return similarity >= MIN_SIMILARITY.negation && isNegated(first.text) !== isNegated(second.text);
  return (
    firstFigures.length === 1 && secondFigures.length === 1 && firstFigures[0]?.isYear === secondFigures[0]?.isYear
  );
}

/** Pairs of sentences on one subject, from two sources, that differ in one figure or a negation. The first is in `quotes`. */
export function findDisagreements(quotes: Quote[], pool: Passage[], question: string): [Quote, Quote][] {
  const statements = pool.flatMap(splitIntoQuotes).map(createStatement);
  const isQuoted = ({ passage, text }: Statement): boolean =>
    quotes.some((quote) => quote.passage.id === passage.id && quote.text.includes(text));
  return statements.filter(isQuoted).flatMap((statement): [Quote, Quote][] => {
    const conflict = statements.find(
      (other) => isConflict(statement, other) && hasSameSubject(statement, other, question),
    );
    return conflict ? [[statement, conflict]] : [];
  });
}
