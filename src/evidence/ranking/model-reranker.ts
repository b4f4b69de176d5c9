import type { PairScorer, Passage, TextPair } from "../../types.ts";
import { selectLanguageGroup } from "../language-group.ts";
import { coversPeriod, extractYears } from "../period.ts";
import { type RankedPassage, rankPassages } from "./lexical-ranking.ts";
import type { RankingRequest, Reranker } from "./reranker.ts";

const CANDIDATE_COUNT = 64;
/** In logits. The lexical score adds what the model overlooks, such as the search rank. */
const LEXICAL_WEIGHT = 3;
/** In logits, for a passage that covers the years in the query. */
const PERIOD_BONUS = 2;
/** The difference in logits that lowers a score by a factor of e. */
const SCORE_SCALE = 5;

const formatPassage = ({ source, heading, text }: Passage): string =>
  [...new Set([source.title, heading]), text].filter(Boolean).join(". ");

function selectCandidates(
  ranking: RankedPassage[],
  { maxPerPage, maxCount = CANDIDATE_COUNT }: RankingRequest,
): RankedPassage[] {
  if (!maxPerPage) return ranking.slice(0, maxCount);
  return [...Map.groupBy(ranking, ({ passage }) => passage.source.id).values()].flatMap((page) =>
    page.slice(0, maxPerPage),
  );
}

/** Reorders the best lexical candidates with a cross-encoder. Without the model, it returns the lexical ranking. */
export function createModelReranker(scorePairs: PairScorer, language: string | undefined): Reranker {
  // Each round ranks many of the same pairs again.
  const relevanceByPair = new Map<string, number>();
  async function rerankOne(request: RankingRequest): Promise<RankedPassage[]> {
    const ranking = rankPassages(request.query, request.candidates);
    const candidates = selectCandidates(ranking, request);
    const queryText = request.query.text ?? request.query.queries[0] ?? "";
    const texts = candidates.map(({ passage }) => formatPassage(passage));
    const group = selectLanguageGroup(language, texts);
    const getKey = (text: string): string => `${group}\n${queryText}\n${text}`;
    const newTexts = texts.filter((text) => !relevanceByPair.has(getKey(text)));
    const logits =
      newTexts.length > 0
        ? await scorePairs(
            newTexts.map((text): TextPair => [queryText, text]),
            group,
          )
        : [];
    if (!logits) return ranking;
    for (const [index, text] of newTexts.entries()) relevanceByPair.set(getKey(text), logits[index] ?? 0);
    const bestScore = ranking[0]?.score || 1;
    const period = extractYears(queryText);
    return candidates
      .map(({ passage, score }, index) => {
        const relevance = relevanceByPair.get(getKey(texts[index] ?? "")) ?? 0;
        const bonus = (LEXICAL_WEIGHT * score) / bestScore + (coversPeriod(passage.text, period) ? PERIOD_BONUS : 0);
        return { passage, relevance, score: Math.exp((relevance + bonus) / SCORE_SCALE) };
      })
      .sort((a, b) => b.score - a.score);
  }
  return { rerank: (requests) => Array.fromAsync(requests, rerankOne) };
}
