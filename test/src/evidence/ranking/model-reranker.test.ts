import { expect, test, vi } from "vitest";
import { createModelReranker } from "../../../../src/evidence/ranking/model-reranker.ts";
import { lexicalReranker } from "../../../../src/evidence/ranking/reranker.ts";
import { createPassage } from "../fixtures.ts";

const candidates = [
  createPassage("The lamp fuel store is a museum.", 1, "Museum"),
  createPassage("The lamp burned paraffin.", 2, "Tower"),
  createPassage("The lamp is red.", 3, "Tower", { id: 2 }),
].map((passage) => ({ passage, hitRank: 0 }));
const request = { query: { queries: ["lamp fuel"] }, candidates };
const createScorer = () => vi.fn(async (pairs) => pairs.map(([, text]) => (text.includes("paraffin") ? 10 : -10)));
const listIds = ([ranking]) => ranking.map(({ passage }) => passage.id);

test("the model reorders the lexical candidates, which it receives with their titles", async () => {
  const scorePairs = createScorer();
  const rankings = await createModelReranker(scorePairs, "en").rerank([request]);
  expect(listIds(await lexicalReranker.rerank([request]))[0]).toBe(1);
  expect(rankings[0].map(({ passage, relevance }) => [passage.id, relevance])).toEqual([
    [2, 10],
    [1, -10],
    [3, -10],
  ]);
  expect(scorePairs.mock.calls[0][0]).toContainEqual(["lamp fuel", "Tower. The lamp burned paraffin."]);
});

test("each pair is scored once", async () => {
  const scorePairs = createScorer();
  const reranker = createModelReranker(scorePairs, "en");
  const [first, second] = await reranker.rerank([
    request,
    request,
    { ...request, query: { ...request.query, text: "Which fuel?" } },
  ]);
  expect(second).toEqual(first);
  expect(scorePairs.mock.calls.map(([[[query]]]) => query)).toEqual(["lamp fuel", "Which fuel?"]);
});

test("maxCount and maxPerPage limit the candidates", async () => {
  const reranker = createModelReranker(createScorer(), "en");
  expect(listIds(await reranker.rerank([{ ...request, maxCount: 1 }]))).toEqual([1]);
  const [ranking] = await reranker.rerank([{ ...request, maxPerPage: 1 }]);
  expect(ranking.map(({ passage }) => passage.source.id).sort()).toEqual([1, 2]);
});

test.each([
  ["en", "english"],
  ["de", "multilingual"],
])("a question in %s uses the %s model", async (language, expected) => {
  const scorePairs = createScorer();
  await createModelReranker(scorePairs, language).rerank([request]);
  expect(scorePairs).toHaveBeenCalledWith(expect.any(Array), expected);
});

test("if the model is unavailable, the ranking is lexical", async () => {
  expect(await createModelReranker(async () => undefined, "en").rerank([request])).toEqual(
    await lexicalReranker.rerank([request]),
  );
});
