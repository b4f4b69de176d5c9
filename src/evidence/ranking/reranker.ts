import { type Candidate, type RankedPassage, type RankingQuery, rankPassages } from "./lexical-ranking.ts";

export interface RankingRequest {
  query: RankingQuery;
  candidates: Candidate[];
  /** How many lexical candidates the model scores, in total or for each page. */
  maxCount?: number;
  maxPerPage?: number;
}

export interface Reranker {
  /** Returns one ranking for each request, best passage first. */
  rerank(requests: RankingRequest[]): Promise<RankedPassage[][]>;
}

export const lexicalReranker: Reranker = {
  rerank: async (requests) => requests.map(({ query, candidates }) => rankPassages(query, candidates)),
};
