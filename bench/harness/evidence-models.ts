import { createEvidenceModels, type EvidenceModels } from "../../graph/runtime/evidence-models.ts";

/** The default reranker and entailment model. A benchmark fails instead of measuring their fallback. */
export const loadEvidenceModels = (): EvidenceModels =>
  createEvidenceModels("en", {
    env: process.env,
    signal: new AbortController().signal,
    confirmDownload: () => true,
    emit: (event) => {
      if (event.type === "notice") throw new Error(event.message);
    },
  });
