import { expect, test } from "vitest";
import { selectPassages } from "../../../../src/evidence/ranking/select-passages.ts";

test("an unused passage is preferred to a used one, which is reused if it is the only candidate", () => {
  const [usedPassage, unusedPassage] = ["The lamp burned paraffin.", "A ferry calls twice daily."].map((text, id) => ({
    score: 1 - id / 10,
    passage: { id, text, source: { id, title: "" } },
  }));
  const selectFirstId = (ranking) => selectPassages(ranking, { budgetTokens: 100, used: new Set([0]) })[0].id;
  expect([selectFirstId([usedPassage, unusedPassage]), selectFirstId([usedPassage])]).toEqual([1, 0]);
});
