import { selectLanguageGroup } from "../../src/evidence/language-group.ts";
import { createModelReranker } from "../../src/evidence/ranking/model-reranker.ts";
import type { Reranker } from "../../src/evidence/ranking/reranker.ts";
import {
  createModelEntailmentChecker,
  type EntailmentChecker,
} from "../../src/evidence/verification/entailment-checker.ts";
import { type LocalModelOptions, LocalModels } from "../../src/inference/local-models.ts";

export interface EvidenceModels {
  reranker: Reranker;
  entailmentChecker: EntailmentChecker;
  preloadModels(): void;
}

/** Connects the ranking and verification ports to the local models. `language` is the question's. */
export function createEvidenceModels(language: string | undefined, options: LocalModelOptions): EvidenceModels {
  const models = new LocalModels(options);
  return {
    reranker: createModelReranker(models.scoreRelevance, language),
    entailmentChecker: createModelEntailmentChecker(models.scoreEntailment),
    preloadModels: () => void models.load(selectLanguageGroup(language)),
  };
}
