import { onTestFinished, vi } from "vitest";
import { Runtime } from "../../graph/runtime/runtime.ts";
import { createModelReranker } from "../../src/evidence/ranking/model-reranker.ts";
import { createModelEntailmentChecker } from "../../src/evidence/verification/entailment-checker.ts";

/** Reranker logits beyond any threshold. */
export const RELEVANCE = { high: 20, low: -20 };

/**
 * Replaces the two local models in this process until the test ends. `scoreRelevance(query, passage)` returns a logit
 * and `scoreEntailment(premise, claim)` a probability. Returns the reranker that every run receives.
 */
export function stubEvidenceModels({ scoreRelevance = () => RELEVANCE.high, scoreEntailment = () => 1 } = {}) {
  const createPairScorer = (scorePair) => async (pairs) => pairs.map((pair) => scorePair(...pair));
  const reranker = createModelReranker(createPairScorer(scoreRelevance), undefined);
  const loadSpy = vi.spyOn(Runtime.prototype, "loadEvidenceModels").mockResolvedValue({
    reranker,
    entailmentChecker: createModelEntailmentChecker(createPairScorer(scoreEntailment)),
    preloadModels: () => {},
  });
  onTestFinished(() => loadSpy.mockRestore());
  return { reranker };
}
