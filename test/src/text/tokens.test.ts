import { expect, test } from "vitest";
import { estimateTokens } from "../../../src/text/tokens.ts";

test("Han characters and digits count as one token each", () => {
  expect(estimateTokens("灯塔高四十七米")).toBe(7);
  expect(estimateTokens("1,234 | 5,678")).toBe(12);
});
