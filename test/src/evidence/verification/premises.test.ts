import { expect, test } from "vitest";
import {
  computeCoverage,
  extractKeys,
  findClosestSentence,
  formatQuotation,
  listPremises,
  quotePassage,
} from "../../../../src/evidence/verification/premises.ts";
import { createPassage } from "../fixtures.ts";

const lamp = createPassage("The lamp burned paraffin. The ferry began in 1955.", 1, "Island");
const founding = createPassage("Skerry Works was founded in Aldmouth.", 2, "Company");
const listPremiseTexts = (claim, sources) =>
  listPremises(claim, { cited: [], alternatives: [], complements: [], ...sources }).map((premise) =>
    premise.map(({ text }) => text),
  );

test("words match by prefix, and figures by value", () => {
  expect(extractKeys("economy 1.5")).toEqual(extractKeys("economic 1,5"));
  expect(extractKeys("1.5 million")).toContain("#1500000");
});

test("coverage includes the title, and is 0 for text without keys", () => {
  const coverages = ["island ferry", "ferry museum", ""].map((text) => computeCoverage(text, [quotePassage(lamp)]));
  expect(coverages).toEqual([1, 0.5, 0]);
});

test("the closest sentence shares the most keys, and at least one", () => {
  expect(findClosestSentence("A ferry since 1955", [founding, lamp]).text).toBe("The ferry began in 1955.");
  expect(findClosestSentence("Bananas ripen", [founding, lamp])).toBeUndefined();
});

test("premises widen from a sentence to its passage to a pair of passages", () => {
  expect(
    listPremiseTexts("The ferry of a company founded in Aldmouth began in 1955.", {
      cited: [lamp],
      complements: [lamp, founding],
    }),
  ).toEqual([["The ferry began in 1955."], [lamp.text], [founding.text, lamp.text]]);
});

test("a cited passage precedes an equal alternative", () => {
  const copy = createPassage(founding.text, 3, "Company");
  const premises = listPremises(founding.text, { cited: [copy], alternatives: [founding, copy], complements: [] });
  expect(premises.map(([{ passage }]) => passage.id)).toEqual([3, 2]);
});

test("a passage without shared keys is a premise only if it is cited", () => {
  expect(listPremiseTexts("Bananas ripen.", { alternatives: [lamp] })).toEqual([]);
  expect(listPremiseTexts("Bananas ripen.", { cited: [lamp] })).toEqual([[lamp.text]]);
});

test("a quotation is one line without footnote markers", () => {
  expect(formatQuotation({ passage: lamp, text: "The lamp\nburned paraffin.[12]" })).toBe(
    "“The lamp burned paraffin.”",
  );
});

test.each([
  ["The lamp in Aldmouth burned paraffin.", lamp, false],
  ["The lamp in Aldmouth burned paraffin.", createPassage(lamp.text, 3, "Company", { id: 2 }), true],
  ["The Varnholm lamp in Aldmouth burned paraffin.", createPassage(lamp.text), true],
])("a passage adds only a name to one of the same source or of a named subject: %s", (claim, passage, expected) => {
  const premises = listPremiseTexts(claim, { cited: [passage], complements: [founding] });
  expect(premises.some((premise) => premise.length === 2)).toBe(expected);
});
