import { lexicalReranker } from "../../../src/evidence/ranking/reranker.ts";
import { lexicalEntailmentChecker } from "../../../src/evidence/verification/entailment-checker.ts";
import { verifyClaim } from "../../../src/evidence/verification/verify-claim.ts";

export const PROPERTY_OPTIONS = { seed: 7, numRuns: 200 };

export const TOWER =
  'The tower is 47 metres tall and was first lit on 3 May 1871. The keeper Anna Holm called it "a candle for the whole coast". It cost 1,523,000 crowns.';

export const createPassage = (text, id = 1, title = "Varnholm Lighthouse", sourceFields = {}) => ({
  id,
  text,
  position: id,
  heading: "",
  source: { id, title, url: `https://coast.example/${id}`, ...sourceFields },
});

export const createContract = (id, supplier, text) =>
  createPassage(text, id, `${supplier} supply contract`, { url: `file:///contracts/${id}.md`, visibility: "private" });

/** Without `overrides`, this is the scope of a run that has no models. */
export const createScope = (pool, overrides = {}) => ({
  pool,
  question: "",
  neighbours: () => [],
  entailmentChecker: lexicalEntailmentChecker,
  reranker: lexicalReranker,
  ...overrides,
});

/** Scope overrides with which only the exact rules can reject a claim. */
export const ACCEPT_ALL = { entailmentChecker: { check: async (requests) => requests.map(() => 1) } };

/** A reranker whose logit for each passage is `getRelevance(passage, query)`. */
export const createStubReranker = (getRelevance) => ({
  rerank: async (requests) =>
    requests.map(({ query, candidates }) =>
      candidates.map(({ passage }) => ({ passage, score: 1, relevance: getRelevance(passage, query.queries[0]) })),
    ),
});

export function verifyAgainstText(text, evidence, overrides) {
  const cited = [createPassage(evidence)];
  return verifyClaim({ text, cited }, createScope(cited, overrides));
}

export const isAccepted = async (text, evidence, overrides) =>
  "quotes" in (await verifyAgainstText(text, evidence, overrides));
