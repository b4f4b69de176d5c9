import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isSingleFactQuestion, parseStrategy } from "../../agents/strategist.ts";

const createReply = (text) => ({ text, cutShort: false });

const PROPERTY_OPTIONS = { seed: 7, numRuns: 300 };

test.each([
  "PLAN:\n1. Tower | tower height\n2. Lamp | lamp fuel",
  "Sure! Here is my plan.\n\n**Plan:**\n1. **Tower** | `tower height`\n2) Lamp | “lamp fuel”\n\nI hope this helps.",
  '```text\nPLAN:\n1. ""Tower"" | ""tower height""\n2. Lamp | "lamp fuel"\n```',
  "1. Tower | tower height\n2. Lamp | lamp fuel",
  "## PLAN\n| Heading | Query |\n|---|---|\n| Tower | tower height |\n| Lamp | lamp fuel |",
  "PLAN: 1. Tower | tower height 2. Lamp | query: lamp fuel",
])("parses a plan with Markdown decoration: %#", (text) => {
  expect(parseStrategy(createReply(text), true).sections).toEqual([
    { heading: "Tower", queries: ["tower height"] },
    { heading: "Lamp", queries: ["lamp fuel"] },
  ]);
});

test("a query without a heading is the heading, and URLs are removed from headings", () => {
  expect(
    parseStrategy(createReply("PLAN:\n1. tower height\n2. See https://made.example/x | lamp"), true).sections.map(
      ({ heading }) => heading,
    ),
  ).toEqual(["Tower height", "See"]);
});

test("parses ASK_USER with its options, and rejects it if canAskUser is false", () => {
  const reply = createReply("**ask\\_user:** Which one?\n1. the ship\n- the bird");
  expect(parseStrategy(reply, true).clarification).toEqual({
    question: "Which one?",
    options: ["the ship", "the bird"],
  });
  expect(parseStrategy(reply, false)).toBeUndefined();
});

test("property: every parsed heading and query is non-empty and has no separator", async () => {
  const fragment = fc.constantFrom("PLAN:", "\n", "1. ", "|", "**", '"', " ", "tower", "```", "塔", "-");
  await fc.assert(
    fc.property(fc.array(fragment, { maxLength: 25 }), fc.boolean(), (fragments, cutShort) => {
      for (const { heading, queries } of parseStrategy({ text: fragments.join(""), cutShort }, true)?.sections ?? []) {
        expect([heading, ...queries].every((field) => field.trim() && !/[|\n]/.test(field))).toBe(true);
      }
    }),
    PROPERTY_OPTIONS,
  );
});

test.each([
  ["Who designed Varnholm Lighthouse?", true],
  ["What happened to the ship that caused the spill?", true],
  ["After the storm, how many keepers were left?", true],
  ["Which keeper is known for her letters?", true],
  ["What caused the spill?", false],
  ["What are the risks of sailing past the reef?", false],
  ["What led to the closing of the foundry?", false],
  ["What was Skerry Works?", false],
  ["What was the survey of the reefs and what did it find?", false],
  ["Varnholm Lighthouse was automated when?", true],
  ["The keeper left in 1978. Where did she go?", true],
  ["Name of the first keeper of Varnholm Lighthouse", true],
  ["The last time the lamp burned paraffin", true],
  ["Tell me the height of Varnholm Lighthouse", true],
  ["What award did the history of Skerry Works win?", true],
  ["The report about the reef was written by whom?", true],
  ["What is the meaning of the keeper's last letter?", false],
  ["How would I restore a lens which has cracked?", false],
  ["Which lamp should a small harbour install?", false],
  ["What happens when a lighthouse loses power?", false],
  ["What types of lens do lighthouses use?", false],
  ["What are the main duties of a keeper?", false],
  ["What were Anna Holm's views on automation?", false],
])("isSingleFactQuestion(%j) is %s", (question, expected) => expect(isSingleFactQuestion(question)).toBe(expected));
