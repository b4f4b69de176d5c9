import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitSentences } from "../../../src/text/sentences.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 300 };

test.each([
  [["Dr. Lund paid $3.5 million in the U.S. last year.", "It was No. 4 on the list."]],
  [["J. R. Holm joined Skerry Inc. in 1990. [1]", "He left [2][3].", "Why?"]],
  [["It is tall. [1]", "It is old. [2]"]],
  [["She moved to the U.S.", "The move took a year."]],
  [["Am 3. Mai 1871 kostete er 1,5 Mio. Mark.", "Das war viel."]],
  [["塔高47.5米。[1]", "它建于1871年！", "「本当？」", "はい。"]],
])("splits sentences: %j", (sentences) => expect(splitSentences(sentences.join(" "))).toEqual(sentences));

test("no initial or title ends a sentence", () => {
  const names = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ", "Shri"].map((initial) => `Anna ${initial}. Holm kept the light.`);
  expect(splitSentences(names.join(" "))).toEqual(names);
});

test("property: splitSentences preserves all non-space characters", async () => {
  const fragment = fc.constantFrom("Dr.", " ", "3.5", ". ", "The", "end", "。", "[1]", "?", '"', "U.S.", "塔");
  const removeSpaces = (text) => text.replaceAll(" ", "");
  await fc.assert(
    fc.property(
      fc.array(fragment),
      (fragments) => removeSpaces(splitSentences(fragments.join("")).join("")) === removeSpaces(fragments.join("")),
    ),
    PROPERTY_OPTIONS,
  );
});
