import { expect, test } from "vitest";
import { isLooping, stripReasoning } from "../../../src/model/reply-text.ts";

test.each([
  ["<think>secret</think>Answer.", "Answer."],
  ["secret</think>\nAnswer.", "Answer."],
  ["secret</think>Answer.<think>secret", "Answer."],
  ["</think>secret<think>Answer.", "Answer."],
  ["</think>Answer. [1]<think>secret", "Answer. [1]"],
  ["Answer.<think>secret", "Answer."],
  ["Answer.</think>", "Answer."],
  ["Answer. /no_think", "Answer."],
  ["a < b holds.", "a < b holds."],
])("stripReasoning converts %j to %j", (raw, expected) => expect(stripReasoning(raw)).toBe(expected));

test("no stream prefix exposes reasoning or a partial tag", () => {
  const raw = "One.<think>secret</think> Two.<think>secret";
  for (let end = 0; end <= raw.length; end++) expect(stripReasoning(raw.slice(0, end))).not.toMatch(/[<>s]/);
});

test("isLooping detects repeated lines but not table rows", () => {
  expect(isLooping("The tower is tall and white in the sun. [1]\n".repeat(5))).toBe(true);
  expect(
    isLooping(
      Array.from({ length: 6 }, (_, index) => `${index + 1}. The tower is tall and white in the sun.\n`).join(""),
    ),
  ).toBe(true);
  expect(isLooping(Array.from({ length: 30 }, (_, index) => `| Tower | ${index} metres |\n`).join(""))).toBe(false);
});
