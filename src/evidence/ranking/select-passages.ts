import { estimateTokens } from "../../text/tokens.ts";
import type { Passage } from "../../types.ts";
import { isSameStatement } from "../duplicates.ts";
import type { RankedPassage } from "./lexical-ranking.ts";

export interface SelectionOptions {
  budgetTokens: number;
  /** Selected first, regardless of rank. */
  pinned?: Passage[];
  /** IDs of passages that are used elsewhere. Their scores are reduced. */
  used?: ReadonlySet<number>;
  /** Passages below this share of the best score are not selected. */
  minRelativeScore?: number;
}

const SCORE_FACTORS = { sameSource: 0.99, used: 0.35 };
/** A reranker logit. Unrelated text scores about -11. */
const MIN_RELEVANCE = -10;
const MAX_CANDIDATES = 600;
const LINE_TOKENS = 4;

/** Greedily selects the best passages within `budgetTokens`, skipping duplicates and preferring varied sources. */
export function selectPassages(
  ranking: RankedPassage[],
  { budgetTokens, pinned = [], used, minRelativeScore = 0.2 }: SelectionOptions,
): Passage[] {
  const selectedPassages: Passage[] = [];
  const countBySourceId = new Map<number, number>();
  let remainingTokens = budgetTokens;
  const addPassageIfFits = (passage: Passage): void => {
    const sourcePassageCount = countBySourceId.get(passage.source.id) ?? 0;
    const tokenCount =
      estimateTokens(passage.text) +
      LINE_TOKENS +
      (sourcePassageCount === 0 ? estimateTokens(passage.source.title) + LINE_TOKENS : 0);
    if (
      (tokenCount > remainingTokens && selectedPassages.length > 0) ||
      selectedPassages.some((other) => other.id === passage.id || isSameStatement(other.text, passage.text))
    )
      return;
    selectedPassages.push(passage);
    countBySourceId.set(passage.source.id, sourcePassageCount + 1);
    remainingTokens -= tokenCount;
  };
  pinned.forEach(addPassageIfFits);
  const computeAdjustedScore = ({ passage, score }: RankedPassage): number =>
    score *
    SCORE_FACTORS.sameSource ** Math.min(8, countBySourceId.get(passage.source.id) ?? 0) *
    (used?.has(passage.id) ? SCORE_FACTORS.used : 1);
  // Passages far below the best score add prompt tokens and cause off-topic text.
  const remainingCandidates = ranking
    .slice(0, MAX_CANDIDATES)
    .filter(({ score }) => score >= (ranking[0]?.score ?? 0) * minRelativeScore)
    .filter(({ relevance = Infinity }) => relevance >= MIN_RELEVANCE);
  for (let missCount = 0; remainingCandidates.length > 0 && remainingTokens > 20 && missCount < 12; ) {
    const bestCandidate = remainingCandidates.reduce((top, item) =>
      computeAdjustedScore(item) > computeAdjustedScore(top) ? item : top,
    );
    const previousRemainingTokens = remainingTokens;
    addPassageIfFits(bestCandidate.passage);
    missCount =
      remainingTokens === previousRemainingTokens && estimateTokens(bestCandidate.passage.text) > remainingTokens - 20
        ? missCount + 1
        : missCount;
    remainingCandidates.splice(remainingCandidates.indexOf(bestCandidate), 1);
  }
  return selectedPassages;
}
