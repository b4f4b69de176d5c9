import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RELEVANCE, stubEvidenceModels } from "../../support/evidence-models.ts";
import { extractPassages } from "../../support/mock-model.ts";
import { BROAD_PLAN, BROAD_QUESTION, PAGES } from "../../support/pages.ts";
import { createTestEnvironment, sendTavilyResults } from "../../support/test-environment.ts";

const FACTS = {
  Tower: "The tower of Varnholm Lighthouse is 47 metres tall, to a design by Skerry Works.",
  Lamp: "The lamp in the tower of Varnholm Lighthouse burned paraffin until an electric lamp replaced it.",
  Visitors: "About 18,400 visitors take the ferry to the tower of Varnholm Lighthouse and its museum.",
};

test("a section is not written from a page that only shares a word with its heading, and the notes give the reason", async () => {
  stubEvidenceModels({ scoreRelevance: (_, passage) => (passage.includes("Rovers") ? RELEVANCE.low : RELEVANCE.high) });
  const unrelatedPage = {
    url: "https://coast.example/club",
    title: "Aldmouth Rovers",
    text: "The visitors won at the ground beside the lighthouse museum and went home by ferry.",
  };
  const { research, model, home } = await createTestEnvironment({
    pages: [PAGES[0], unrelatedPage],
    script: { strategist: BROAD_PLAN.replace("Varnholm visitors", "visitors") },
  });
  const { id, gaps } = await research(BROAD_QUESTION);
  expect(JSON.stringify([model.calls, gaps])).not.toMatch(/Rovers|coast.example\/club/);
  const notes = globSync(join(home, "runs", id, "**/*.md")).map((path) => readFileSync(path, "utf8"));
  expect(notes.join("\n")).toMatch(/coast\.example\/club.*off the subject/);
});

test("three short pages fill the answer and two sections, and no gap is stated", async () => {
  const hits = Object.entries(FACTS).map(([heading, text]) => ({
    url: `https://coast.example/${heading}`,
    title: "Varnholm Lighthouse",
    raw_content: text,
  }));
  const writer = ({ prompt }) =>
    extractPassages(prompt)
      .map(({ number, text }) => `${text} [${number}]`)
      .join(" ");
  const { research } = await createTestEnvironment({
    script: { writer },
    onWebRequest: ({ sendJson }) => sendTavilyResults(sendJson, hits),
  });
  const { gaps, markdown, summary } = await research(BROAD_QUESTION);
  expect([gaps, summary]).toEqual([[], `${FACTS.Tower} [1]`]);
  for (const heading of ["Lamp", "Visitors"]) expect(markdown).toContain(`## ${heading}\n\n${FACTS[heading]}`);
});

test.each([1, 3])("sections that share their only passage state no gap, with parallel %i", async (parallel) => {
  const text = Object.values(FACTS).join(" ");
  const hits = [{ url: "https://coast.example/all", title: "Varnholm Lighthouse", raw_content: text }];
  const writer = `${text} [1]`;
  const { research } = await createTestEnvironment({
    script: { writer },
    onWebRequest: ({ sendJson }) => sendTavilyResults(sendJson, hits),
  });
  const { gaps, markdown } = await research(BROAD_QUESTION, { parallel });
  expect(markdown).toContain(FACTS.Visitors);
  expect(gaps).toEqual([]);
});
