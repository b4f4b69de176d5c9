import { expandQuery, needsExpansion } from "../agents/query-expansion.ts";
import type { Candidate, RankedPassage } from "../src/evidence/ranking/lexical-ranking.ts";
import { containsTerm } from "../src/evidence/ranking/relevance.ts";
import { selectPassages } from "../src/evidence/ranking/select-passages.ts";
import { extractKeywords, stemWord } from "../src/text/terms.ts";
import { type DatasetSplit, loadWebPages } from "./harness/data.ts";
import { loadEvidenceModels } from "./harness/evidence-models.ts";
import { connectModel } from "./harness/model.ts";
import { PARAPHRASE_CASES } from "./harness/paraphrase-cases.ts";
import { buildPassages } from "./harness/passages.ts";
import { formatShare, printTable } from "./harness/table.ts";

const DISTRACTOR_COUNT = 1000;

/** The clauses, then passages of unrelated pages. */
export function buildCorpus(): Candidate[] {
  const clauses = PARAPHRASE_CASES.flatMap(([, clause], id) => buildPassages(id, "Document", clause));
  const distractors = loadWebPages()
    .slice(-DISTRACTOR_COUNT)
    .flatMap(({ title, text }, index) => buildPassages(clauses.length + index, title, text).slice(0, 1));
  return [...clauses, ...distractors].map((passage) => ({ passage, hitRank: 0 }));
}

export async function runBenchmark(split: DatasetSplit): Promise<void> {
  const { reranker } = loadEvidenceModels();
  const model = await connectModel();
  const corpus = buildCorpus();
  const rankMatches = async (query: string): Promise<RankedPassage[]> => {
    const terms = extractKeywords(query).map(stemWord);
    const candidates = corpus.filter(({ passage }) => terms.some((term) => containsTerm(passage, term)));
    return (await reranker.rerank([{ query: { queries: [query] }, candidates }])).flat();
  };
  const cases = PARAPHRASE_CASES.filter((_, index) => (index % 2 === 0) === (split === "tuning"));
  const rows = await Array.fromAsync(cases, async ([question, clause]) => {
    const isShown = (ranking: RankedPassage[]): boolean =>
      selectPassages(ranking, { budgetTokens: 480 }).some(({ text }) => text === clause);
    const ranking = await rankMatches(question);
    const expandedRanking = needsExpansion(ranking)
      ? await rankMatches(await expandQuery(model, "", question))
      : ranking;
    return { isShownBefore: isShown(ranking), isShownAfter: isShown(expandedRanking) };
  });
  printTable(
    ["Query", "clause shown"],
    [
      ["the question's words", formatShare(rows, ({ isShownBefore }) => isShownBefore)],
      ["expanded if needed", formatShare(rows, ({ isShownAfter }) => isShownAfter)],
    ],
  );
}
