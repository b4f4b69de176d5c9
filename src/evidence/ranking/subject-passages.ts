import type { Passage } from "../../types.ts";
import type { RankedPassage } from "./lexical-ranking.ts";

/** Reranker logits, set on the tuning half of the `reports` benchmark. */
const MIN_RELEVANCE = { page: -6.5, sectionPage: 4, passage: -4 };
/** A page this many logits below the best one is off the subject, whatever its own score. */
const MAX_PAGE_DISTANCE = 12;
const CONTEXT_RADIUS = 2;

function getBestByPage(ranking: RankedPassage[]): Map<number, RankedPassage> {
  const sorted = ranking.toSorted((a, b) => (a.relevance ?? 0) - (b.relevance ?? 0));
  return new Map(sorted.map((item) => [item.passage.source.id, item]));
}

/**
 * The passages of `candidates` that a report can use. The reranker judges a page well by its best passage, but scores the
 * text around that passage no higher than unrelated text. So a page is chosen first, then its relevant passages with
 * their context. The scores are for ordering: a context passage comes after the one that it surrounds.
 */
export function selectSubjectPassages(
  candidates: Passage[],
  questionRanking: RankedPassage[],
  sectionRankings: RankedPassage[][],
): RankedPassage[] {
  const bestForQuestion = getBestByPage(questionRanking);
  const bestForSections = getBestByPage(sectionRankings.flat());
  const getRelevance = (item: RankedPassage | undefined): number => item?.relevance ?? -Infinity;
  const minPageRelevance = Math.max(
    MIN_RELEVANCE.page,
    Math.max(...questionRanking.map(getRelevance)) - MAX_PAGE_DISTANCE,
  );
  const questionScores = new Map(questionRanking.map(({ passage, score }) => [passage.id, score]));
  const rankedByPage = Map.groupBy([...questionRanking, ...sectionRankings.flat()], ({ passage }) => passage.source.id);
  return [...Map.groupBy(candidates, ({ source }) => source.id)]
    .flatMap(([pageId, passages]) => {
      const best = bestForQuestion.get(pageId);
      const isOnSubject =
        getRelevance(best) >= minPageRelevance ||
        getRelevance(bestForSections.get(pageId)) >= MIN_RELEVANCE.sectionPage;
      // The user chose the private sources, so only their passages are judged.
      if (!isOnSubject && passages[0]?.source.visibility === "public") return [];
      const anchors = (rankedByPage.get(pageId) ?? []).filter(
        (item) => getRelevance(item) >= MIN_RELEVANCE.passage || (isOnSubject && item === best),
      );
      return passages.flatMap((passage) => {
        const scores = anchors.flatMap((anchor) => {
          const distance = Math.abs(anchor.passage.position - passage.position);
          return distance > CONTEXT_RADIUS ? [] : (questionScores.get(anchor.passage.id) ?? 0.1) / (1 + distance);
        });
        return scores.length > 0 ? { passage, score: Math.max(...scores) } : [];
      });
    })
    .sort((a, b) => b.score - a.score);
}
