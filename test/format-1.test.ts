import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask, exportRun, list, show } from "../graph/index.ts";
import { BROAD_QUESTION } from "./support/pages.ts";
import { createTestEnvironment } from "./support/test-environment.ts";

// Written by commit 37fe5c5 and never regenerated. The documents that it indexed no longer exist.
const FIXTURE = "test/fixtures/format-1";

async function openFixture(script) {
  const environment = await createTestEnvironment({ script });
  cpSync(FIXTURE, environment.home, { recursive: true });
  const runs = await list({ home: environment.home });
  return {
    ...environment,
    runs,
    findRunId: (questionText) => runs.find(({ question }) => question.includes(questionText)).id,
  };
}

test("a format 1 store lists its runs, and shows and exports its reports unchanged", async () => {
  const { runs, home, findRunId } = await openFixture();
  expect(runs.map(({ status }) => status)).toEqual(["interrupted", "interrupted", "paused", "completed", "completed"]);
  for (const id of [findRunId(BROAD_QUESTION), findRunId("lease")]) {
    const savedMarkdown = readFileSync(join(FIXTURE, "runs", id, "report.md"), "utf8");
    const { markdown, claims } = await show(id, { home });
    expect(markdown).toBe(savedMarkdown);
    expect(await exportRun(id, "md", { home })).toBe(savedMarkdown);
    expect(await exportRun(id, "html", { home })).toContain(claims[0].citations[0].quote);
  }
});

test("a format 1 store answers follow-ups from its pages and its documents", async () => {
  const { env, findRunId } = await openFixture();
  expect((await ask("How many visitors climb Varnholm Lighthouse?", { env })).summary).toContain("18,400");
  expect((await ask("What is the monthly rent?", { env, run: findRunId("lease") })).summary).toContain("950 euros");
});

test("a format 1 run that was paused finishes with its answer", async () => {
  const { resume, findRunId } = await openFixture({ strategist: "PLAN:\n1. Ship | Tern survey ship" });
  expect((await resume(findRunId("tern"))).clarification.options).toEqual(["the ship", "the seabird"]);
  expect((await resume(findRunId("tern"), { answer: "1" })).markdown).toContain("survey ship launched in 1904");
});

test("a format 1 run that was killed during research repeats only its unfinished search", async () => {
  const { resume, findRunId, queries, model } = await openFixture();
  expect((await resume(findRunId("builder"))).markdown).toContain("## Foundry");
  expect(queries).toEqual(["Skerry Works founded"]);
  expect(model.getCalls("strategist")).toEqual([]);
});

test("a format 1 run that was killed during writing keeps its finished section", async () => {
  const { resume, findRunId, queries, model } = await openFixture();
  const { status, markdown } = await resume(findRunId("short overview"));
  expect(status).toBe("completed");
  expect(markdown).toContain("## Tower");
  expect(queries).toEqual([]);
  expect(model.getCalls("writer").filter(({ prompt }) => prompt.includes("known about: Tower"))).toEqual([]);
});
