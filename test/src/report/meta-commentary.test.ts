import { expect, test } from "vitest";
import { isMetaCommentary } from "../../../src/report/meta-commentary.ts";

test.each([
  ["The first passage suggests that the tower is tall.", true],
  ["However, the second passage does not give a height.", true],
  ["The first passage of the strait took three days.", false],
])("%s is about the prompt: %s", (sentence, expected) => {
  expect(isMetaCommentary(sentence)).toBe(expected);
});
