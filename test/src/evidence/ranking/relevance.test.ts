import { expect, test } from "vitest";
import { findOffTopicPageIds, isSubjectMissing, sharesKeywords } from "../../../../src/evidence/ranking/relevance.ts";
import { lexicalReranker } from "../../../../src/evidence/ranking/reranker.ts";
import { createPassage, createStubReranker } from "../fixtures.ts";

const lighthouse = createPassage("The lamp burned paraffin until it was replaced.");
const jam = createPassage("Plum jam is boiled with sugar until it sets.", 2, "Plum jam");
const german = createPassage("Der Turm ist sehr hoch und steht auf der Insel, die nicht bewohnt ist.", 3, "Turm");

test("a page must share keywords with the query, unless it is in another language", () => {
  const results = [lighthouse, jam, german].map((passage) => sharesKeywords("Varnholm lamp", [passage], "en"));
  expect(results).toEqual([true, false, true]);
});

test("a page is off topic only if it matches neither the question nor the query", async () => {
  const texts = { question: "question", query: "query" };
  const matchingQueries = { 1: "question", 3: "query" };
  const reranker = createStubReranker(({ id }, query) => (matchingQueries[id] === query ? 100 : -100));
  expect(await findOffTopicPageIds([lighthouse, jam, german], texts, reranker)).toEqual(new Set([2]));
});

test("without a model, no page is off topic", async () => {
  const texts = { question: "How tall is the lighthouse?", query: "lamp" };
  expect(await findOffTopicPageIds([lighthouse, jam], texts, lexicalReranker)).toEqual(new Set());
});

test.each([
  ["What is the capital of Victoria?", "Sydney is the capital of New South Wales.", true],
  ["What is the capital of New South Wales?", "Sydney is the capital of NSW.", false],
  ["What is the capital of South Australia?", "Sydney is the capital of New South Wales.", true],
  ["What is the capital of the state?", "Sydney is the capital of New South Wales.", false],
  ["What Is The Largest City?", "Sydney is the capital of New South Wales.", false],
])("for %j and %j, isSubjectMissing is %s", (question, text, expected) =>
  expect(isSubjectMissing(question, [createPassage(text, 1, "Cities")])).toBe(expected),
);
