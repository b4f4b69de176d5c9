import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { steer, writeNow } from "../../../graph/index.ts";
import { ASK_USER_REPLY, QUESTION } from "../../support/pages.ts";
import { createTempDirectory, createTestEnvironment } from "../../support/test-environment.ts";

test("a steering note and a writeNow request both persist across a restart", async () => {
  const { research, resume, home, queries, model } = await createTestEnvironment({
    script: { strategist: [ASK_USER_REPLY, undefined, ASK_USER_REPLY, undefined] },
  });
  const steeredRun = await research();
  await steer(steeredRun.id, "include the paraffin", { home });
  await resume(steeredRun.id, { answer: "" });
  expect(queries.at(-1)).toContain("include the paraffin");
  expect(model.getCalls("researcher").at(-1).prompt).toContain("The user adds: include the paraffin");
  const writeNowRun = await research();
  const researcherCallCount = model.getCalls("researcher").length;
  await writeNow(writeNowRun.id, { home });
  expect([(await resume(writeNowRun.id, { answer: "" })).status, model.getCalls("researcher").length]).toEqual([
    "completed",
    researcherCallCount,
  ]);
});

test("a run resumes after its document directory is deleted", async () => {
  const directory = createTempDirectory({ "a.txt": "Varnholm Lighthouse is 47 metres tall." });
  const { research, resume } = await createTestEnvironment();
  const { id } = await research(QUESTION, { docs: [directory], review: true });
  rmSync(directory, { recursive: true });
  expect((await resume(id, { answer: "yes" })).summary).toContain("47 metres");
});
