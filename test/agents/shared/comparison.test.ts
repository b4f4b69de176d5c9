import * as fc from "fast-check";
import { expect, test } from "vitest";
import { listCellQuestions, listItemQueries, parseComparison } from "../../../agents/shared/comparison.ts";
import { PROPERTY_OPTIONS } from "../../src/evidence/fixtures.ts";

test.each([
  ["Compare Oslo and Bergen by area and climate", ["Oslo", "Bergen"], ["area", "climate"]],
  ["Please compare Oslo with Bergen in terms of their area and climate.", ["Oslo", "Bergen"], ["area", "climate"]],
  ["Compare Oslo, Bergen, and Aldmouth: area, climate", ["Oslo", "Bergen", "Aldmouth"], ["area", "climate"]],
  ["How do Oslo and Bergen differ in area and climate?", ["Oslo", "Bergen"], ["area", "climate"]],
  ["How do Oslo and Bergen compare on area and climate?", ["Oslo", "Bergen"], ["area", "climate"]],
  [
    "Compare the Han and Yuan dynasties by founder, dates and capital",
    ["Han dynasty", "Yuan dynasty"],
    ["founder", "dates", "capital"],
  ],
  ["Compare Oslo and Bergen by area and trade with Orrin", ["Oslo", "Bergen"], ["area", "trade with Orrin"]],
  ["Compare wind power and Nordic dams by cost and output", ["wind power", "Nordic dams"], ["cost", "output"]],
])("%j is parsed", (question, items, attributes) => expect(parseComparison(question)).toEqual({ items, attributes }));

test.each([
  ["no attributes", "Compare Oslo and Bergen"],
  ["one attribute", "Compare Oslo and Bergen by area"],
  ["one item", "Compare Oslo by area and climate"],
  ["a long attribute", "Compare Oslo and Bergen by area and how well each has coped with growth"],
  ["too many cells", "Compare Oslo, Bergen, Orrin and Norvik by area, climate, age, mayor and budget"],
  ["a second sentence", "Compare Oslo and Bergen by area and climate. Recommend one."],
  ["no comparison", "How do ferries depend on wind and tide?"],
])("a question with %s is not a table", (_, question) => expect(parseComparison(question)).toBeUndefined());

test("each item has a query, and each cell a question, row by row", () => {
  const comparison = { items: ["Oslo", "Bergen"], attributes: ["area", "climate"] };
  expect(listItemQueries(comparison)).toEqual(["Oslo area climate", "Bergen area climate"]);
  expect(listCellQuestions(comparison)).toEqual([
    "What is the area of Oslo?",
    "What is the area of Bergen?",
    "What is the climate of Oslo?",
    "What is the climate of Bergen?",
  ]);
});

test("property: lists of names and attributes are parsed back", () => {
  const createList = (entries) => fc.shuffledSubarray(entries, { minLength: 2 });
  const formatList = (entries) => `${entries.slice(0, -1).join(", ")} and ${entries.at(-1)}`;
  fc.assert(
    fc.property(
      createList(["Oslo", "Bergen", "Orrin Point", "Aldmouth"]),
      createList(["area", "founding year", "mayor", "climate"]),
      (items, attributes) => {
        const question = `Compare ${formatList(items)} by ${formatList(attributes)}`;
        expect(parseComparison(question)).toEqual({ items, attributes });
      },
    ),
    PROPERTY_OPTIONS,
  );
});
