import { expect, test } from "vitest";
import { coversPeriod } from "../../../src/evidence/period.ts";

test.each([
  ["She became the keeper in 1995.", true],
  ["She was the keeper from 1990 to 2004.", true],
  ["She was the keeper from 1990 to 1997.", false],
  ["Ada Berg (Jul 1990 – Jun 1995)", false],
  ["Ada Berg (1990–1995), Bo Lund (1995–1999)", true],
  ["She retired in 1999.", false],
  ["She was the keeper.", false],
])("%s covers 1995 to 1999: %s", (text, expected) => {
  expect(coversPeriod(text, [1995, 1999])).toBe(expected);
});

test("no text covers an empty period", () => {
  expect(coversPeriod("From 1990 to 2004.", [])).toBe(false);
});
