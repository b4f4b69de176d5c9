import { countSharedTerms, extractKeywords, extractTerms, stemWord } from "../../text/terms.ts";
import type { Passage } from "../../types.ts";

export interface Candidate {
  passage: Passage;
  /** The zero-based rank of its page in the search results. */
  hitRank: number;
}

export interface RankedPassage {
  passage: Passage;
  score: number;
  /** The logit of the reranker model, if one ran. */
  relevance?: number;
}

export interface RankingQuery {
  queries: string[];
  /** The query for the reranker model. Defaults to the first of `queries`. */
  text?: string;
  /** The run's question, when `queries` belong to one section. Its terms have a lower weight. */
  background?: string;
}

/** Tuned on the tuning split of the `passages` benchmark. */
const WEIGHTS = {
  title: 0.8,
  heading: 0.7,
  neighbour: 0.3,
  phrase: 0.15,
  lead: 0.2,
  hit: 0.6,
  answerType: 0.2,
  period: 0.2,
  linked: 0.35,
  length: 0.8,
  repeat: 0.5,
  background: 0.35,
};

const MIN_RELATIVE_COVERAGE = 0.75;

interface PassageTerms {
  terms: string[];
  counts: Map<string, number>;
  title: Set<string>;
  heading: Set<string>;
}

const termsByPassage = new WeakMap<Passage, PassageTerms>();

export function getPassageTerms(passage: Passage): PassageTerms {
  return termsByPassage.getOrInsertComputed(passage, () => {
    const terms = extractTerms(passage.text);
    const counts = new Map<string, number>();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    return {
      terms,
      counts,
      title: new Set(extractTerms(passage.source.title)),
      heading: new Set(extractTerms(passage.heading)),
    };
  });
}

const YEAR_PATTERN = /\b(1\d|20)\d\d\b/g;
const ANSWER_TYPES: [RegExp, RegExp][] = [
  [/\b(when|what (year|date|day|decade|century)|which year)\b/i, /\b(1\d|20)\d\d\b|century/],
  [
    /\bhow (many|much|long|tall|high|old|far|big|large)\b|percent|population/i,
    /\d|\b(two|three|four|five|six|seven|eight|nine|ten)\b/,
  ],
  [/\bwho(m|se)?\b/i, /[a-z,] \p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+/u],
];

function computeTermWeights({ queries, background = "" }: RankingQuery, entries: PassageTerms[]): Map<string, number> {
  const weights = new Map(extractKeywords(background).map((word) => [stemWord(word), WEIGHTS.background]));
  for (const word of queries.flatMap(extractKeywords)) weights.set(stemWord(word), 1);
  for (const [term, weight] of weights) {
    const documentFrequency = entries.filter(({ counts, title }) => counts.has(term) || title.has(term)).length;
    if (documentFrequency === 0) weights.delete(term);
    else
      weights.set(term, weight * Math.log(1.5 + (entries.length - documentFrequency + 20) / (documentFrequency + 0.5)));
  }
  return weights;
}

/** Returns the distinct pairs of adjacent terms in `queries`. */
function extractBigrams(queries: string[]): [string, string][] {
  const pairs = queries
    .map(extractTerms)
    .flatMap((terms) => terms.slice(1).map((term, index): [string, string] => [terms[index] ?? "", term]));
  return [...new Map(pairs.map((pair) => [pair.join(" "), pair])).values()];
}

const containsBigram = (terms: string[], first: string, second: string): boolean =>
  terms.some((term, index) => term === first && terms[index + 1] === second);

/** Raises the scores of pages whose title occurs in a top passage, since such a page is likely the next hop. */
function boostLinkedPages(ranking: RankedPassage[]): void {
  const topPassages = ranking.slice(0, 3);
  for (const item of ranking.filter(({ passage }) => passage.position <= 2)) {
    const title = extractTerms(item.passage.source.title.replace(/\s*\(.*\)$/, ""));
    const mentionsTitle = ({ passage }: RankedPassage): boolean =>
      passage.source.id !== item.passage.source.id &&
      ` ${getPassageTerms(passage).terms.join(" ")} `.includes(` ${title.join(" ")} `);
    if (title.length > 0 && topPassages.some(mentionsTitle))
      item.score += WEIGHTS.linked * (topPassages[0]?.score ?? 0) * Math.min(1, title.length / 2);
  }
}

/**
 * Keeps the pages that match a query or the background nearly as well as the best page does. This drops pages that
 * share only one word with a heading, such as a football club named "Flora" in a report on a forest.
 */
function filterOnTopic(rankingQuery: RankingQuery, candidates: Candidate[]): Candidate[] {
  const queries = rankingQuery.queries
    .map((query) => extractKeywords(query).map(stemWord))
    .filter(({ length }) => length > 1);
  const backgroundTerms = extractKeywords(rankingQuery.background ?? "").map(stemWord);
  const searchTerms = [...new Set([...queries.flat(), ...backgroundTerms])];
  const matchedTermsByPageId = new Map<number, Set<string>>();
  for (const { passage } of candidates) {
    const { counts, title, heading } = getPassageTerms(passage);
    const terms = matchedTermsByPageId.getOrInsertComputed(passage.source.id, () => new Set());
    for (const term of searchTerms) if (counts.has(term) || title.has(term) || heading.has(term)) terms.add(term);
  }
  const createCoveragePredicate = (terms: string[]): ((pageId: number) => boolean) => {
    const maxMatchCount = Math.max(
      ...[...matchedTermsByPageId.values()].map((matchedTerms) => countSharedTerms(terms, matchedTerms)),
    );
    return (pageId) =>
      countSharedTerms(terms, matchedTermsByPageId.get(pageId) ?? new Set()) >= maxMatchCount * MIN_RELATIVE_COVERAGE;
  };
  const predicates = [...queries, backgroundTerms].map(createCoveragePredicate);
  return candidates.filter(({ passage }) => predicates.some((predicate) => predicate(passage.source.id)));
}

/** Ranks by BM25, with weights for title, heading, neighbours and position on the page. Best first. */
export function rankPassages(rankingQuery: RankingQuery, allCandidates: Candidate[]): RankedPassage[] {
  const candidates = rankingQuery.background ? filterOnTopic(rankingQuery, allCandidates) : allCandidates;
  const entries = candidates.map(({ passage }) => getPassageTerms(passage));
  const weights = computeTermWeights(rankingQuery, entries);
  const totalWeight = [...weights.values()].reduce((sum, weight) => sum + weight, 0) || 1;
  const meanLength = entries.reduce((sum, { terms }) => sum + terms.length, 0) / entries.length || 1;
  const queryText = rankingQuery.queries.join("\n");
  const bigrams = extractBigrams(rankingQuery.queries);
  const answerType = ANSWER_TYPES.find(([question]) => question.test(queryText))?.[1];
  const years = (queryText.match(YEAR_PATTERN) ?? []).map(Number);
  const isInPeriod = (year: string): boolean =>
    Number(year) >= Math.min(...years) - 1 && Number(year) <= Math.max(...years) + 1;
  const queryTerms = new Set(weights.keys());

  const ranking = candidates.map(({ passage, hitRank }, index): RankedPassage => {
    const { terms, counts, title, heading } = getPassageTerms(passage);
    const neighbourIndexes = [index - 1, index + 1].filter((otherIndex) => {
      const neighbour = candidates[otherIndex]?.passage;
      return neighbour?.source.id === passage.source.id && Math.abs(neighbour.position - passage.position) === 1;
    });
    const saturation = WEIGHTS.repeat * (1 - WEIGHTS.length + (WEIGHTS.length * terms.length) / meanLength);
    let termScore = 0;
    for (const [term, weight] of weights) {
      const count = counts.get(term) ?? 0;
      const isInNeighbour = neighbourIndexes.some((otherIndex) => entries[otherIndex]?.counts.has(term));
      const contextWeight = Math.max(
        title.has(term) ? WEIGHTS.title : 0,
        heading.has(term) ? WEIGHTS.heading : 0,
        isInNeighbour ? WEIGHTS.neighbour : 0,
      );
      termScore += weight * Math.max((count * (1 + WEIGHTS.repeat)) / (count + saturation), contextWeight);
    }
    if (termScore === 0) return { passage, score: 0.01 / (1 + hitRank + passage.position) };
    const bigramCount = bigrams.filter(
      ([first, second]) => counts.has(first) && counts.has(second) && containsBigram(terms, first, second),
    ).length;
    const titleMatch = countSharedTerms(title, queryTerms) / (title.size || 1);
    const bonus =
      (WEIGHTS.phrase * bigramCount) / Math.sqrt(bigrams.length || 1) +
      (WEIGHTS.lead * (0.3 + titleMatch)) / (1 + passage.position / 2) +
      (answerType?.test(passage.text) ? WEIGHTS.answerType : 0) +
      (years.length > 0 && passage.text.match(YEAR_PATTERN)?.some(isInPeriod) ? WEIGHTS.period : 0);
    return { passage, score: (termScore / totalWeight + bonus) * (1 + WEIGHTS.hit / (1 + hitRank)) };
  });
  const compareByScore = (a: RankedPassage, b: RankedPassage): number => b.score - a.score;
  boostLinkedPages(ranking.sort(compareByScore));
  return ranking.sort(compareByScore);
}
