import { extractTerms } from "../../text/terms.ts";
import type { Passage, Quote } from "../../types.ts";
import { extractTitleTerms } from "../ranking/links.ts";
import { containsTerm, isSubjectMissing, lacksIdentifier } from "../ranking/relevance.ts";
import { isTranslation } from "./exact-rules.ts";
import {
  computeCoverage,
  extractKeys,
  extractNameKeys,
  findClosestSentence,
  getLabel,
  quotePassage,
} from "./premises.ts";
import type { VerificationScope } from "./verify-claim.ts";

export interface AnswerCandidate {
  question: string;
  /** The queries of later hops, to which a passage can be relevant instead. */
  hopQueries?: string[];
  sentence: string;
  /** The answer alone, if the model gave it. */
  span?: string;
  cited: Passage[];
}

/** A passage that contains the answer, and the sentence that links it to the question's subject if it takes a hop. */
export interface AnswerSource {
  passage: Passage;
  bridge?: Quote;
  relevance?: number;
}

/** Reranker logits, set on the tuning half of the `answers` benchmark. */
export const MIN_RELEVANCE = { entailed: -4, quoted: 6 };
/** In logits: the reranker scores a paraphrase that is mostly a list of terms this much lower than a question. */
export const EXPANDED_QUERY_OFFSET = 6;
/** The share of the question's keys that replaces the reranker's score when there is no model. */
const MIN_COVERAGE = 0.4;
/** A passage with this share of the question's keys, names aside, leaves no relation for a hop to resolve. */
const MIN_DIRECT_COVERAGE = 0.75;
/** An answer may be partly reworded, since the exact rules and entailment check it afterwards. */
const MIN_ANSWER_SHARE = 0.5;
const MIN_RESTATED_SHARE = 0.7;

async function scoreRelevance(
  { question, hopQueries = [] }: AnswerCandidate,
  { pool, reranker, expandedQuery }: VerificationScope,
): Promise<Map<number, number>> {
  const candidates = pool.map((passage) => ({ passage, hitRank: 0 }));
  const rankings = await reranker.rerank(
    [question, ...hopQueries, ...(expandedQuery ? [expandedQuery] : [])].map((query) => ({
      query: { queries: [query] },
      candidates,
    })),
  );
  const relevanceById = new Map<number, number>();
  for (const [index, ranking] of rankings.entries()) {
    const offset = index > hopQueries.length ? EXPANDED_QUERY_OFFSET : 0;
    for (const { passage, relevance } of ranking)
      if (relevance !== undefined)
        relevanceById.set(passage.id, Math.max(relevance + offset, relevanceById.get(passage.id) ?? -Infinity));
  }
  return relevanceById;
}

/** Whether `text` contains `minShare` of the keys that the answer adds to the question. */
export function containsAnswer(text: string, { question, sentence, span }: AnswerCandidate, minShare: number): boolean {
  const keys = extractKeys(span ?? sentence.replace(/^(yes|no),/i, "")).difference(extractKeys(question));
  return keys.intersection(extractKeys(text)).size >= keys.size * minShare;
}

function findBridge(
  target: Passage,
  question: string,
  pool: Passage[],
  relevanceById: Map<number, number>,
): Quote | undefined {
  const titleTerms = extractTitleTerms(target);
  const predicateKeys = extractKeys(question).difference(extractNameKeys(question));
  const countMatches = ({ text }: Passage): number => extractKeys(text).intersection(predicateKeys).size;
  // A passage that only names both entities, such as two neighbouring states, is not a hop of the question.
  const isHop = (passage: Passage): boolean =>
    countMatches(passage) > 0 ||
    countMatches(target) < predicateKeys.size * MIN_DIRECT_COVERAGE ||
    (relevanceById.get(passage.id) ?? -Infinity) >= MIN_RELEVANCE.entailed;
  const targetNames = extractNameKeys(`${getLabel(target)}\n${target.text}`).difference(extractKeys(question));
  const isLinked = (passage: Passage): boolean =>
    titleTerms.every((term) => containsTerm(passage, term)) ||
    !extractNameKeys(passage.text).isDisjointFrom(targetNames);
  const bridges = pool.filter(
    (passage) =>
      passage.source.id !== target.source.id &&
      isLinked(passage) &&
      !isSubjectMissing(question, [passage]) &&
      isHop(passage),
  );
  const isQuestionSubject = new Set(titleTerms).isSubsetOf(new Set(extractTerms(question)));
  return isQuestionSubject ? undefined : findClosestSentence(`${target.source.title} ${question}`, bridges);
}

/** The test of relevance without a model. The subject's name alone does not show that `quotes` bear on the question. */
function matchesQuestionWords(question: string, quotes: Quote[]): boolean {
  const predicateKeys = extractKeys(question).difference(extractNameKeys(question));
  const hasPredicate =
    predicateKeys.size === 0 || quotes.some(({ text }) => !extractKeys(text).isDisjointFrom(predicateKeys));
  return hasPredicate && computeCoverage(question, quotes) >= MIN_COVERAGE;
}

/** A sentence that repeats the question is relevant if it is entailed, however low the passage of one hop scores. */
export function restatesQuestion({ question, sentence }: AnswerCandidate): boolean {
  const keys = extractKeys(question);
  return keys.intersection(extractKeys(sentence)).size >= keys.size * MIN_RESTATED_SHARE;
}

export async function listAnswerSources(candidate: AnswerCandidate, scope: VerificationScope): Promise<AnswerSource[]> {
  const { question, sentence } = candidate;
  const relevanceById = await scoreRelevance(candidate, scope);
  return scope.pool.flatMap((passage) => {
    const isForeign = isTranslation(sentence, passage.text, scope.language);
    if (!isForeign && !containsAnswer(`${passage.source.title} ${passage.text}`, candidate, MIN_ANSWER_SHARE))
      return [];
    // A contract names its parties once, so any passage of a private document identifies its subject.
    const isPrivate = passage.source.visibility === "private";
    const subjectPassages = isPrivate ? scope.pool.filter(({ source }) => source.id === passage.source.id) : [passage];
    const bridge = findBridge(passage, question, scope.pool, relevanceById);
    if (!bridge && isSubjectMissing(question, subjectPassages)) return [];
    if (!bridge && lacksIdentifier(question, subjectPassages)) return [];
    const relevance = relevanceById.get(passage.id);
    const quotes = [passage, ...(bridge ? [bridge.passage] : [])].map(quotePassage);
    const isRelevant =
      relevance === undefined
        ? isForeign || isTranslation(question, passage.text, scope.language) || matchesQuestionWords(question, quotes)
        : relevance >= MIN_RELEVANCE.entailed || restatesQuestion(candidate);
    return isRelevant ? { passage, bridge, relevance } : [];
  });
}
