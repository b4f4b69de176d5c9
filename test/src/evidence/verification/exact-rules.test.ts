import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ACCEPT_ALL, PROPERTY_OPTIONS, TOWER, verifyAgainstText } from "../fixtures.ts";

/** The checker accepts everything, so the result is the reason of an exact rule, or undefined. */
const getViolation = async (claim, evidence = TOWER, overrides = {}) =>
  (await verifyAgainstText(claim, evidence, { ...ACCEPT_ALL, ...overrides })).reason;

const CHINESE_TEXT = "灯塔高47米，每年有1.8万名游客。";

test.each([
  ["The tower is 47 metres tall.", TOWER],
  ["Varnholm Lighthouse was first lit on May 3, 1871.", TOWER],
  ["It cost 1.5 million crowns.", TOWER],
  ["The tower is forty-seven metres tall.", TOWER],
  ["The tower was first lit in the 1870s.", TOWER],
  ['Holm called it "a candle for the whole coast".', TOWER],
  ["The keepers' tower is 47 metres tall, the coast's candle.", TOWER],
  ["The tower is 154 feet tall.", TOWER],
  ["The tower was first lit in the 19th century.", TOWER],
  ["Der Turm kostete 1,5 Mio. Kronen und ist 47 Meter hoch.", TOWER],
  ["这座灯塔高47米，于1871年5月3日首次点亮。", TOWER],
  ["灯塔高47米。", CHINESE_TEXT],
  ["每年有18000名游客。", CHINESE_TEXT],
  ["灯台の高さは４７メートルです。", "灯台の高さは47メートルです。"],
  [
    "The two ferries carry 500 passengers in all.",
    "One ferry carries 320 passengers and the other ferry carries 180 passengers.",
  ],
  ["The capital was Xi'an.", "The capital was Xian."],
  ["The lamp was lit on May 1, 2019.", "By StaffMay 1 2019 The lamp was lit."],
  ["The lamp was lit in the 2000's.", "The lamp was lit in 2001."],
  ["The reef was seen by Nils Berg in 1874.", "The reef was seen by Anna Holm in 1871 and by Nils Berg in 1874."],
  ["Anna Holm died in 1934.", "Anna Holm was born in 1867 in Aldmouth and died in 1934."],
  ["The lamp runs version 3.11.4.", "The lamp runs version 3.11.4."],
  ["The lamp works at minus 40 °C.", "The lamp works at −40 °C."],
  ["The lamp works at 40 °C.", "The lamp works at 10–40 °C."],
  ['"Tern" came a year before "Skerry Light".', 'Holm wrote "Tern", and a year after it came "Skerry Light".'],
  ["Of the keepers, 20 may have drowned.", "Of the keepers, perhaps 20 drowned."],
  ["The WHO inspected the tower.", "The World Health Organization inspected the tower."],
])("%s violates no rule", async (claim, evidence) => expect(await getViolation(claim, evidence)).toBeUndefined());

test.each([
  ["The tower is 52 metres tall.", "figure 52", TOWER],
  ["The tower is 4.7 metres tall.", "figure 4.7", TOWER],
  ["The tower is 47 feet tall.", "figure 47", TOWER],
  ["The tower was first lit in 1870.", "figure 1870", TOWER],
  ["It cost 1.5 billion crowns.", "figure 1.5 billion", TOWER],
  ["这座灯塔高52米。", "figure 52", TOWER],
  ["每年有3万名游客。", "figure 3万", CHINESE_TEXT],
  ["The lamp cost 2 500 000 crowns.", "figure 2 500 000", "The lamp cost 1 500 000 crowns."],
  ["The lamp runs version 3.12.7.", "figure 3.12.7", "The lamp runs version 3.11.4."],
  ["The lamp cost €5 million.", "figure 5 million", "The lamp cost $5 million."],
  ["The lamp works at 40 °C.", "figure 40", "The lamp works at −40 °C."],
  ["The tower was first lit on 3 June 1871.", "date", TOWER],
  ["The keeper was Petra Lindqvist.", "name Petra Lindqvist", TOWER],
  ["The keeper Maria Holm called it a candle.", "name Maria Holm", TOWER],
  ['Holm called it "the finest tower in the world".', "quotation", TOWER],
  ["Holm called it 'a beacon for the whole coast'.", "quotation", TOWER],
  ["The tower is described at https://made.example/tower.", "address", TOWER],
  ["The tower is 47 metres tall, says towers.com.", "address", TOWER],
  ["The tower was first lit on 3 May 1871 (varnholm.is/tower).", "address", TOWER],
  ["The tower is 47 metres tall, says info@varnholm.se.", "address", TOWER],
])("%s is rejected for its %s", async (claim, expected, evidence) =>
  expect(await getViolation(claim, evidence)).toContain(expected),
);

test("a name that only the question contains is rejected", async () => {
  const question = "How tall is the tower in Aldmouth?";
  expect(await getViolation("The tower in Aldmouth is 47 metres tall.", TOWER, { question })).toContain("Aldmouth");
});

test("a figure passes in any locale, and a changed figure never does", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 2200, max: 9e8 }),
      fc.constantFrom("en-US", "de-DE", "fr-FR"),
      fc.integer({ min: 2, max: 9 }),
      async (value, locale, factor) => {
        const evidence = `The harbour handled ${value.toLocaleString(locale)} crates.`;
        expect(await getViolation(`The harbour handled ${value} crates.`, evidence)).toBeUndefined();
        expect(await getViolation(`The harbour handled ${value * factor} crates.`, evidence)).toContain("figure");
      },
    ),
    PROPERTY_OPTIONS,
  );
});

const createPairArbitrary = (arbitrary) => fc.uniqueArray(arbitrary, { minLength: 2, maxLength: 2 });
const dateArbitrary = fc
  .tuple(fc.integer({ min: 1, max: 28 }), fc.constantFrom("January", "March", "May", "June", "July", "October"))
  .map(([day, month]) => `${day} ${month} 1871`);
const nameArbitrary = fc
  .tuple(fc.constantFrom("Anna", "Petra", "Nils", "Ingrid"), fc.constantFrom("Holm", "Lindqvist", "Berg", "Dahl"))
  .map((words) => words.join(" "));
const quotationArbitrary = fc
  .shuffledSubarray(["bright", "candle", "above", "northern", "waters"], { minLength: 3, maxLength: 3 })
  .map((words) => words.join(" "));
const urlArbitrary = fc
  .tuple(fc.constantFrom("port.example", "sport.example"), fc.constantFrom("map", "maps", "map/2", "tides"))
  .map(([host, path]) => `${host}/${path}`);

test.each([
  ["year", fc.integer({ min: 1500, max: 2030 }), (value) => `The tower was first lit in ${value}.`],
  ["date", dateArbitrary, (value) => `The tower was first lit on ${value}.`],
  ["name", nameArbitrary, (value) => `The tower was designed by ${value}.`],
  ["name at the start of a sentence", nameArbitrary, (value) => `${value} designed the tower.`],
  ["quotation", quotationArbitrary, (value) => `The keeper called the tower "${value}".`],
  ["URL", urlArbitrary, (value) => `The tower is described at https://${value} in detail.`],
  ["URL without a scheme", urlArbitrary, (value) => `The tower is described at ${value} in detail.`],
])("a changed %s never passes", async (_, arbitrary, formatSentence) => {
  await fc.assert(
    fc.asyncProperty(createPairArbitrary(arbitrary), async (values) => {
      const [original, changed] = values.map(formatSentence);
      expect(await getViolation(original, original)).toBeUndefined();
      expect(await getViolation(changed, original)).toMatch(/is not in the source|was not retrieved/);
    }),
    PROPERTY_OPTIONS,
  );
});
