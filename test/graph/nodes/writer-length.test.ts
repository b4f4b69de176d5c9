import { expect, test } from "vitest";
import { BROAD_QUESTION, PAGES } from "../../support/pages.ts";
import {
  copyAllSentences,
  countBodyWords,
  getLastPrompt,
  getTitle,
  listSentences,
} from "../../support/report-helpers.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

test.each([
  ["an upper bound in the question", `${BROAD_QUESTION} in at most 50 words`, {}, 30, 50],
  ["a length in the question", `${BROAD_QUESTION}. Use about 80 words.`, {}, 64, 96],
  ["the words option", `${BROAD_QUESTION} in 20 words`, { words: 60 }, 48, 72],
])("the report respects %s", async (_, input, options, minWords, maxWords) => {
  const { research, model, queries } = await createTestEnvironment({ script: { writer: copyAllSentences } });
  const result = await research(input, options);
  expect(countBodyWords(result)).toBeGreaterThanOrEqual(minWords);
  expect(countBodyWords(result)).toBeLessThanOrEqual(maxWords);
  for (const { text } of result.claims) expect(PAGES.some((page) => page.text.includes(text)) && text.at(-1)).toBe(".");
  expect(getLastPrompt(model.getCalls("strategist")[0])).toContain("1 line of search keywords");
  expect([getTitle(result), ...queries].join()).not.toContain("words");
});

test("a draft below the requested length is extended from the uncited passages", async () => {
  const { research, model } = await createTestEnvironment({
    script: { writer: [(call) => listSentences(call)[0], copyAllSentences] },
  });
  const result = await research(BROAD_QUESTION, { words: 60 });
  expect(model.getCalls("writer")).toHaveLength(2);
  expect(countBodyWords(result)).toBeGreaterThanOrEqual(48);
  expect(countBodyWords(result)).toBeLessThanOrEqual(72);
});

test("a long report gets a larger plan, and a notice if it stays short", async () => {
  const { research, model, getNotices } = await createTestEnvironment();
  await research(BROAD_QUESTION, { words: 2000, depth: "quick" });
  expect(getLastPrompt(model.getCalls("strategist")[0])).toContain("4 lines of heading");
  expect(getNotices()).toContainEqual(expect.stringMatching(/^The report has \d+ words instead of 2000/));
});
