import { expect, test, vi } from "vitest";
import { createModelEntailmentChecker } from "../../../../src/evidence/verification/entailment-checker.ts";
import { quotePassage } from "../../../../src/evidence/verification/premises.ts";
import { createPassage } from "../fixtures.ts";

const premise = [quotePassage(createPassage("The ferry began in 1955."))];
const requests = ["The ferry began in 1955.", "The ferry started in 1955."].map((claim) => ({ claim, premise }));

test("only paraphrases are sent to the model, with the title in their premise", async () => {
  const scorePairs = vi.fn(async () => [0.8]);
  expect(await createModelEntailmentChecker(scorePairs).check(requests, "en")).toEqual([1, 0.8]);
  expect(scorePairs.mock.calls).toEqual([
    [[["Varnholm Lighthouse: The ferry began in 1955.", "The ferry started in 1955."]], "english"],
  ]);
});

test("if the model is unavailable, only the source's wording passes", async () => {
  expect(await createModelEntailmentChecker(async () => undefined).check(requests, "en")).toEqual([1, 0]);
});

test("a pair is scored once, within a batch and across batches", async () => {
  const scorePairs = vi.fn(async (pairs) => pairs.map(() => 0.8));
  const checker = createModelEntailmentChecker(scorePairs);
  expect(await checker.check([requests[1], requests[1]], "en")).toEqual([0.8, 0.8]);
  expect(await checker.check(requests, "en")).toEqual([1, 0.8]);
  expect(scorePairs.mock.calls.map(([pairs]) => pairs.length)).toEqual([1]);
});
