import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitIntoPassages } from "../../../src/documents/chunking.ts";

test("passages keep every word and have at most 650 characters", async () => {
  const token = fc.constantFrom("word ", "Next. ", "塔", "。", "x".repeat(300), "\n");
  await fc.assert(
    fc.property(fc.array(fc.array(token, { maxLength: 300, size: "max" }), { maxLength: 4 }), (paragraphs) => {
      const passages = splitIntoPassages(paragraphs.map((tokens) => ({ text: tokens.join(""), heading: "" })));
      expect(
        passages
          .map(({ text }) => text)
          .join("")
          .replace(/\s/g, ""),
      ).toBe(paragraphs.flat().join("").replace(/\s/g, ""));
      expect(passages.every(({ text }) => text.length <= 650)).toBe(true);
    }),
    { seed: 7, numRuns: 50 },
  );
});
