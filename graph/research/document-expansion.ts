import { expandQuery, needsExpansion } from "../../agents/query-expansion.ts";
import { isSubjectMissing } from "../../src/evidence/ranking/relevance.ts";
import type { RunContext } from "../runtime/run-context.ts";
import type { RunState } from "../state.ts";
import { getClarifiedQuestion } from "./section-evidence.ts";

/**
 * Returns the question with the terms that a document would use, if its own words find no relevant passage in the
 * user's documents. The result is used only to search and rank locally.
 */
export async function expandDocumentQuery(state: RunState, context: RunContext): Promise<string> {
  const { documentIndexer, reranker, model, selectionJournal, searchService, store } = context;
  if (documentIndexer.listPageIds().length === 0) return "";
  const question = getClarifiedQuestion(state);
  const stepKey = `expansion ${state.strategistMessages.length}`;
  const isNeeded = await selectionJournal.getOrCompute(stepKey, async () => {
    const passages = documentIndexer.findPassages(question);
    const candidates = passages.map((passage) => ({ passage, hitRank: 0 }));
    const [ranking = []] = await reranker.rerank([{ query: { queries: [question] }, candidates }]);
    return needsExpansion(ranking) && !isSubjectMissing(question, passages);
  });
  if (!isNeeded) return "";
  const pageIds = searchService.hasProviders() ? [] : documentIndexer.listPageIds();
  return expandQuery(
    model,
    stepKey,
    question,
    pageIds.map((pageId) => store.pages.getSource(pageId).title),
  );
}
