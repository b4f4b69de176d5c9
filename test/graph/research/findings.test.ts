import { expect, test } from "vitest";
import { stubEvidenceModels } from "../../support/evidence-models.ts";
import { createFinding } from "../../support/mock-model.ts";
import { createTestEnvironment } from "../../support/test-environment.ts";

const QUESTION = "Compare Varnholm Lighthouse and Orrin Beacon by height, builder and cost";
const SENTENCES = [
  "Varnholm Lighthouse has a height of 47 metres.",
  "Orrin Beacon has a height of 31 metres.",
  "The builder of Varnholm Lighthouse was Skerry Works.",
];
const pages = [
  { url: "https://coast.example/varnholm", title: "Varnholm Lighthouse", text: `${SENTENCES[0]} ${SENTENCES[2]}` },
  { url: "https://coast.example/orrin", title: "Orrin Beacon", text: SENTENCES[1] },
];
const researcher = [
  createFinding(SENTENCES[0], "47 metres"),
  createFinding(SENTENCES[1], "31 metres"),
  createFinding(SENTENCES[2], "Skerry Works"),
  createFinding("The builder of Orrin Beacon was Norvik Foundry.", "Norvik Foundry", "31 metres"),
  "CONTINUE: the cost",
  "CONTINUE: the cost",
];
const TABLE = `|  | Varnholm Lighthouse | Orrin Beacon |
| --- | --- | --- |
| Height | 47 metres | 31 metres [1][2] |
| Builder | Skerry Works | — [1] |`;

test("a comparison is a table with cited rows, in which each unanswered cell is a gap", async () => {
  stubEvidenceModels();
  const { research, model, queries } = await createTestEnvironment({ pages, script: { researcher } });
  const { markdown, summary, gaps, claims } = await research(QUESTION);
  expect(summary).toBe(TABLE);
  expect(markdown).toContain(TABLE);
  expect(markdown).not.toContain("Norvik");
  expect(claims[0].citations.map(({ quote }) => quote)).toEqual(SENTENCES.slice(0, 2));
  expect(gaps).toEqual(
    ["builder of Orrin Beacon", "cost of Varnholm Lighthouse", "cost of Orrin Beacon"].map(
      (cell) => `No evidence found: What is the ${cell}?`,
    ),
  );
  expect(queries.toSorted()).toEqual(["Orrin Beacon height builder cost", "Varnholm Lighthouse height builder cost"]);
  expect(model.calls.map(({ role }) => role)).toEqual(Array(6).fill("researcher"));
});

test("with --review, a comparison sends no query before approval, and is then a table", async () => {
  stubEvidenceModels();
  const { research, resume, queries } = await createTestEnvironment({ pages, script: { researcher } });
  const { id, status } = await research(QUESTION, { review: true });
  expect([status, queries]).toEqual(["paused", []]);
  expect((await resume(id, { answer: "1" })).summary).toBe(TABLE);
});
