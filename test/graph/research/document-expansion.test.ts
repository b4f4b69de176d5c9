import { expect, test } from "vitest";
import { ask } from "../../../graph/index.ts";
import { findMarker } from "../../support/mock-model.ts";
import { BROAD_PLAN } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";

const QUESTION = "How do I quit?";
const CLAUSE = "The notice period for resignation is two months.";
const citeClause = ({ prompt }) => `${CLAUSE} ${findMarker(prompt, CLAUSE)}`;

async function createHandbookEnvironment() {
  const docs = [createTempDirectory({ "handbook.md": `## Leaving\n\n${CLAUSE}\n\n## Pay\n\nSalaries are monthly.` })];
  const script = { strategist: BROAD_PLAN, other: "resignation, notice", writer: citeClause, analyst: citeClause };
  return { docs, ...(await createTestEnvironment({ script })) };
}

test("--docs finds a clause that shares no word with the question", async () => {
  const { research, docs, queries } = await createHandbookEnvironment();
  const { summary, gaps } = await research(QUESTION, { docs });
  expect([summary, gaps, queries]).toEqual([`${CLAUSE} [1]`, [], []]);
});

test("ask finds a clause that shares no word with the question", async () => {
  const { env, docs } = await createHandbookEnvironment();
  expect((await ask(QUESTION, { env, docs })).summary).toBe(`${CLAUSE} [1]`);
});

test("a question whose words match is not expanded", async () => {
  const { env, docs, model } = await createHandbookEnvironment();
  const { summary } = await ask("How long is the notice period?", { env, docs });
  expect([summary, model.getCalls("other")]).toEqual([`${CLAUSE} [1]`, []]);
});
