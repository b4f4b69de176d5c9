import { expect, test } from "vitest";
import { findDisagreements } from "../../../../src/evidence/verification/disagreements.ts";
import { quotePassage } from "../../../../src/evidence/verification/premises.ts";
import { createContract, createPassage } from "../fixtures.ts";

const STATEMENT = "The old stone tower on Varnholm island is 47 metres tall from base to lantern.";

const listConflictingIds = (pool, question = "") =>
  findDisagreements([quotePassage(pool[0])], pool, question).map((pair) => pair.map(({ passage }) => passage.id));

test.each([
  [STATEMENT.replace("47", "52"), [[1, 2]]],
  [STATEMENT.replace("is 47", "is not 47"), [[1, 2]]],
  [STATEMENT.replace("47", "forty-seven"), []],
  [STATEMENT.replace("47", "52").replace("Varnholm", "Aldmouth"), []],
])("%s has the disagreements %j", (text, expected) =>
  expect(listConflictingIds([createPassage(STATEMENT), createPassage(text, 2)])).toEqual(expected),
);

const formatClause = (dayCount) => `Either party may terminate this agreement with ${dayCount} days of written notice.`;

test.each([
  "What is the notice period in each contract?",
  "What is the notice period in the contract with Norvik?",
  "What are the notice periods of Norvik, Aldmouth and Orrin?",
])("three suppliers' contracts do not disagree for %j", (question) => {
  const pool = ["Norvik", "Aldmouth", "Orrin"].map((supplier, index) =>
    createContract(index + 1, supplier, formatClause(30 * (index + 1))),
  );
  expect(listConflictingIds(pool, question)).toEqual([]);
});

test("two documents on the supplier in the question disagree", () => {
  const pool = [createContract(1, "Norvik", formatClause(30)), createContract(2, "Norvik", formatClause(60))];
  expect(listConflictingIds(pool, "What is the notice period in the contract with Norvik?")).toEqual([[1, 2]]);
});
