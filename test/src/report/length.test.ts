import * as fc from "fast-check";
import { expect, test } from "vitest";
import { countBodyWords, limitBodyLength } from "../../../src/report/length.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 150 };

test("property: a limited report has whole sentences and at most maxWords words", async () => {
  const paragraphs = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1, maxLength: 8 }).map((wordCounts) => [
    {
      kind: "paragraph",
      lines: [
        wordCounts.map((count) => ({
          text: `${"word ".repeat(count - 1)}end.`,
          verdict: "supported",
          citations: [],
        })),
      ],
    },
  ]);
  await fc.assert(
    fc.property(paragraphs, fc.array(paragraphs), fc.integer({ min: 20, max: 300 }), (answer, sections, maxWords) => {
      const body = { answer, sections: sections.map((parts) => ({ heading: "Two words", parts })) };
      const limited = limitBodyLength(body, { minWords: 0, targetWords: maxWords, maxWords });
      expect(countBodyWords(limited)).toBeLessThanOrEqual(maxWords);
      expect(countBodyWords(limited)).toBeGreaterThanOrEqual(Math.min(countBodyWords(body), maxWords - 22));
      expect(limited.answer[0].lines[0][0]).toEqual(answer[0].lines[0][0]);
    }),
    PROPERTY_OPTIONS,
  );
});
