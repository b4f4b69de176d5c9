import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createEmptySection } from "../../../graph/research/outline.ts";
import { settleOutline } from "../../../graph/research/settle-outline.ts";
import { createPassage, PROPERTY_OPTIONS } from "../../src/evidence/fixtures.ts";

const BUDGET = { leadTokens: 200, sectionTokens: 400 };
const PASSAGES = Array.from({ length: 40 }, (_, id) =>
  createPassage(`Entry ${1000 + id} of the harbour register ${"describes the coast in detail, ".repeat(8)}ending.`, id),
);

const listRange = (start, end) => Array.from({ length: end - start }, (_, index) => start + index);
const createRanking = (ids, relevance) =>
  ids.map((id, index) => ({ passage: PASSAGES[id], score: 1 - index / 100, relevance }));
const planSection = (heading, ids, overrides = {}) => ({
  section: createEmptySection(heading),
  ranking: createRanking(ids, 5),
  pinned: [],
  isRequested: false,
  ...overrides,
});
const EVIDENCE = createRanking(listRange(0, 40));
const TOWER = planSection("Tower", listRange(10, 20));

/** Maps the role or heading of each settled section to its passage IDs. */
const settleToIds = (plannedSections, evidence = EVIDENCE) =>
  Object.fromEntries(
    settleOutline(plannedSections, evidence, BUDGET).map(({ section, passages }) => [
      section.role ?? section.heading,
      passages.map(({ id }) => id),
    ]),
  );

test("the lead comes first and has the best passages, and each section has its own", () => {
  const outline = settleToIds([TOWER, planSection("Lamp", listRange(20, 30))]);
  expect(Object.entries(outline).map(([name, ids]) => [name, ids[0]])).toEqual([
    ["lead", 0],
    ["Tower", 10],
    ["Lamp", 20],
  ]);
});

test.each([
  ["overlaps an earlier one", createRanking(listRange(11, 21), 5)],
  ["has only irrelevant passages", createRanking(listRange(20, 30), -9)],
  ["has too little evidence", createRanking([20], 5)],
])("a section that %s is replaced by the unassigned evidence, unless it was requested", (_, ranking) => {
  const listNames = (isRequested) =>
    Object.keys(settleToIds([TOWER, planSection("Lamp", [], { ranking, isRequested })]));
  expect(listNames(false)).toEqual(["lead", "Tower", "remainder"]);
  expect(listNames(true)).toEqual(["lead", "Tower", "Lamp"]);
});

test("a section is not written from passages outside the evidence", () => {
  const outline = settleToIds([TOWER, planSection("Lamp", listRange(30, 40))], EVIDENCE.slice(0, 30));
  expect(Object.keys(outline)).not.toContain("Lamp");
  expect(Math.max(...Object.values(outline).flat())).toBeLessThan(30);
});

test("little evidence forms only a lead", () => {
  const plannedSections = [planSection("Tower", [0, 1, 2]), planSection("Lamp", [3, 4, 5])];
  expect(settleToIds(plannedSections, EVIDENCE.slice(0, 6))).toEqual({ lead: listRange(0, 6) });
});

test("the lead does not take the best passage of a requested section", () => {
  expect(settleToIds([TOWER, planSection("Lamp", [0], { isRequested: true })]).Lamp).toEqual([0]);
});

test("a section whose best passage is in the lead does not take the best passage of a requested section", () => {
  const outline = settleToIds([
    planSection("Tower", [0, ...listRange(10, 20)]),
    planSection("Lamp", [10], { isRequested: true }),
  ]);
  expect([outline.Tower[0], outline.Lamp]).toEqual([11, [10]]);
});

test("a requested section remains as a gap if it has no evidence, but not if another section holds its evidence", () => {
  const plannedSections = Object.entries({ Tower: [20], Height: [20], Cost: [] }).map(([heading, ids]) =>
    planSection(heading, ids, { isRequested: true }),
  );
  const outline = settleToIds(plannedSections);
  expect([outline.Tower, outline.Height, outline.Cost]).toEqual([[20], undefined, []]);
});

test("a pinned passage keeps its section, and no other section takes it", () => {
  const outline = settleToIds([TOWER, planSection("Maker", [], { pinned: [PASSAGES[10]] })]);
  expect([outline.Tower[0], outline.Maker]).toEqual([11, [10]]);
});

test("without relevance scores, overlapping sections are kept and take passages in turns", () => {
  const ranking = createRanking(listRange(10, 14));
  const outline = settleToIds(["Tower", "Lamp"].map((heading) => planSection(heading, [], { ranking })));
  expect(outline).toEqual({ lead: expect.any(Array), Tower: [10, 12], Lamp: [11, 13] });
});

test("an institution's passage is preferred to a slightly better one from a shop", () => {
  const evidence = ["https://coast.example/shop/lamps", "https://coast.gov/lamps"].map((url, id) => ({
    passage: { ...PASSAGES[id], source: { id, url, title: "Lamps" } },
    score: 1 - id / 10,
  }));
  expect(settleToIds([TOWER], evidence)).toEqual({ lead: [1, 0] });
});

test("property: every passage is assigned at most once", () => {
  const ids = fc.shuffledSubarray(listRange(0, 20));
  const sectionSpecs = fc.array(fc.tuple(ids, fc.boolean(), fc.boolean()), { minLength: 2, maxLength: 4 });
  fc.assert(
    fc.property(sectionSpecs, ids, fc.constantFrom(5, undefined), (specs, evidenceIds, relevance) => {
      const plannedSections = specs.map(([rankedIds, isRequested, hasPin], index) =>
        planSection(`Part ${index}`, [], {
          ranking: createRanking(rankedIds, relevance),
          isRequested,
          pinned: hasPin ? [PASSAGES[index]] : [],
        }),
      );
      const assignedIds = Object.values(settleToIds(plannedSections, createRanking(evidenceIds))).flat();
      expect(assignedIds).toEqual([...new Set(assignedIds)]);
    }),
    { ...PROPERTY_OPTIONS, numRuns: 60 },
  );
});
