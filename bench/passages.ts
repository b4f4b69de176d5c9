import { type Candidate, type RankedPassage, rankPassages } from "../src/evidence/ranking/lexical-ranking.ts";
import { selectPassages } from "../src/evidence/ranking/select-passages.ts";
import type { Passage } from "../src/types.ts";
import { containsAnswer, type DatasetSplit, loadWebPages, loadWebQuestions, type WebQuestion } from "./harness/data.ts";
import { loadEvidenceModels } from "./harness/evidence-models.ts";
import { indexPages } from "./harness/offline-web.ts";
import { buildPassages } from "./harness/passages.ts";
import { formatShare, printTable } from "./harness/table.ts";

export interface QuestionWithCandidates extends WebQuestion {
  candidates: Candidate[];
}

export function retrieveCandidates(split: DatasetSplit): QuestionWithCandidates[] {
  const search = indexPages(loadWebPages());
  const passagesByPageId = new Map<number, Passage[]>();
  return loadWebQuestions(split).map((question) => ({
    ...question,
    candidates: search(question.question, 8).flatMap(({ id, title, text }, hitRank) => {
      if (!passagesByPageId.has(id)) passagesByPageId.set(id, buildPassages(id, title, text));
      return (passagesByPageId.get(id) ?? []).map((passage) => ({ passage, hitRank }));
    }),
  }));
}

const joinPassages = (passages: Passage[]): string =>
  passages.map(({ source, text }) => `${source.title}\n${text}`).join("\n");

/** Dossier's token estimate exceeds the baselines' chars/4, so the selection is truncated to `tokenBudget` by chars/4. */
function selectionContainsAnswer(ranking: RankedPassage[], answers: string[], tokenBudget: number): boolean {
  const selectedPassages = selectPassages(ranking, { budgetTokens: tokenBudget * 1.4 });
  const estimateTokens = (passages: Passage[]): number =>
    [...new Set(passages.map(({ source }) => source.title)), ...passages.map(({ text }) => text)].join(" ").length / 4;
  while (estimateTokens(selectedPassages) > tokenBudget) selectedPassages.pop();
  return containsAnswer(joinPassages(selectedPassages), answers);
}

export async function runBenchmark(split: DatasetSplit): Promise<void> {
  const { reranker } = loadEvidenceModels();
  const questions = await Array.fromAsync(retrieveCandidates(split), async (row) => {
    const request = { query: { queries: [row.question] }, candidates: row.candidates };
    const [reranked = []] = await reranker.rerank([request]);
    return { ...row, reranked, lexical: rankPassages(request.query, request.candidates) };
  });
  const groups = [
    ...Map.groupBy(questions, ({ hops }) => (hops === 1 ? "one hop" : "multi-hop")),
    ...Map.groupBy(questions, ({ source }) => source),
  ];
  const candidatesContainAnswer = ({ candidates, answers }: QuestionWithCandidates): boolean =>
    containsAnswer(joinPassages(candidates.map(({ passage }) => passage)), answers);
  printTable(
    [
      "Answer in the passages shown",
      "250 tokens",
      "500 tokens",
      "1,000 tokens",
      "500 tokens, no reranker",
      "all 8 pages",
    ],
    groups.map(([name, rows]) => [
      name,
      ...[250, 500, 1000].map((tokenBudget) =>
        formatShare(rows, ({ reranked, answers }) => selectionContainsAnswer(reranked, answers, tokenBudget)),
      ),
      formatShare(rows, ({ lexical, answers }) => selectionContainsAnswer(lexical, answers, 500)),
      formatShare(rows, candidatesContainAnswer),
    ]),
  );
}
